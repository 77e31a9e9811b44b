package conform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/known"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// Layouts is the subject of the checks that send every branch of every message's layout (VRD-8).
const Layouts = "layouts"

// layoutCheck is one family of messages.
type layoutCheck struct {
	name, title string
	branches    func() []branch
}

var layoutChecks = []layoutCheck{
	{"player-description", "PlayerDescription is read with each optional part", playerBranches},
	{"descriptions", "Descriptions of objects are read with each optional field", descriptionBranches},
	{"positions-and-motions", "Positions and motions are read in each form", movementBranches},
	{"other-messages", "Every other message is read", fixedBranches},
}

// loginLog returns a login as ACE sends it, and then some more messages.
func loginLog(described *wire.PlayerDescription, more ...wire.Body) *replay.Log {
	var records []replay.Record
	events := uint32(0)
	for i, body := range append([]wire.Body{described, &wire.PlayerCreate{Player: player}, bodyOf(player, wire.BehaviorPlayer)}, more...) {
		m := wire.Build(body, player, events+1)
		if m.Wrapped {
			events++
		}
		records = append(records, replay.Record{Kind: replay.RecordIn, Time: time.Duration(i+1) * probeFrame, Message: &m})
	}
	return replay.NewLog("login", replay.Header{Shrunk: true}, records)
}

func bodyOf(g wire.GUID, behavior uint32) *wire.CreateObject {
	weenie := wire.WeenieDesc{Name: "Body", Class: 1, ItemType: wire.TypeCreature, Behavior: behavior}
	return &wire.CreateObject{Description: wire.Description{Object: g, Weenie: weenie, Physics: wire.PhysicsDesc{Setup: weenie.StockSetup(), Position: here}}}
}

func (b branch) log() *replay.Log {
	if described, ok := b.body.(*wire.PlayerDescription); ok {
		return loginLog(described)
	}
	return loginLog(wire.NewPlayerDescription(), bodyOf(subject, 0), bodyOf(other, 0), b.body)
}

// misreading is the branches of one kind of message on which a client made one mistake.
type misreading struct {
	invariants.Finding
	branches []string
	first    *wire.Message
}

// run gives each branch a session of its own. What a client does wrong with a message's
// plainest form is for the scenarios to tell, unless it fails or says that it cannot parse it.
func (c layoutCheck) run(play func(*replay.Log) (*replay.Result, error)) ([]invariants.Finding, error) {
	var all []*misreading
	onPlainest := map[string][]invariants.Finding{}
	for _, b := range c.branches() {
		result, err := play(b.log())
		if err != nil {
			return nil, err
		}
		m, found := wire.Build(b.body, player, 1), faults(result)
		if b.name == "" {
			onPlainest[m.Name()] = found
		}
		for _, f := range found {
			unread := f.Rule == rule.ClientFailed || f.Rule == rule.Unparsed
			if plainToo := explains(onPlainest[m.Name()], f); plainToo && (b.name != "" || !unread) {
				continue
			}
			if b.unsent {
				f.Level = invariants.Warning
			}
			at := slices.IndexFunc(all, func(r *misreading) bool {
				return r.Root == f.Root && r.Level == f.Level && r.Old == f.Old && r.first.Code == m.Code
			})
			if at < 0 {
				at, all = len(all), append(all, &misreading{Finding: f, first: &m})
			}
			if name := cmp.Or(b.name, "no optional part"); !slices.Contains(all[at].branches, name) {
				all[at].branches = append(all[at].branches, name)
			}
		}
	}
	var findings []invariants.Finding
	for _, r := range all {
		findings = rule.Merge(findings, r.finding())
	}
	return findings, nil
}

func (r *misreading) finding() invariants.Finding {
	f := r.Finding
	if f.Rule == rule.Unparsed {
		f.Message = "the client cannot parse it"
	}
	f.Message = fmt.Sprintf("%s with %s: %s\nbytes: %x", r.first.Name(), strings.Join(r.branches, "; or "), f.Message, r.first.Bytes())
	f.Count = len(r.branches)
	return f
}

// explains reports whether f tells of the same mistake as one of the others, and no worse. An old fault explains no new one.
func explains(others []invariants.Finding, f invariants.Finding) bool {
	return slices.ContainsFunc(others, func(other invariants.Finding) bool { return (f.Old || !other.Old) && known.EntryOf(other).Excuses(f) })
}
