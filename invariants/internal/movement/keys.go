package movement

import (
	"fmt"
	"slices"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// heldMax is how many presses a key list remembers. Older ones are in doubt.
const heldMax = 32

// keyList is one of the three lists of CMD-5, with the newest press last.
type keyList struct {
	held [heldMax]wire.Command
	// count is the number of presses, of which the oldest doubtful may have been let go by a full stop.
	count, doubtful int
	// incomplete says that the client may hold presses that are not here.
	incomplete bool
}

func (l *keyList) press(key wire.Command) {
	if l.count == heldMax {
		l.remove(0)
		l.incomplete = true
	}
	l.held[l.count] = key
	l.count++
}

func (l *keyList) release(key wire.Command) {
	for i := l.count - 1; i >= 0; i-- {
		if l.held[i] == key {
			l.remove(i)
			return
		}
	}
}

func (l *keyList) remove(i int) {
	l.count = len(slices.Delete(l.held[:l.count], i, i+1))
	if i < l.doubtful {
		l.doubtful--
	}
}

// newest returns the key that acts, or 0.
func (l *keyList) newest() (key wire.Command, sure bool) {
	if l.count == 0 {
		return 0, !l.incomplete
	}
	return l.held[l.count-1], l.count > l.doubtful
}

// keys is what the player holds.
type keys struct {
	forward, sidestep, turn keyList
	autorun                 truth
	// forwardOpen says that Stop or a posture may have parted the forward axis from its list.
	forwardOpen bool
}

// listed returns the list that a key joins, and its command.
func (k *keys) listed(name string) (*keyList, wire.Command) {
	switch name {
	case "forward":
		return &k.forward, wire.WalkForward
	case "backward":
		return &k.forward, wire.WalkBackwards
	case "sidestep_left":
		return &k.sidestep, wire.SideStepLeft
	case "sidestep_right":
		return &k.sidestep, wire.SideStepRight
	case "turn_left":
		return &k.turn, wire.TurnLeft
	case "turn_right":
		return &k.turn, wire.TurnRight
	}
	return nil, 0
}

// isEdge reports whether this is an edge of a listed key, or the press of Stop or a posture.
func (k *keys) isEdge(name string, down bool) bool {
	list, _ := k.listed(name)
	return list != nil || down && (name == "stop" || name == "crouch" || name == "sit" || name == "sleep")
}

func (k *keys) edge(name string, down bool) {
	switch list, key := k.listed(name); {
	case list == nil:
		k.autorun, k.forwardOpen = no, true
	case !down:
		list.release(key)
	case list == &k.forward:
		k.autorun, k.forwardOpen = no, false
		fallthrough
	default:
		list.press(key)
	}
}

func (k *keys) toggleAutorun() {
	switch k.autorun {
	case no:
		k.autorun, k.forwardOpen = yes, false
	case yes:
		k.autorun = no
	default:
	}
}

func (k *keys) fullStop() { *k = keys{} }

// doubt notes that a full stop may have come unseen.
func (k *keys) doubt() {
	for _, l := range [...]*keyList{&k.forward, &k.sidestep, &k.turn} {
		l.doubtful = l.count
	}
	k.autorun.doubt()
}

// checkAxes flags a MoveToState whose axes are not those of the held keys (SIM-16).
func (j *judge) checkAxes(s *wire.RawState) {
	k, looking := &j.controls.keys, j.controls.looking
	switch key, sure := k.forward.newest(); {
	case k.autorun == yes:
		j.checkAxis("forward", s, s.Forward, wire.RawAxis{Command: wire.WalkForward, HoldKey: wire.HoldRun})
	case k.autorun == maybe || k.forwardOpen || !sure:
	case key == 0:
		j.checkAxis("forward", s, s.Forward, wire.RawAxis{Command: wire.Ready})
	default:
		j.checkAxis("forward", s, s.Forward, wire.RawAxis{Command: key})
	}

	if j.controls.lookOpen {
		return
	}
	turn, turnSure := k.turn.newest()
	switch key, sure := k.sidestep.newest(); {
	case !sure:
	case key != 0 || !looking || turn == 0 && turnSure:
		j.checkAxis("sidestep", s, s.Sidestep, wire.RawAxis{Command: key})
	case turnSure:
		want := wire.RawAxis{Command: wire.SideStepRight, HoldKey: wire.HoldRun}
		if turn == wire.TurnLeft {
			want.Command = wire.SideStepLeft
		}
		if !j.exact && s.Sidestep.HoldKey == wire.HoldInvalid {
			want.HoldKey = wire.HoldInvalid // retail, for a key pressed after the toggle
		}
		j.checkAxis("sidestep", s, s.Sidestep, want)
	}

	switch {
	case looking && j.Last.Input.Kind == sim.InputMouseLook:
		j.checkAxis("turn", s, s.Turn, wire.RawAxis{})
	case !looking && turnSure:
		j.checkAxis("turn", s, s.Turn, wire.RawAxis{Command: turn})
	}
}

// checkAxis compares one axis. A hold key of Invalid equals the current one, and an idle axis has neither it nor a speed.
func (j *judge) checkAxis(name string, s *wire.RawState, got, want wire.RawAxis) {
	want.Speed = 1
	if got.Command != want.Command || !idleAxis(got.Command) && (got.Speed != 1 || runs(s.HoldKey, got) != runs(s.HoldKey, want)) {
		j.playerFault(rule.KeysAsHeld, name, "sent a MoveToState whose %s axis is %s, but the held keys give %s",
			name, wordRaw(s.HoldKey, got), wordRaw(s.HoldKey, want))
	}
}

func idleAxis(command wire.Command) bool { return command == 0 || command == wire.Ready }

func runs(current wire.HoldKey, axis wire.RawAxis) bool {
	return axis.HoldKey == wire.HoldRun || axis.HoldKey == wire.HoldInvalid && current == wire.HoldRun
}

func wordRaw(current wire.HoldKey, axis wire.RawAxis) string {
	words := wordAxis(axis.Command, axis.Speed)
	if !idleAxis(axis.Command) && runs(current, axis) {
		words += " with the hold key Run"
	}
	return words
}

func wordAxis(command wire.Command, speed float32) string {
	if idleAxis(command) {
		return "idle"
	}
	return fmt.Sprintf("%v at speed %.5g", command, speed)
}

// mouseDeltaMax is beyond any screen, and keeps sums of movements finite.
const mouseDeltaMax = 1e9

func bounded(delta float32) float32 {
	if !pose.Finite(delta) {
		return 0
	}
	return max(-mouseDeltaMax, min(delta, mouseDeltaMax))
}
