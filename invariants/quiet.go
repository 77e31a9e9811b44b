package invariants

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/invariants/internal/ledger"
	"github.com/acreplay/acreplay/sim"
)

// The silence after which every timer has run out (ORD-6), and the frames it is cut into.
const (
	silence      = 26 * time.Second
	silenceFrame = 200 * time.Millisecond
)

// unfinished is how close to a recording's end a message leaves its object in doubt (REC-2).
const unfinished = 2 * time.Second

// Silence lets 26 s pass with no message, which the times of findings do not count.
func (c *checker) Silence() error {
	const frames = int64(silence / silenceFrame)
	steps := c.scratch[:0]
	if c.hello.Idles {
		steps = append(steps, sim.Step{Kind: sim.StepIdle, Frames: frames, Length: silenceFrame})
	} else {
		for range frames {
			steps = append(steps, sim.Step{Kind: sim.StepAdvance, Length: silenceFrame}, sim.Step{Kind: sim.StepEndFrame})
		}
	}
	c.silent = true
	defer func() { c.silent = false }()
	steps = append(steps, sim.Step{Kind: sim.StepState})
	c.scratch = steps
	return c.Run(steps)
}

// CheckEnd checks CHK-18 to CHK-21 on a log that just stops, after Silence
// (REC-2). Unless the log is as recorded, all it finds is information.
func (c *checker) CheckEnd() {
	if c.options.Recorded {
		c.noteInventory()
	}
	lately := sync.OnceValue(c.namedLately)
	quiet{checker: c, weigh: func(f *Finding) {
		switch {
		case !c.options.Recorded:
			f.Level, f.Fault = Info, NoFault
		case c.ledger.Held() > 0 || f.Rule == "nothing-pending" || lately()[f.GUID]:
			f.Level, f.Fault = Warning, NoFault
		}
	}}.checkAll()
}

// quiet is one pass over the rules for a quiet network.
type quiet struct {
	*checker
	// weigh may lower a finding's level.
	weigh func(*Finding)
	// excuse, if set, says why an object may be wrong.
	excuse func(sim.GUID) string
}

func (q quiet) flag(rule string, g sim.GUID, field, format string, args ...any) {
	if q.aside.Get(g) != nil {
		return
	}
	f := Finding{
		Rule: rule, Level: Error, GUID: g, Fault: ClientFault,
		Cause: cause(rule, "quiet", field), Message: fmt.Sprintf(format, args...),
	}
	if q.weigh(&f); q.twin != nil && q.absorb(&f) {
		return
	}
	if f.Level == Error {
		q.aside.Add(g)
	}
	q.add(f)
}

// checkAll is CHK-18 to CHK-21.
func (q quiet) checkAll() {
	c, m := q.checker, &q.mirror
	for l := range m.AllLists {
		if m.Get(l.Container) != nil {
			q.checkEntries(l.Container, l.Items, false)
			q.checkEntries(l.Container, l.Packs, true)
		}
	}
	for o := range m.Objects {
		q.checkItem(o)
	}
	if c.ledger.Described && m.Parts.Has(sim.FieldEquipment) {
		q.checkEquipment()
	}
	switch {
	case m.Request.Outstanding:
		q.flag("nothing-pending", m.Request.Item, "request", "the request for %v was never answered", m.Request.Item)
	case m.HeldEvents > 0 && m.Parts.Has(sim.FieldPending) || c.ledger.Held() > 0:
		q.flag("nothing-pending", m.Player, "events", "%d game events wait for one that never came", max(m.HeldEvents, c.ledger.Held()))
	case m.Placeholders > 0 && m.Parts.Has(sim.FieldPending):
		q.flag("nothing-pending", 0, "placeholders", "%d placeholders outlived their timers", m.Placeholders)
	}
}

// checkEntries is the first half of CHK-18.
func (q quiet) checkEntries(container sim.GUID, entries []sim.GUID, packs bool) {
	m := &q.mirror
	for _, g := range entries {
		switch o, facts := m.Get(g), q.facts(g); {
		case o == nil:
			q.flag("lists-agree", g, "known", "%v lists %v, which is not known", container, g)
		case m.Shows(o, sim.FieldContainer) && o.Container != container:
			q.flag("lists-agree", g, "container", "%v lists %v, whose container is %v", container, g, o.Container)
		case m.Listings(g) > 1:
			q.flag("lists-agree", g, "lists", "%v is listed %d times", g, m.Listings(g))
		case facts != nil && facts.IsPack() != packs:
			q.flag("lists-agree", g, "packs", "%v lists %v in the wrong one of items and packs", container, g)
		}
	}
}

// checkItem is the second half of CHK-18, and CHK-20.
func (q quiet) checkItem(o *sim.Object) {
	m, g := &q.mirror, o.GUID
	packed := o.Container != 0 && m.Shows(o, sim.FieldContainer)
	if packed && m.Get(o.Container) != nil && m.Lists(o.Container) != nil && !m.Listed(g, o.Container) {
		q.flag("lists-agree", g, "unlisted", "%v is in %v, which does not list it", g, o.Container)
	}
	inHand := o.Wielder == m.Player && o.Location&wire.HandSlots != 0 && m.Shows(o, sim.FieldWielder|sim.FieldLocation|sim.FieldParent)
	switch {
	case q.facts(g) == nil:
	case inHand && o.Parent != m.Player:
		q.flag("items-in-place", g, "parent", "the player wields %v in %v, but its parent is %v", g, o.Location, o.Parent)
	case packed && o.Parent != 0:
		q.flag("items-in-place", g, "parent", "%v is in %v, but attached to %v", g, o.Container, o.Parent)
	case packed && o.Cell != 0:
		q.flag("items-in-place", g, "cell", "%v is in %v, but also in cell %v", g, o.Container, o.Cell)
	}
}

// facts returns what g's description says, or nil if there is none to trust.
func (c *checker) facts(g sim.GUID) *ledger.Facts {
	if own := c.ledger.Object(g); own != nil && !slices.Contains(c.options.Assumed, g) {
		return &own.Facts
	}
	return nil
}

type recentMessage struct {
	at time.Duration
	*wire.Message
}

// remember keeps the messages of the last two seconds, and some more.
func (c *checker) remember(m *wire.Message) {
	if !c.options.Recorded {
		return
	}
	now := c.Now()
	if half := len(c.recent) / 2; half > 16 && now-c.recent[half].at > unfinished {
		c.recent = slices.Delete(c.recent, 0, half)
	}
	c.recent = append(c.recent, recentMessage{now, m})
}

// namedLately returns the guids that the last messages named.
func (c *checker) namedLately() map[sim.GUID]bool {
	named := map[sim.GUID]bool{}
	var guids []sim.GUID
	for _, r := range c.recent {
		if c.Now()-r.at <= unfinished {
			guids = r.AppendNamed(guids[:0])
			for _, g := range guids {
				named[g] = true
			}
		}
	}
	return named
}
