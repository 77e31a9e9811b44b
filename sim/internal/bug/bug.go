// Package bug names the faults that can be planted in the core. Each is one
// branch, at the rule that it breaks.
package bug

import "github.com/acreplay/acreplay/internal/words"

// Set is a set of planted bugs; the zero Set is the correct core.
type Set uint32

// The bugs, in the order of Catalog.
const (
	StaleWielder Set = 1 << iota
	OptimisticWield
	ViewTakesOwnership
	StaleViewList
	SortedEquipment
	SuppressedNotice
	StubObject
	ObeysZeros
	DropsEarlyMessages
	UnsequencedEvents
	OrphanedChild
	StampNoWrap
	PositionWritesVelocity
	MouseWritesHeading
	TurnNotPublished
	MTSResetsBaseline
	RenderOriginPosition
	SidestepFromKeys
	AttackWithoutStop
	ReportBeforeInbound
	EchoApplied
	UngatedActions
	LocalSwing
	OptimisticSale
	StuckShopRequest
	DispelIgnored
	PurgeClearsAll
	PropertyMovesPlayer
	NoPropertyStamps
	FirstCastWins
	StaysLocked
)

// Info describes one bug.
type Info struct{ Name, Breaks, Fault string }

// Catalog returns every bug, bit by bit.
func Catalog() []Info {
	return []Info{
		{"stale-wielder", "INV-2", "an item put in a container keeps its wielder"},
		{"optimistic-wield", "INV-13", "an item is wielded as soon as the request is sent"},
		{"view-takes-ownership", "INV-7", "ViewContents sets the container of what it lists"},
		{"stale-view-list", "INV-2", "a viewed list keeps items that moved or were deleted"},
		{"sorted-equipment", "INV-16", "equipment is kept in guid order"},
		{"suppressed-notice", "INV-3", "a move of an unknown item gives no notice"},
		{"stub-object", "INV-3", "a move of an unknown item makes an object"},
		{"obeys-zeros", "INV-11", "the wielder = 0 that ACE sends for an owned item is applied"},
		{"drops-early-messages", "OBJ-12", "world messages that come before their object are thrown away"},
		{"unsequenced-events", "ORD-2", "game events are handled in the order they arrive"},
		{"orphaned-child", "OBJ-11", "a child stays attached to a destroyed parent"},
		{"stamp-no-wrap", "OBJ-2", "stamps are compared as plain numbers"},
		{"position-writes-velocity", "NET-8", "a position installs its velocity, or zero if it has none"},
		{"mouse-writes-heading", "CMD-9", "mouse look turns the body directly, and tells the server nothing"},
		{"turn-not-published", "CMD-13", "the test for a position report leaves out the orientation"},
		{"mts-resets-baseline", "CMD-8", "a MoveToState counts as a position report"},
		{"render-origin-position", "POS-1", "positions to send are worked back from a render origin that can move"},
		{"sidestep-from-keys", "CMD-9", "under mouse look, a key edge forgets that turn keys sidestep"},
		{"attack-without-stop", "CMB-2", "starting an attack does not stop the player"},
		{"report-before-inbound", "CLK-5", "the position is reported before the frame's messages are handled"},
		{"echo-applied", "MOT-13", "the server's echo of the player's own motion is applied"},
		{"ungated-actions", "MOT-14", "listed actions are played whatever their stamps"},
		{"local-swing", "CMB-1", "the client plays a swing of its own with each attack request"},
		{"optimistic-sale", "EXC-8", "an item leaves the pack as soon as it is offered or sold"},
		{"stuck-shop-request", "EXC-7", "a vendor's answer does not clear the request to buy or sell"},
		{"dispel-ignored", "QUA-9", "a dispelled enchantment stays"},
		{"purge-clears-all", "QUA-11", "a purge also takes vitae, cooldowns and the spells of items"},
		{"property-moves-player", "QUA-2", "a position property is taken for the player's place"},
		{"no-property-stamps", "QUA-3", "a property update is applied whatever its stamp"},
		{"first-cast-wins", "QUA-13", "of two enchantments of equal power, the older one is in force"},
		{"stays-locked", "QUA-1", "an update of the property Locked does not change whether a chest can be opened"},
	}
}

// Has reports whether b is planted.
func (s Set) Has(b Set) bool { return s&b != 0 }

// Parse returns the set of the named bugs.
func Parse(names []string) (Set, error) {
	var set Set
	var known []string
	bits := map[string]Set{}
	for i, info := range Catalog() {
		known, bits[info.Name] = append(known, info.Name), 1<<i
	}
	for _, name := range names {
		if bits[name] == 0 {
			return 0, words.Unknown("bug", name, known)
		}
		set |= bits[name]
	}
	return set, nil
}
