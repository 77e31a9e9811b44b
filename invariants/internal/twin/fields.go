package twin

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// quickestBar is the least time in which a jump's or an attack's bar fills (CMB-2).
	quickestBar = 800 * time.Millisecond
	// rounding allows for another order of arithmetic in a bar or a speed, and launchRounding for that in a jump's velocity, in m/s.
	rounding, launchRounding = 0.002, 0.1
)

// wrongField names the first field in which the client's message departs from the core's, or returns "".
// Positions and stamps are left to the rules that hold them to the client's own.
func (t *Twin) wrongField(due, sent *outgoing) string {
	if due.Code != sent.Code || reflect.TypeOf(due.Body) != reflect.TypeOf(sent.Body) {
		return "kind"
	}
	switch want := due.Body.(type) {
	case *wire.MoveToState:
		return t.wrongState(want, sent.Body.(*wire.MoveToState), due.ignoresTurn)
	case *wire.Jump:
		return wrongJump(want, sent.Body.(*wire.Jump), due)
	case *wire.Attack:
		got := *sent.Body.(*wire.Attack)
		if isNear(got.Power, want.Power, due.barSlack) {
			got.Power = want.Power
		}
		return firstUnequalField(want, &got)
	}
	return firstUnequalField(due.Body, sent.Body)
}

// firstUnequalField compares two flat bodies of one type.
func firstUnequalField(a, b wire.Body) string {
	left, right := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for i := range left.NumField() {
		if !left.Field(i).Equal(right.Field(i)) {
			return strings.ToLower(left.Type().Field(i).Name)
		}
	}
	return ""
}

// wrongInWords says what is wrong with a field. It gives the values where it can, since a message's line leaves out defaults.
func wrongInWords(due, sent *outgoing, field string) string {
	valueIn := func(m *outgoing) reflect.Value {
		return reflect.ValueOf(m.Body).Elem().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, field) })
	}
	switch want := valueIn(due); {
	case field == "kind":
		return "which is another kind of message"
	case want.IsValid():
		return fmt.Sprintf("whose %s is %v and not %v", field, valueIn(sent), want)
	}
	return "which differs in its " + field
}

func isNear(a, b float32, slack float64) bool { return math.Abs(float64(a-b)) <= slack }

// barSlack returns how far a bar that is read now may be from the core's.
func (t *Twin) barSlack() float64 {
	return rounding + float64(t.slack())*t.outboxes.length.Seconds()/quickestBar.Seconds()
}

func wrongJump(want, got *wire.Jump, due *outgoing) string {
	switch {
	case !isNear(got.Extent, want.Extent, due.barSlack):
		return "extent"
	case due.ignoresLaunch:
	case !isNear(got.Velocity[0], want.Velocity[0], launchRounding), !isNear(got.Velocity[1], want.Velocity[1], launchRounding),
		isNear(got.Extent, want.Extent, rounding) && !isNear(got.Velocity[2], want.Velocity[2], launchRounding):
		return "velocity"
	}
	return ""
}

func (t *Twin) wrongState(want, got *wire.MoveToState, ignoresTurn bool) string {
	if field := wrongKeys(&want.State, &got.State, ignoresTurn); field != "" {
		return field
	}
	// Retail lists an action again for as long as it plays.
	actions := got.State.Actions[max(len(got.State.Actions)-len(want.State.Actions), 0):]
	if !slices.EqualFunc(want.State.Actions, actions, func(a, b wire.Action) bool {
		return a.Command == b.Command && a.Autonomous == b.Autonomous && a.Speed == b.Speed && (a.Stamp == b.Stamp || !t.isExact())
	}) {
		return "action"
	}
	// Only a body that stands just where the core's does is known to be on the ground too.
	if want.Contact&wire.ContactGround != 0 && want.Position.Cell == got.Position.Cell &&
		pose.Distance(&want.Position, &got.Position) <= rounding && want.Contact != got.Contact {
		return "contact"
	}
	return ""
}

// wrongKeys names the first part in which two states would move a player differently, or returns "".
func wrongKeys(want, got *wire.RawState, ignoresTurn bool) string {
	isSame := func(a, b wire.RawAxis) bool {
		return a.Command == b.Command && (a.Command == 0 || a.Command == wire.Ready || isNear(a.Speed, b.Speed, rounding) && runs(want, a) == runs(got, b))
	}
	sidestep := want.Sidestep
	if got.Sidestep.HoldKey == wire.HoldInvalid {
		sidestep.HoldKey = wire.HoldInvalid // as in retail, for a turn key that is pressed during mouse look
	}
	switch {
	case (want.HoldKey == wire.HoldRun) != (got.HoldKey == wire.HoldRun):
		return "hold"
	case want.Stance != got.Stance:
		return "stance"
	case !isSame(want.Forward, got.Forward):
		return "forward"
	case !isSame(sidestep, got.Sidestep):
		return "sidestep"
	case !ignoresTurn && !isSame(want.Turn, got.Turn):
		return "turn"
	}
	return ""
}

func runs(s *wire.RawState, axis wire.RawAxis) bool {
	return axis.HoldKey == wire.HoldRun || axis.HoldKey == wire.HoldInvalid && s.HoldKey == wire.HoldRun
}
