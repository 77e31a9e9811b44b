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
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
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
	{"appearances", "ObjDescEvent is read with each optional part", appearanceBranches},
	{"positions-and-motions", "Positions and motions are read in each form", movementBranches},
	{"game-events", "The game events that move and list items are read", eventBranches},
	{"other-messages", "Deletes, removals, attachments, pickups, states and stack sizes are read", fixedBranches},
}

// loginLog returns a login as ACE sends it, and then some more messages.
func loginLog(described *wire.PlayerDescription, more ...wire.Body) *replay.Log {
	var records []replay.Record
	events := uint32(0)
	own := bodyOf(player, wire.BehaviorPlayer)
	own.Physics.State = wire.StateGravity // a client that keeps no state word for the player must show that here (VRD-5)
	for i, body := range append([]wire.Body{described, &wire.PlayerCreate{Player: player}, own}, more...) {
		m := wire.Build(body, player, events+1)
		if m.Wrapped {
			events++
		}
		records = append(records, replay.Record{Kind: replay.RecordIn, ID: uint32(i + 1), Time: time.Duration(i+1) * probeFrame, Message: &m})
	}
	return replay.NewLog("login", replay.Header{Shrunk: true}, records)
}

func bodyOf(g wire.GUID, behavior uint32) *wire.CreateObject {
	weenie := wire.WeenieDesc{Name: "Body", Class: 1, ItemType: wire.TypeCreature, Behavior: behavior}
	return &wire.CreateObject{Description: wire.Description{Object: g, Weenie: weenie, Physics: wire.PhysicsDesc{Setup: weenie.StockSetup(), Position: here}}}
}

func itemIn(container, g wire.GUID) *wire.CreateObject {
	weenie := wire.WeenieDesc{Name: "Dart", Class: 2, Container: container, Stack: 5, MaxStack: 25, ValidLocations: wire.Held}
	return &wire.CreateObject{Description: wire.Description{Object: g, Weenie: weenie, Physics: wire.PhysicsDesc{Setup: weenie.StockSetup()}}}
}

// listing returns a PlayerDescription with one item.
func listing(item wire.GUID) *wire.PlayerDescription {
	d := wire.NewPlayerDescription()
	d.Inventory = []wire.Content{{Item: item}}
	return d
}

// logs returns the branch's session, and the same session without what the branch tells.
func (b branch) logs() (with, without *replay.Log) {
	scene := []wire.Body{itemIn(player, carried)}
	if described, ok := b.body.(*wire.PlayerDescription); ok {
		return loginLog(described, scene...), loginLog(wire.NewPlayerDescription(), scene...)
	}
	scene = append(scene, bodyOf(subject, 0), bodyOf(other, 0), itemIn(other, stored))
	if b.after != nil {
		scene = append(scene, b.after)
	}
	return loginLog(listing(carried), append(scene, b.body)...), loginLog(listing(carried), scene...)
}

// shows reports whether the client's state differs for having had the branch, at once or once it could have moved a body.
func (b branch) shows(client sim.Client) (bool, error) {
	with, without := b.logs()
	for _, at := range []time.Duration{10 * probeFrame, 2 * time.Second} {
		got, err := replay.StateAt(with, client, at, replay.Options{})
		if err != nil {
			return false, err
		}
		otherwise, err := replay.StateAt(without, client, at, replay.Options{})
		if err != nil {
			return false, err
		}
		if !mirror.Alike(got, otherwise, 0) {
			return true, nil
		}
	}
	return false, nil
}

// misreading is the branches of one kind of message on which a client made one mistake.
type misreading struct {
	invariants.Finding
	branches []string
	// first is the message that was tested. blamed is that on which the client went wrong, which may be one that prepares for it.
	first, blamed *wire.Message
}

// run gives each branch a session of its own. What a client does wrong with a message's plainest form is told of once.
// If it finds no fault apart from those at login, unseen says what the client was not seen to read (VRD-11).
func (c layoutCheck) run(client sim.Client, play func(*replay.Log) (*replay.Result, error), atLogin []invariants.Finding) (findings []invariants.Finding, unseen string, err error) {
	var all []*misreading
	onPlainest, branches := map[string][]invariants.Finding{}, c.branches()
	for _, b := range branches {
		log, _ := b.logs()
		result, err := play(log)
		if err != nil {
			return nil, "", err
		}
		m, found := b.message(), faults(result)
		if b.name == "" {
			onPlainest[m.Name()] = found
		}
		for _, f := range found {
			if b.name != "" && explains(onPlainest[m.Name()], f) || explains(atLogin, f) {
				continue
			}
			if b.unsent {
				f.Level = invariants.Warning
			}
			at := slices.IndexFunc(all, func(r *misreading) bool {
				return r.Root == f.Root && r.Level == f.Level && r.Old == f.Old && r.first.Code == m.Code
			})
			if at < 0 {
				at, all = len(all), append(all, &misreading{Finding: f, first: &m, blamed: cmp.Or(inboundMessage(log, f.Record), &m)})
			}
			if name := cmp.Or(b.name, "no optional part"); !slices.Contains(all[at].branches, name) {
				all[at].branches = append(all[at].branches, name)
			}
		}
	}
	for _, r := range all {
		findings = rule.Merge(findings, r.finding())
	}
	if len(findings) == 0 {
		unseen, err = unseenAmong(branches, client)
	}
	return findings, unseen, err
}

// inboundMessage returns that of a record, or nil.
func inboundMessage(log *replay.Log, id uint32) (m *wire.Message) {
	_, _ = log.Scan(func(r *replay.Record) error { // a log in memory has no error
		if r.ID == id && r.Kind == replay.RecordIn {
			m = r.Message
		}
		return nil
	})
	return m
}

func (b branch) message() wire.Message { return wire.Build(b.body, player, 1) }

// unseenAmong says which kinds of message have a branch that left no trace in the client's state, or returns "".
func unseenAmong(branches []branch, client sim.Client) (string, error) {
	var kinds []string
	for _, b := range branches {
		kind := new(b.message()).Name()
		if b.silent || b.unsent || slices.Contains(kinds, kind) {
			continue
		}
		if shown, err := b.shows(client); err != nil {
			return "", err
		} else if !shown {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return "", nil
	}
	return "some forms of " + strings.Join(kinds, ", ") + ` changed nothing in the client's state; add what they write to "reports"`, nil
}

func (r *misreading) finding() invariants.Finding {
	f := r.Finding
	if f.Rule == rule.Unparsed {
		f.Message = "the client cannot parse it"
	}
	tested := r.first.Name() + " with " + strings.Join(r.branches, "; or ")
	if r.blamed.Code != r.first.Code || r.blamed.Subject != r.first.Subject {
		tested = "a " + r.blamed.Name() + " that sets up the test of " + tested
	}
	f.Message = fmt.Sprintf("%s: %s\nbytes: %x", tested, f.Message, r.blamed.Bytes())
	f.Count = len(r.branches)
	return f
}

// explains reports whether f tells of the same mistake as one of the others, and no worse. An old fault explains no new one.
func explains(others []invariants.Finding, f invariants.Finding) bool {
	return slices.ContainsFunc(others, func(other invariants.Finding) bool { return (f.Old || !other.Old) && known.EntryOf(other).Excuses(f) })
}
