package gains

import (
	"sort"
	"time"

	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/invariants/server/ledger"
)

// purse ties the coins that a log describes to the totals that its server states. They differ if the log has no login.
type purse struct {
	// readings holds one for each total after which no other came for a while.
	readings []reading
}

type reading struct {
	at             time.Duration
	stated, hidden int64
}

func (s *purse) take(p *ledger.Posting) {
	last := len(s.readings) - 1
	isRecent := last >= 0 && p.At-s.readings[last].at <= ledger.Settling
	switch {
	case p.Stated != nil && isRecent:
		s.readings[last] = reading{p.At, *p.Stated, *p.Stated - p.Coins}
	case p.Stated != nil:
		s.readings = append(s.readings, reading{p.At, *p.Stated, *p.Stated - p.Coins})
	case isRecent && p.Item.Class == holdings.CoinClass && (p.Cause == nil || p.Cause.At <= s.readings[last].at):
		s.readings[last].hidden = s.readings[last].stated - p.Coins
	}
}

// balance makes a deal's coins agree with what the server stated.
func (s *purse) balance(d *Deal) {
	if d.cause != nil && (d.Kind == Bought || d.Kind == Sold) {
		if change, total, isStated := d.cause.StatedCoins(); isStated {
			d.Coins, d.Balance = change, total
			return
		}
	}
	if len(s.readings) == 0 {
		return
	}
	// The first total from the deal on, if it comes with the deal or there is none before.
	at := sort.Search(len(s.readings), func(i int) bool { return s.readings[i].at >= d.last-ledger.Settling })
	if at == len(s.readings) || at > 0 && s.readings[at].at > d.last+ledger.Settling {
		at--
	}
	d.Balance += s.readings[at].hidden
}
