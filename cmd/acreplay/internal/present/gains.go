package present

import (
	"fmt"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/gains"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim"
)

// Gains is a list of deals, with its sums.
type Gains struct {
	Deals       []*gains.Deal `json:"events"`
	CoinsGained int64         `json:"coins_gained"`
	CoinsLost   int64         `json:"coins_lost"`
}

// NewGains sums deals up.
func NewGains(deals []*gains.Deal) *Gains {
	g := &Gains{Deals: append([]*gains.Deal{}, deals...)}
	for _, d := range deals {
		g.CoinsGained, g.CoinsLost = g.CoinsGained+max(d.Coins, 0), g.CoinsLost+max(-d.Coins, 0)
	}
	return g
}

// Gains prints a line for each deal, and the sums.
func (p *Printer) Gains(g *Gains, label func(sim.GUID) string) {
	if len(g.Deals) == 0 {
		p.Linef("The log shows no such gain or loss.")
		return
	}
	var rows [][]string
	for _, d := range g.Deals {
		text := d.Words(label)
		if d.Coins != 0 {
			text += fmt.Sprintf(", which leaves %d", d.Balance)
		}
		rows = append(rows, []string{fmt.Sprintf("%8.2f s", d.Time), fmt.Sprintf("#%d", d.Record), text})
	}
	p.Table(rows)
	p.Linef("\n%s. Pyreals: %d gained, %d lost, %+d in all.", words.Count(len(g.Deals), "event"), g.CoinsGained, g.CoinsLost, g.CoinsGained-g.CoinsLost)
}
