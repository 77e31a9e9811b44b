package fuzz_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/simtest"
	"github.com/acreplay/acreplay/sim/wire"
)

// missender is the correct core, as somebody else's client, whose messages pass through a function.
type missender struct {
	*sim.Core
	exact bool
	// resend returns what is sent in place of a message.
	resend func(sim.Message) []sim.Message
}

func (c missender) Hello() sim.Hello {
	hello := c.Core.Hello()
	hello.Reference, hello.Exact = false, c.exact
	return hello
}

func (c missender) Run(steps []sim.Step, report func(*sim.Report)) error {
	return c.Core.Run(steps, func(r *sim.Report) {
		changed := *r
		changed.Sent = nil
		for _, sent := range r.Sent {
			for _, m := range c.resend(sent.Message) {
				changed.Sent = append(changed.Sent, sim.Sent{Step: sent.Step, Message: m})
			}
		}
		report(&changed)
	})
}

// firstFinding searches until something is found, and returns nil if nothing is.
func firstFinding(t *testing.T, client sim.Client, runs int) (first *invariants.Finding) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := fuzz.Search(ctx, fuzz.Config{
		NewClient: func() (sim.Client, error) { return client, nil },
		Seed:      1, Runs: runs,
		Found: func(c *fuzz.Case) {
			if first == nil || first.Level != invariants.Error {
				first = &c.Finding
			}
			if first.Level == invariants.Error {
				stop()
			}
		},
	})
	if ctx.Err() == nil {
		require.NoError(t, err)
	}
	return first
}

// eachField visits the numbers and flags of a body. It leaves out those that only say how the message is laid out.
func eachField(path string, v reflect.Value, visit func(string, reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		eachField(path, v.Elem(), visit)
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; !slices.Contains([]string{"Flags", "Form", "Padding"}, name) {
				eachField(path+"."+name, v.Field(i), visit)
			}
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			eachField(fmt.Sprintf("%s.%d", path, i), v.Index(i), visit)
		}
	default:
		visit(path, v)
	}
}

// altered returns a copy of a message in which the field at a path is a little off.
func altered(m sim.Message, path string) sim.Message {
	copied, _ := sim.Outbound(slices.Clone(m.Bytes()))
	eachField(m.Name(), reflect.ValueOf(copied.Body), func(at string, v reflect.Value) {
		switch {
		case at != path:
		case v.CanUint():
			v.SetUint(v.Uint() + 1)
		case v.CanInt():
			v.SetInt(v.Int() + 1)
		case v.CanFloat():
			v.SetFloat(v.Float() - 0.2)
		default:
			v.SetBool(!v.Bool())
		}
	})
	return wire.NewAction(m.Sequence, copied.Body)
}

func TestEachDroppedOrAlteredMessageFailsASearch(t *testing.T) { // VRD-12
	kinds, fields := map[string]bool{}, map[string]bool{}
	require.Nil(t, firstFinding(t, missender{Core: drive.CorrectCore(), resend: func(m sim.Message) []sim.Message {
		// The one bare message asks for a description, on a timer, and no client has to say that it has left a container.
		if m.Wrapped && m.Name() != "NoLongerViewingContents" {
			kinds[m.Name()] = true
			eachField(m.Name(), reflect.ValueOf(m.Body), func(path string, _ reflect.Value) { fields[path] = true })
		}
		return []sim.Message{m}
	}}, 1000), "the correct client must pass")
	require.Subset(t, kinds, map[string]bool{"UseWithTarget": true, "StackableSplitToWield": true, "TargetedMissileAttack": true, "CancelAttack": true})

	mustFail := func(name string, resend func(sim.Message) []sim.Message) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Where a client starts to count its actions is its own affair, unless it is exact.
			found := firstFinding(t, missender{drive.CorrectCore(), strings.HasSuffix(name, "Actions.0.Stamp"), resend}, 1000)
			require.NotNil(t, found)
			assert.Equal(t, invariants.Error, found.Level)
			assert.Equal(t, invariants.ClientFault, found.Fault)
		})
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		mustFail("no "+kind, func(m sim.Message) []sim.Message {
			if m.Name() == kind {
				return nil
			}
			return []sim.Message{m}
		})
	}
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		mustFail(path, func(m sim.Message) []sim.Message {
			if strings.HasPrefix(path, m.Name()+".") {
				m = altered(m, path)
			}
			return []sim.Message{m}
		})
	}
}

