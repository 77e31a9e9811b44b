package movement

import (
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// Forward commands that the rules single out. They are the same in every catalog.
const (
	fallen   wire.Command = 0x40000008
	dead     wire.Command = 0x40000011
	crouch   wire.Command = 0x41000012
	sitting  wire.Command = 0x41000013
	sleeping wire.Command = 0x41000014
)

// truth is a fact that the steps may leave open.
type truth uint8

const (
	no truth = iota
	yes
	maybe
)

// doubt weakens a yes, for a step that may have undone it.
func (t *truth) doubt() {
	if *t == yes {
		*t = maybe
	}
}

// controls is the account of what the player holds, and of what the client said of it.
type controls struct {
	keys   keys
	skills skills
	// client says that the client surely has control, and dead that the player
	// may be dead. They stand in where control and motion are not reported.
	client, dead bool

	// camera says that mouse look is on, and looking that it turns the player: retail has an option for that.
	camera, looking bool
	// lookOpen says that the client may have ignored the last toggle.
	lookOpen bool
	// mouse sums the frame's movements, and sampled says that the last advance had some.
	mouse   [2]float32
	sampled bool
	// reportedAt is the earliest time of the last half-second report, if reported.
	reportedAt time.Duration
	reported   bool

	// told is the last MoveToState, if the client has had control since and nothing went unsaid.
	told      axes
	toldKnown bool
	// turning says that a client without a clock runs a turn node, so that every frame counts.
	turning bool

	charge truth
	attack attack
}

// attack is what came between the attack key and its request.
type attack struct {
	// bare says that a press under the client's control made no stop, and
	// covered that one made its stop or needed none.
	bare, covered bool
	// queued says that a release sent no request, so an AttackDone may replay it (CMB-4).
	queued bool
}

func newControls() controls { return controls{skills: defaultSkills()} }

// loseControl notes that the server now moves the player, which ends autorun and any charge (CMD-3).
func (c *controls) loseControl() {
	c.client, c.toldKnown, c.keys.autorun, c.charge = false, false, no, no
}

// observed notes that a recording moves the player, whose motion the keys must then take back.
func (c *controls) observed() {
	c.loseControl()
	c.keys.forwardOpen, c.attack.covered = true, true
}

// inControl reports whether the client surely has control, now or before the step.
func (j *judge) inControl(before bool) bool {
	switch m := j.Mirror; {
	case !m.Parts.Has(sim.FieldControl):
		return j.controls.client
	case before:
		return !m.ServerControlBefore
	default:
		return !m.ServerControl
	}
}

// mayBeDead reports whether the player may have been dead before the step.
func (j *judge) mayBeDead() bool {
	if j.shows(j.before, sim.FieldMotion) {
		return j.before.Motion.Forward.Command == dead
	}
	return j.controls.dead
}

// followControls takes the step into the account, and judges what it sent.
func (j *judge) followControls(s *sent) {
	c := &j.controls
	j.checkJumps(s)
	switch j.phase {
	case input:
		j.takeInput(j.Last.Input, s)
	case inbound:
		j.takeNews(s)
	case advance:
		if j.Mirror.Before(j.Mirror.Player) != nil {
			c.sampled, c.mouse = c.mouse != [2]float32{}, [2]float32{}
		}
	case several:
		j.takeSeveral()
	default:
	}
	j.checkAttack(s)
	j.checkMouse()
	j.checkMotion(s)
}

func (j *judge) takeInput(in *sim.Input, s *sent) {
	c := &j.controls
	if j.Mirror.Get(j.Mirror.Player) == nil && j.exact {
		return
	}
	isDead := j.mayBeDead()
	// Only the core's way with a dead player is known, and one outside the world shows nothing.
	open := j.before == nil || isDead && (!j.exact || !j.shows(j.before, sim.FieldMotion))
	switch in.Kind {
	case sim.InputKey, sim.InputAutorun, sim.InputMouseLook:
		if !j.takeKey(in, s, isDead && !open) {
			return
		}
		c.client = c.client || s.state != nil && !isDead
		if !open && s.state != nil && in.Kind != sim.InputAutorun && j.inControl(false) {
			j.checkAxes(s.state)
		}
	case sim.InputMouse:
		c.moveMouse(in)
		return
	case sim.InputJump:
		j.takeJumpKey(in.Down, s)
		return
	case sim.InputAttack, sim.InputEmote:
		if s.stopped {
			c.keys.fullStop()
		} else if !j.exact && in.Kind == sim.InputEmote {
			c.keys.doubt()
		}
		if in.Kind == sim.InputAttack {
			j.takeAttackKey(in.Down, s)
		}
	default:
		return
	}
	if open {
		c.keys.doubt()
		if in.Kind == sim.InputAutorun {
			c.keys.autorun = maybe
		}
	}
}

// takeKey follows a key, the autorun toggle or mouse look. It gives false for an input that means nothing.
func (j *judge) takeKey(in *sim.Input, s *sent, isDead bool) bool {
	c := &j.controls
	switch {
	case in.Kind == sim.InputMouseLook:
		c.camera, c.mouse, c.lookOpen = in.Down, [2]float32{}, in.Down && !j.exact && j.before == nil
		c.looking = in.Down && (j.exact || s.state != nil || c.looking)
	case in.Kind == sim.InputKey && in.Key == "run":
	case in.Kind == sim.InputKey && !c.keys.isEdge(in.Key, in.Down):
		return false
	case isDead:
		c.keys.fullStop()
	case in.Kind == sim.InputAutorun:
		c.keys.toggleAutorun()
	default:
		c.keys.edge(in.Key, in.Down)
	}
	return true
}

// followLook is all of the account that is of use without sent messages.
func (j *judge) followLook() {
	for i := range j.Steps {
		if step := &j.Steps[i]; step.Kind == sim.StepInput && step.Input.Kind == sim.InputMouseLook {
			j.controls.camera = step.Input.Down
		}
	}
}

// takeNews follows an inbound step.
func (j *judge) takeNews(s *sent) {
	c, n, last := &j.controls, &j.news, j.Permits.Step.Last
	if n.remade {
		c.loseControl()
		if !j.exact || j.Permits.Step.Effect(j.Mirror.Player).Doubtful {
			c.keys.doubt()
			c.keys.autorun, c.charge = maybe, maybe
		}
	}
	if n.commanded != nil {
		c.loseControl()
	}
	replays := c.attack.queued && (last.Class != wire.ClassWorld || n.remade)
	switch {
	case n.teleported && (!j.exact || n.remade):
		c.keys.doubt()
		c.charge.doubt()
	case n.teleported && s.state != nil:
		c.keys.autorun = no
	case n.teleported:
		c.keys.autorun.doubt()
	case j.exact && s.stopped && !n.remade:
		c.keys.fullStop()
	case s.state != nil && !j.exact, replays && (j.player == nil || n.remade):
		c.keys.doubt()
	}
	if replays {
		c.charge.doubt()
	}
}

// takeSeveral follows steps whose effects cannot be told apart.
func (j *judge) takeSeveral() {
	c, m := &j.controls, j.Mirror
	// A client without a player may ignore its inputs.
	unheard := m.Before(m.Player) == nil || m.Get(m.Player) == nil || j.news.remade
	for i := range j.Steps {
		switch step := &j.Steps[i]; {
		case step.Kind == sim.StepAdvance || step.Kind == sim.StepIdle:
			c.mouse = [2]float32{}
		case step.Kind == sim.StepIn:
			c.client = false
			c.keys.doubt()
			c.charge.doubt()
		case step.Kind == sim.StepInput && step.Input.Kind.Moves():
			c.takeUnseen(step.Input, unheard, j.exact)
		}
	}
	c.toldKnown, c.sampled, c.reported = false, false, false
}

// takeUnseen follows an input whose outcome no state shows.
func (c *controls) takeUnseen(in *sim.Input, unheard, core bool) {
	switch {
	case in.Kind == sim.InputMouseLook:
		c.camera, c.looking, c.mouse, c.lookOpen = in.Down, in.Down, [2]float32{}, unheard || in.Down && !core
	case in.Kind == sim.InputMouse:
		c.moveMouse(in)
	case in.Kind == sim.InputKey && c.keys.isEdge(in.Key, in.Down):
		if list, _ := c.keys.listed(in.Key); list != nil && unheard && !in.Down {
			list.incomplete = list.incomplete || list.count > 0
		}
		c.keys.edge(in.Key, in.Down)
		c.keys.forwardOpen = true
	}
	c.keys.doubt()
	c.keys.autorun, c.charge, c.client = maybe, maybe, false
	c.attack = attack{covered: true, queued: true}
}

func (c *controls) moveMouse(in *sim.Input) {
	if c.looking || c.lookOpen {
		c.mouse = [2]float32{bounded(c.mouse[0] + bounded(in.DX)), bounded(c.mouse[1] + bounded(in.DY))}
	}
}
