package why

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// The topics of the entries about a player's journey. Each can be asked for as a field can.
const (
	Teleports = "teleports"
	Forced    = "forced"
	Control   = "control"
	Stance    = "stance"
)

// Topics lists them.
var Topics = []string{Teleports, Forced, Control, Stance}

// portalReach is how near to a portal a player must be to be taken to have walked into it, and useTime how soon after a request.
const (
	portalReach = 6
	useTime     = 30 * time.Second
)

// journey follows where the server sends the player.
type journey struct {
	portals map[sim.GUID]place
	// request is the client's last use of something, or request for a teleport.
	request   *wire.Message
	requestAt time.Duration
	// reported is the client's last word on where it was.
	reported   place
	reportedAt time.Duration
	// teleportedAt is when the player entered portal space, if isTeleporting, and teleportRecord the record that said so.
	isTeleporting  bool
	teleportedAt   time.Duration
	teleportRecord uint32
	// hasOuts says that the log shows what its client sent.
	hasOuts       bool
	serverControl bool
}

// place is a spot in the world.
type place struct {
	cell   sim.CellID
	origin [3]float32
}

func placeOf(o *track.Object) place { return place{o.Cell, o.Origin} }

const blockMetres = 192

func (p place) metres() (east, north float64) {
	return blockMetres*float64(p.cell>>24) + float64(p.origin[0]), blockMetres*float64(p.cell>>16&0xFF) + float64(p.origin[1])
}

func (p place) distance(q place) float64 {
	x, y := p.metres()
	u, v := q.metres()
	return math.Hypot(math.Hypot(x-u, y-v), float64(p.origin[2]-q.origin[2]))
}

// String adds, outdoors, the coordinates that the game shows.
func (p place) String() string {
	const firstIndoors, metresPerUnit, centre = 0x100, 240, 102
	text := fmt.Sprintf("cell %v (%.1f, %.1f, %.1f)", p.cell, p.origin[0], p.origin[1], p.origin[2])
	if p.cell&0xFFFF >= firstIndoors {
		return text + " indoors"
	}
	coordinate := func(metres float64, below, above string) string {
		if units := metres/metresPerUnit - centre; units >= 0 {
			return fmt.Sprintf("%.1f%s", units, above)
		}
		return fmt.Sprintf("%.1f%s", centre-metres/metresPerUnit, below)
	}
	east, north := p.metres()
	return fmt.Sprintf("%s outdoors at %s %s", text, coordinate(north, "S", "N"), coordinate(east, "W", "E"))
}

// followJourney takes any message, and reports whether it has made the entry one about the player.
func (t *Teller) followJourney(entry *Entry, e *timeline.Event, m *wire.Message) bool {
	j, at := &t.journey, t.arrivalOf(e)
	j.hasOuts = j.hasOuts || e.Kind == timeline.Out
	if p := track.Reported(m); p != nil {
		j.reported, j.reportedAt = place{p.Cell, p.Origin}, e.Time
	}
	switch body := m.Body.(type) {
	case *wire.CreateObject:
		if body.Weenie.ItemType&wire.TypePortal != 0 {
			j.portals[body.Object] = place{body.Physics.Position.Cell, body.Physics.Position.Origin}
		}
	case *wire.Use:
		j.request, j.requestAt = m, e.Time
	case *wire.Stub:
		if name := m.Name(); m.Dir == wire.Out && (strings.HasPrefix(name, "Tele") || strings.HasPrefix(name, "Recall")) {
			j.request, j.requestAt = m, e.Time
		}
	case *wire.PlayerTeleport:
		if e.Kind == timeline.In && t.tell(entry, Teleports, at, "a teleport begins"+t.portalTaken(at)) {
			j.isTeleporting, j.teleportedAt, j.teleportRecord, j.request = true, at, e.Record, nil
			return true
		}
	case *wire.LoginComplete:
		if j.isTeleporting {
			j.isTeleporting = false
			return t.tell(entry, Teleports, at, fmt.Sprintf("the client leaves portal space, after %.1f s", (at-j.teleportedAt).Seconds()))
		}
	case *wire.WeenieError:
		j.request = nil // it may be what is refused
		if e.Kind == timeline.In && t.Field == "" && t.isPlayer() {
			entry.Notes, entry.Routine = append(entry.Notes, "the server says "+wire.ErrorName(body.Error)), refused
			return true
		}
	}
	return false
}

