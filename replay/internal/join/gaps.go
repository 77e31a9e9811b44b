package join

import (
	"cmp"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// insert is an assumed message that goes before one of a session's own records, counted from 1.
type insert struct {
	record.Record
	before int
}

// moment is one of a session's records. The zero moment is none.
type moment struct {
	number int
	time   time.Duration
}

func (s *Survey) now(r *record.Record) moment { return moment{s.records, r.Time} }

// need is what shows that an object was known to the real client, apart from the evidence of JOIN-3 (GAP-5).
type need struct {
	// at is the first record to show it.
	at moment
	// listed is its entry in a PlayerDescription, and worn where that has it wielded.
	listed *wire.Content
	worn   wire.EquipMask
	// opened says that it was used or closed, as a container on the ground is, and near is where the player then stood.
	opened bool
	near   wire.Position
	// deletion is a DeleteObject that came before any description, and redescribed says that one then followed.
	deletion    moment
	deletedAs   record.Emission
	redescribed bool
}

// request is the last that the client sent, while nothing has answered it.
type request struct {
	at   moment
	item wire.GUID
}

// noteNeeds gathers the evidence of GAP-3 and GAP-5 from an inbound message.
func (s *Survey) noteNeeds(r *record.Record, m *wire.Message) {
	if d := m.Description(); d != nil {
		s.noteDescription(r, d)
	}
	switch body := m.Body.(type) {
	case *wire.PlayerCreate:
		s.loggedIn = cmp.Or(s.loggedIn, s.now(r))
	case *wire.PlayerDescription:
		s.listedEarly = s.listedEarly || r.Time-s.whole.playingSince <= gap.Operation
		for _, entry := range body.Inventory {
			if o := s.needed(r, entry.Item); o.need.listed == nil {
				o.need.listed = &entry
			}
		}
		for _, p := range body.Equipment {
			o := s.needed(r, p.Item)
			o.need.worn = cmp.Or(o.need.worn, p.Location)
		}
	case *wire.ViewContents:
		s.needed(r, body.Container)
	case *wire.CloseGroundContainer:
		s.object(body.Container).need.opened = true
	case *wire.DeleteObject:
		if o := s.object(body.Object); o.describedAt.number == 0 && o.need.deletion.number == 0 {
			o.need.deletion, o.need.deletedAs = s.now(r), r.Emission
		}
	case *wire.InventoryServerSaveFailed:
		s.request = request{}
	case *wire.PutObjInContainer, *wire.WieldObject, *wire.PutObjectIn3D, *wire.InventoryRemoveObject, *wire.SetStackSize, *wire.VendorInfo:
		if m.Subject == s.request.item {
			s.request = request{}
		}
	}
}

func (s *Survey) noteDescription(r *record.Record, d *wire.Description) {
	o := s.object(d.Object)
	if o.describedAt.number != 0 {
		return
	}
	o.describedAt = s.now(r)
	// A description that was sent before the deletion was merely overtaken.
	deleted, described := o.need.deletedAs, r.Emission
	overtaken := described.Stream != 0 && described.Stream == deleted.Stream && (described.Packet < deleted.Packet || !described.Ephemeral && described.Fragment < deleted.Fragment)
	if o.need.redescribed = o.need.deletion.number != 0 && !overtaken; o.need.redescribed {
		s.needing = append(s.needing, o)
	}
	if player := s.whole.login; player != 0 && s.object(player).describedAt.number == 0 && (d.Weenie.Container == player || d.Weenie.Wielder == player) {
		s.ownedEarly = append(s.ownedEarly, d)
	}
}

func (s *Survey) needed(r *record.Record, g wire.GUID) *object {
	o := s.object(g)
	if o.need.at.number == 0 {
		o.need.at, o.need.near = s.now(r), s.lastPose
		s.needing = append(s.needing, o)
	}
	return o
}

// noteSent follows the client's requests, and where the player stands.
func (s *Survey) noteSent(r *record.Record, m *wire.Message) {
	switch body := m.Body.(type) {
	case *wire.Use:
		s.object(m.Subject).need.opened = true
	case *wire.AutonomousPosition:
		s.lastPose = body.Position
	}
	if m.Is(wire.Request) || m.Is(wire.Order) {
		s.giveUpOnRequest(r.Time)
		s.request = request{s.now(r), m.Subject}
	}
}

// giveUpOnRequest ends the wait for the last request's answer, which a gap may hold.
func (s *Survey) giveUpOnRequest(now time.Duration) {
	if at := s.request.at; at.number != 0 && s.dark.Hides(gap.Inbound, at.time, min(now, at.time+gap.Operation)) {
		if s.unanswered == nil {
			s.unanswered = map[int]bool{}
		}
		s.unanswered[at.number] = true
	}
}

// mend returns the plan of a whole session of a recording.
func (s *Survey) mend(player wire.GUID, lacksEvents bool) Plan {
	s.giveUpOnRequest(s.whole.ended)
	p := Plan{Player: s.whole.login}
	if p.Player == 0 {
		p = s.Plan(player)
		for i := range p.Prelude {
			p.Prelude[i].Time = s.whole.began
		}
	} else {
		s.completeLogin(&p, lacksEvents)
	}
	if s.whole.unannounced {
		ending := record.Record{Kind: record.In, Time: s.whole.began, Message: wire.New(&wire.LogOff{}), Assumed: true}
		p.Prelude = slices.Insert(p.Prelude, 0, ending)
	}
	s.assumeObjects(&p)
	slices.SortStableFunc(p.inserts, func(a, b insert) int { return a.before - b.before })
	p.unanswered = s.unanswered
	return p
}

// completeLogin assumes what a login with its PlayerCreate lacks, just before that (GAP-3).
func (s *Survey) completeLogin(p *Plan, lacksEvents bool) {
	described := s.object(p.Player).describedAt
	if s.isHidden(s.loggedIn) && (described.number == 0 || described.time-s.loggedIn.time > gap.Operation) {
		p.insert(s.loggedIn, wire.New(&wire.CreateObject{Description: s.describePlayer(p.Player)}))
	}
	if !lacksEvents || s.recipient != p.Player {
		return
	}
	if p.events = s.events.ranked(); p.events[0].first == 1 || s.listedEarly {
		return
	}
	possessions := wire.NewPlayerDescription()
	for _, d := range s.ownedEarly {
		if w := &d.Weenie; w.Container == 0 {
			possessions.Equipment = append(possessions.Equipment, wire.Placement{Item: d.Object, Location: w.Location, Priority: w.Priority})
		} else {
			possessions.Inventory = append(possessions.Inventory, wire.Content{Item: d.Object, Type: uint32(min(w.ItemCapacity, typePack))})
		}
	}
	p.preludeEvents++
	p.insert(s.loggedIn, wire.NewEvent(p.Player, p.preludeEvents, possessions))
}

// isHidden reports whether a gap or a late start could hide a description that a record needs.
func (s *Survey) isHidden(at moment) bool {
	return s.dark.Hides(gap.Inbound|gap.Past, s.whole.began, at.time+gap.Operation)
}

// assumeObjects describes each object that the session needs and that its prelude lacks, just before it is needed.
func (s *Survey) assumeObjects(p *Plan) {
	done := map[wire.GUID]bool{0: true, p.Player: true}
	for i := range p.Prelude {
		if m := p.Prelude[i].Message; m.Description() != nil {
			done[m.Subject] = true
		}
	}
	for _, o := range slices.Concat(s.mentioned, s.needing) {
		if at := o.firstUnmetNeed(); at.number != 0 && !done[o.guid] && s.isHidden(at) {
			done[o.guid] = true
			p.insert(at, wire.New(&wire.CreateObject{Description: o.describeAt(at, p.Player)}))
		}
	}
}

// firstUnmetNeed returns the first record that needs the object to be known when no description has come or is about to.
func (o *object) firstUnmetNeed() (first moment) {
	for _, at := range []moment{o.mentionedAt, o.need.at} {
		if at.number != 0 && (o.describedAt.number == 0 || o.describedAt.time-at.time > descriptionWait) && (first.number == 0 || at.number < first.number) {
			first = at
		}
	}
	if at := o.need.deletion; o.need.redescribed && (first.number == 0 || at.number < first.number) {
		return at
	}
	return first
}

// describeAt returns the description that meets a need.
func (o *object) describeAt(at moment, player wire.GUID) wire.Description {
	d := o.describe(player)
	switch n, w := &o.need, &d.Weenie; {
	case at == n.at && (n.listed != nil || n.worn != 0):
		w.Container, w.Wielder, w.Location, w.ValidLocations = 0, player, n.worn, w.ValidLocations|n.worn
		if n.worn == 0 {
			w.Container, w.Wielder = player, 0
		}
		if n.listed != nil && n.listed.Type != 0 {
			w.Behavior = wire.BehaviorPackSlot
		}
	case at == n.deletion, o.viewed && o.first == moveNone:
		w.Container, w.Wielder, w.Location = 0, 0, 0
		if n.opened && o.viewed {
			d.Physics.Position = cmp.Or(o.physics.pose.value, n.near)
		}
	}
	return d
}

func (p *Plan) insert(at moment, m *wire.Message) {
	p.inserts = append(p.inserts, insert{record.Record{Kind: record.In, Time: at.time, Message: m, Assumed: true}, at.number})
}
