// Package situation tells, from the correct core's trace, which meetings of a
// message and a state a search has reached.
package situation

import (
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

// Set is a set of situations, a bit for each.
type Set uint64

// situation is a kind of message, its outcome at a gate, and whether its object was known.
type situation struct {
	message string
	outcome trace.Outcome
	known   bool
	// rule tells outcomes apart where it is not "".
	rule  string
	words string
}

// The message of an expiry, and those that stand for a whole class.
const (
	noMessage = ""
	anyEvent  = "a game event"
	anyWorld  = "a world message"
)

var situations = []situation{
	{"CreateObject", trace.Applied, true, "OBJ-10", "refreshes its object"},
	{"CreateObject", trace.Applied, true, "OBJ-9", "replaces an older instance"},
	{"CreateObject", trace.Stale, true, "", "is for an older instance"},
	{"CreateObject", trace.Parked, false, "", "comes before its parent"},
	{"UpdateObject", trace.Applied, true, "", "replaces its object"},
	{"UpdateObject", trace.Applied, false, "", "comes before its object"},
	{"DeleteObject", trace.Applied, true, "", "destroys its object"},
	{"DeleteObject", trace.Parked, false, "", "comes before its object"},
	{"DeleteObject", trace.Stale, true, "", "is for an older instance"},
	{"UpdatePosition", trace.Parked, false, "", "comes before its object"},
	{"UpdatePosition", trace.Stale, true, "OBJ-6", "is overtaken"},
	{"UpdateMotion", trace.Parked, false, "", "comes before its object"},
	{"UpdateMotion", trace.Stale, true, "OBJ-5", "is overtaken"},
	{"UpdateMotion", trace.Ignored, true, "", "echoes the player"},
	{"PositionAndMovement", trace.Applied, true, "", "is applied"},
	{"ParentEvent", trace.Parked, false, "", "comes before its child"},
	{"ParentEvent", trace.Parked, true, "", "comes before its parent"},
	{"ParentEvent", trace.Stale, true, "", "is overtaken"},
	{"PickupEvent", trace.Parked, false, "", "comes before its object"},
	{"PickupEvent", trace.Stale, true, "", "is overtaken"},
	{"SetState", trace.Parked, false, "", "comes before its object"},
	{"SetState", trace.Stale, true, "", "is overtaken"},
	{"VectorUpdate", trace.Parked, false, "", "comes before its object"},
	{"VectorUpdate", trace.Stale, true, "", "is overtaken"},
	{"ObjDescEvent", trace.Stale, true, "", "is overtaken"},
	{"PlayerTeleport", trace.Applied, false, "", "is applied"},
	{anyWorld, trace.Lost, true, "OBJ-13", "comes before its instance"},
	{anyWorld, trace.Stale, true, "OBJ-3", "is for an older instance"},
	{anyWorld, trace.Held, false, "", "comes before the login"},
	{anyEvent, trace.Held, true, "", "comes out of number"},
	{"PutObjInContainer", trace.Applied, true, "", "moves a known item"},
	{"PutObjInContainer", trace.Applied, false, "", "comes before its item"},
	{"WieldObject", trace.Applied, true, "", "moves a known item"},
	{"WieldObject", trace.Applied, false, "", "comes before its item"},
	{"PutObjectIn3D", trace.Applied, true, "", "moves a known item"},
	{"PutObjectIn3D", trace.Applied, false, "", "comes after its item has gone"},
	{"ViewContents", trace.Applied, false, "", "comes before its container"},
	{"CloseGroundContainer", trace.Applied, true, "", "closes a container"},
	{"InventoryServerSaveFailed", trace.Applied, false, "", "names no known item"},
	{"InventoryRemoveObject", trace.Applied, true, "", "takes a known item"},
	{"SetStackSize", trace.Stale, true, "", "is overtaken"},
	{"SetStackSize", trace.Lost, false, "", "comes before its item"},
	{"PublicUpdatePropertyInstanceId", trace.Applied, true, "", "is obeyed"},
	{"PublicUpdatePropertyInstanceId", trace.Ignored, true, "", "is for an owned item"},
	{"PublicUpdatePropertyInstanceId", trace.Stale, true, "", "is overtaken"},
	{"AttackDone", trace.Applied, false, "", "ends an attack"},
	{noMessage, trace.Expired, true, "", "an object expires"},
	{noMessage, trace.Expired, false, "", "a placeholder expires"},
}

// All is every situation.
var All = Set(1)<<len(situations) - 1

// Add notes the situations in a trace.
func (s *Set) Add(t *trace.Trace) {
	for i := range situations {
		if *s&(1<<i) != 0 {
			continue
		}
		for j := range t.Entries {
			if situations[i].matches(&t.Entries[j]) {
				*s |= 1 << i
				break
			}
		}
	}
}

func (s *situation) matches(e *trace.Entry) bool {
	switch {
	case e.Outcome != s.outcome || e.Known != s.known || s.rule != "" && e.Rule != s.rule:
		return false
	case s.message == noMessage:
		return true
	case s.message == anyEvent:
		return e.Class == wire.ClassEvent
	case s.message == anyWorld:
		return e.Class == wire.ClassWorld
	}
	return e.Name() == s.message
}

// Missing returns, in words, the situations that are not in s.
func (s Set) Missing() []string {
	var missing []string
	for i, each := range situations {
		switch {
		case s&(1<<i) != 0:
		case each.message == noMessage:
			missing = append(missing, each.words)
		default:
			missing = append(missing, each.message+" "+each.words)
		}
	}
	return missing
}