func (t *Teller) isPlayer() bool { return t.Object == t.state.Player }

func (t *Teller) isAskedAbout(topic string) bool {
	isAboutPlace := (t.Field == "cell" || t.Field == "origin") && (topic == Teleports || topic == Forced)
	return t.isPlayer() && (t.Field == "" || t.Field == topic || isAboutPlace)
}

// tell adds a note on a topic, and reports whether the question is about that. Such an entry has its record's own time.
func (t *Teller) tell(entry *Entry, topic string, at time.Duration, note string) bool {
	if !t.isAskedAbout(topic) {
		return false
	}
	entry.Time, entry.Topic, entry.Notes = at.Seconds(), topic, append(entry.Notes, note)
	return true
}

// portalTaken says what is likely to have caused a teleport.
func (t *Teller) portalTaken(at time.Duration) string {
	j, here := &t.journey, placeOf(new(t.state.Get(t.Object)))
	nearest, least := sim.GUID(0), float64(portalReach)
	for _, g := range slices.Sorted(maps.Keys(j.portals)) {
		if d := here.distance(j.portals[g]); d < least {
			nearest, least = g, d
		}
	}
	isAsked := j.request != nil && at-j.requestAt < useTime
	switch {
	case nearest != 0:
		return " at the portal " + t.Label(nearest)
	case isAsked && j.request.Subject == 0:
		return fmt.Sprintf(", %.1f s after the client's %s", (at - j.requestAt).Seconds(), j.request.Name())
	case isAsked:
		return fmt.Sprintf(", %.1f s after the client used %s", (at - j.requestAt).Seconds(), t.Label(j.request.Subject))
	}
	return ""
}

// journeyNotes returns what a change of the player shows, by topic.
func (t *Teller) journeyNotes(before, after *track.Object) map[string]string {
	if !before.Known || !after.Known || before.Stamps == after.Stamps && before.Motion.Style == after.Motion.Style {
		return nil
	}
	notes := map[string]string{}
	from, to := placeOf(before), placeOf(after)
	switch {
	case before.Stamps[wire.ChannelTeleport] != after.Stamps[wire.ChannelTeleport] && from.distance(to) < 1:
		notes[Teleports] = "teleported again, to the same spot"
	case before.Stamps[wire.ChannelTeleport] != after.Stamps[wire.ChannelTeleport]:
		notes[Teleports] = fmt.Sprintf("teleported to %v, from %v", to, from)
	case before.Stamps[wire.ChannelForcePosition] != after.Stamps[wire.ChannelForcePosition]:
		notes[Forced] = fmt.Sprintf("a forced position (rubber-band): the server puts it at %v", to)
		if j := &t.journey; j.reported.cell != 0 {
			notes[Forced] += fmt.Sprintf(",\n%.1f m from where the client last said it was: %v, at %.2f s", j.reported.distance(to), j.reported, j.reportedAt.Seconds())
		}
	}
	if was, is := before.Motion.Style, after.Motion.Style; was != is && was != 0 && is != 0 {
		notes[Stance] = fmt.Sprintf("stance: %v -> %v", was, is)
	}
	return notes
}

// noteControl tells when the server begins or ceases to move the player (CMD-3).
func (t *Teller) noteControl(now time.Duration, r *sim.Report) {
	if r.ServerControl == t.journey.serverControl {
		return
	}
	note := "the client has control again"
	if t.journey.serverControl = r.ServerControl; r.ServerControl {
		note = "the server takes control"
	}
	if t.isAskedAbout(Control) {
		entry := t.writing(now)
		if entry.Notes = append(entry.Notes, note); len(entry.Changes) == 0 && entry.Topic == "" {
			entry.Topic, entry.Routine = Control, Control
		}
	}
}

// endJourney marks a teleport that the log's client never finished.
func (t *Teller) endJourney() {
	j := &t.journey
	at := slices.IndexFunc(t.life.Entries, func(e Entry) bool { return e.Record == j.teleportRecord })
	if j.isTeleporting && j.hasOuts && at >= 0 {
		t.life.Entries[at].Notes = append(t.life.Entries[at].Notes, "no LoginComplete follows in this log, so the player stays in portal space")
	}
}