// plainly returns the core as a client that reports little but what it sends.
func plainly() *simtest.Client {
	client := simtest.Foreign(drive.CorrectCore(), 0)
	client.Greeting.Reports = sim.FieldSent
	return client
}

func TestEachIgnoredInputFailsASearch(t *testing.T) { // VRD-11, VRD-12
	for _, kind := range sim.InputKinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			client := plainly()
			client.Rewrite = simtest.Ignore(kind)
			client.Greeting.Exact = kind == sim.InputMouseLook // without an option, retail only moves the camera
			found := firstFinding(t, client, 1000)
			require.NotNil(t, found)
			assert.Equal(t, invariants.Error, found.Level, found)
		})
	}
}

// sendingLate returns a client whose requests go out some frames after the core's.
func sendingLate(frames int) *simtest.Client {
	client, waiting := plainly(), make([][]sim.Sent, frames+1)
	client.Greeting.ChangesOnly = true
	client.Rewrite = func(step sim.Step) []sim.Step {
		switch step.Kind {
		case sim.StepReset:
			clear(waiting)
		case sim.StepEndFrame:
			waiting = append([][]sim.Sent{append(waiting[0], waiting[1]...)}, append(waiting[2:], nil)...)
		default:
		}
		return []sim.Step{step}
	}
	client.Tamper = func(step *sim.Step, r *sim.Report) {
		r.Sent = slices.DeleteFunc(slices.Clone(r.Sent), func(s sim.Sent) bool {
			isHeld := s.Message.Is(wire.Request) && s.Message.Name() != "GetAndWieldItem" // which CHK-23 asks for outside any frame
			if isHeld {
				s.Message, _ = sim.Outbound(slices.Clone(s.Message.Bytes()))
				waiting[frames] = append(waiting[frames], s)
			}
			return isHeld
		})
		if step.Kind == sim.StepAdvance {
			for _, s := range waiting[0] {
				r.Sent = append(r.Sent, sim.Sent{Step: r.Step - 1, Message: s.Message})
			}
			waiting[0] = nil
		}
	}
	return client
}

func TestOnlyAClientWithoutExactHasAFrameOfSlack(t *testing.T) { // VRD-12
	assert.Nil(t, firstFinding(t, sendingLate(1), 100))
	exact := sendingLate(1)
	exact.Greeting.Exact = true
	for _, client := range []*simtest.Client{exact, sendingLate(2)} {
		found := firstFinding(t, client, 100)
		require.NotNil(t, found)
		assert.Equal(t, "sent-as-due", found.Rule)
	}
}

func TestARequestThatIsSentTwiceIsExtra(t *testing.T) { // VRD-12
	for _, kind := range []string{"DropItem", "Use", "ChangeCombatMode", "TargetedMeleeAttack"} {
		found := firstFinding(t, missender{Core: drive.CorrectCore(), resend: func(m sim.Message) []sim.Message {
			if m.Name() == kind {
				return []sim.Message{m, m}
			}
			return []sim.Message{m}
		}}, 1000)
		require.NotNil(t, found, kind)
		assert.Equal(t, "sent-as-due/"+kind+"/extra", found.Cause)
	}
}

func TestWhatRetailMerelyHappensToDoIsNotRequired(t *testing.T) { // VRD-12
	client := plainly()
	client.Tamper = func(step *sim.Step, r *sim.Report) {
		var kept []sim.Sent
		for i, s := range r.Sent {
			_, isState := s.Message.Body.(*wire.MoveToState)
			_, isCancel := s.Message.Body.(*wire.CancelAttack)
			switch {
			case isState && step.Kind == sim.StepInput && step.Input.Kind == sim.InputEmote && i < len(r.Sent)-1: // the stop before an emote
			case isState && step.Kind == sim.StepInput && step.Input.Kind == sim.InputKey:
				kept = append(kept, s, s)
			case isCancel && step.Kind == sim.StepInput && step.Input.Kind == sim.InputJump:
			default:
				kept = append(kept, s)
			}
		}
		r.Sent = kept
	}
	client.Greeting.Inputs = slices.DeleteFunc(client.Greeting.Inputs, func(kind sim.InputKind) bool { return kind == sim.InputAttack })
	assert.Nil(t, firstFinding(t, client, 200))
}
