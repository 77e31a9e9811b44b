package gains

import (
	"fmt"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Kind says how a deal came about.
type Kind string

// The kinds. Received and Lost are those that no request explains.
const (
	Bought   Kind = "bought"
	Sold     Kind = "sold"
	Traded   Kind = "traded"
	Given    Kind = "given"
	Taken    Kind = "taken"
	Dropped  Kind = "dropped"
	Stored   Kind = "stored"
	Used     Kind = "used"
	Salvaged Kind = "salvaged"
	Shot     Kind = "shot"
	Cast     Kind = "cast"
	Died     Kind = "died"
	Received Kind = "received"
	Lost     Kind = "lost"

	// restacked is a split or a merge, until its deal is settled.
	restacked Kind = "restacked"
)

// Kinds lists them all.
var Kinds = []Kind{Bought, Sold, Traded, Given, Taken, Dropped, Stored, Used, Salvaged, Shot, Cast, Died, Received, Lost}

// phrases holds how each kind is put with its other party, where that differs from its name.
var phrases = map[Kind]string{
	Bought: "bought from", Sold: "sold to", Traded: "traded with", Given: "given to", Taken: "taken from", Stored: "put into",
	Used: "on using", Salvaged: "salvaged with", Received: "received after dealing with", Lost: "lost to",
}

// Words puts a deal on one line.
func (d *Deal) Words(label func(sim.GUID) string) string {
	how := string(d.Kind)
	switch {
	case d.With != 0:
		how = phrases[d.Kind] + " " + label(d.With)
	case d.Kind == Taken:
		how = "picked up"
	case d.Kind == Cast:
		how = "used for a spell"
	case d.cause != nil && d.cause.Kind == ledger.Command:
		how += " after " + d.cause.Name()
	}
	var parts []string
	for _, p := range d.Items {
		parts = append(parts, fmt.Sprintf("%+d %s", p.Count, label(p.GUID)))
	}
	text := words.Some(parts, ", ")
	if d.Coins > 0 {
		text += ", +" + words.Count(d.Coins, "pyreal")
	} else if d.Coins < 0 {
		text += ", -" + words.Count(-d.Coins, "pyreal")
	}
	return how + ": " + strings.TrimPrefix(text, ", ")
}

// dealOf returns an empty deal of the kind that a posting belongs to.
func dealOf(p *ledger.Posting) *Deal {
	if pack := p.Pack(); pack != nil && pack.Cause == p.Cause {
		return dealOf(pack)
	}
	r, isGain := p.Cause, p.Units > 0
	deal := &Deal{cause: r, Kind: Lost, With: p.Other}
	if isGain {
		deal.Kind, deal.With = Received, 0
	}
	if r == nil {
		return deal
	}
	switch r.Kind {
	case ledger.Move:
		if _, isDrop := p.Body.(*wire.PutObjectIn3D); isDrop {
			deal.Kind = Dropped
		} else if isGain {
			deal.Kind, deal.With = Taken, p.Other
		} else if p.Other == r.With && r.With != 0 {
			deal.Kind = Stored
		}
	case ledger.Split, ledger.Merge:
		deal.Kind, deal.With = restacked, 0
	case ledger.Give:
		deal.With = r.With
		if !isGain {
			deal.Kind = Given
		}
	case ledger.Buy:
		deal.Kind, deal.With = Bought, r.With
	case ledger.Sell:
		deal.Kind, deal.With = Sold, r.With
	case ledger.Trade:
		deal.Kind, deal.With = Traded, r.With
	case ledger.Use:
		deal.Kind, deal.With = Used, r.Subject
	case ledger.Salvage:
		deal.Kind, deal.With = Salvaged, r.Subject
	case ledger.Shot:
		deal.Kind = Shot
	case ledger.Cast:
		deal.Kind = Cast
	case ledger.Death:
		deal.Kind, deal.With = Died, 0
	case ledger.Look, ledger.Command:
	}
	return deal
}
