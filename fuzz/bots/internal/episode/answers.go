package episode

import (
	"math"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Answer is what a bot heard of the item of one request, before the next step. Requests of one step for one item cannot be told apart.
type Answer struct {
	// Request is as it was sent, with the role of whatever stood in for a stack that never came.
	Request script.Request
	// IsRefused says that the server refused a request for the item, and IsHeard that it sent anything else about it.
	IsRefused, IsHeard bool
}

// Answers lists the requests that were sent.
func (o *Outcome) Answers() (all []Answer) {
	for i, step := range o.Steps {
		until := time.Duration(math.MaxInt64)
		if i+1 < len(o.Steps) {
			until = o.Steps[i+1][0].sentAt
		}
		for _, s := range step {
			all = append(all, s.answer(o.Records[s.Bot], step[0].sentAt, until))
		}
	}
	return all
}

func (s *Sent) answer(records []record.Record, from, until time.Duration) Answer {
	a := Answer{Request: s.Request}
	for i := range records {
		r := &records[i]
		if r.Time < from || r.Message == nil {
			continue
		}
		if _, isLogout := r.Message.Body.(*wire.LogOffRequest); isLogout && r.Time > from || r.Time > until {
			break
		}
		switch refusal, isRefusal := r.Message.Body.(*wire.InventoryServerSaveFailed); {
		case r.Message.Dir != wire.In:
		case isRefusal:
			// ACE's refusal may name no item, the target, or the player.
			a.IsRefused = a.IsRefused || s.item != 0 && (refusal.Item == s.item || refusal.Item == s.target || refusal.Item == 0 || refusal.Item == r.Message.Recipient)
		default:
			a.IsHeard = a.IsHeard || r.Message.Mentions(s.item)
		}
	}
	return a
}
