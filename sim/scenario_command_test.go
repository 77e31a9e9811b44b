package sim_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/trace"
	"github.com/acreplay/acreplay/sim/wire"
)

func (s *story) command(line string) error {
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "login":
		return errors.Join(
			s.command("in PlayerCreate guid=player"),
			s.command("in CreateObject guid=player behavior=Player|Stuck cell=0xA9B40001 origin=10,10,0"),
			s.command("in PlayerDescription "+rest),
		)
	case "in":
		m, err := s.speller.Parse(wire.In, rest)
		if err != nil {
			return err
		}
		s.inner.Deliver(trace.Arrival{Message: m})
		return s.run(sim.Step{Kind: sim.StepIn, Message: m})
	case "out":
		m, err := s.speller.Parse(wire.Out, rest)
		if err != nil {
			return err
		}
		return s.run(sim.Step{Kind: sim.StepOut, Message: m})
	case "input":
		return s.input(rest)
	case "wait":
		length, err := time.ParseDuration(rest + "s")
		for ; length > 0 && err == nil; length -= storyFrame {
			frame := min(length, storyFrame)
			s.inner.Advance(frame)
			err = s.run(sim.Step{Kind: sim.StepAdvance, Length: frame}, sim.Step{Kind: sim.StepEndFrame})
		}
		return err
	}
	return s.movementCommand(verb, rest)
}

func (s *story) input(text string) error {
	for name, g := range s.speller.Names {
		text = strings.ReplaceAll(text, `: "`+name+`"`, `: "`+g.String()+`"`)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var input sim.Input
	if err := decoder.Decode(&input); err != nil {
		return err
	}
	if err := input.Validate(); err != nil {
		return err
	}
	return s.run(sim.Step{Kind: sim.StepInput, Input: &input})
}

var actionNumber = regexp.MustCompile(` seq=\d+$`)

func (s *story) run(steps ...sim.Step) error {
	return s.core.Run(append(steps, sim.Step{Kind: sim.StepState}), func(r *sim.Report) {
		for _, sent := range r.Sent {
			m, _ := wire.Decode(wire.Out, sent.Message.Bytes()) // a bad one prints as a stub
			kind := "sent"
			switch m.Body.(type) {
			case *wire.MoveToState, *wire.AutonomousPosition, *wire.Jump:
				kind = "moves"
			}
			s.heard[kind] = append(s.heard[kind], actionNumber.ReplaceAllString(m.Line(s.name), ""))
			s.hearMessage(m.Body, m.Line(s.name), sent.Message.Bytes())
		}
		s.hearMovement(r)
		triple := func(t sim.Triple) string {
			return fmt.Sprintf("%s,%s,%s", s.name(t.Container), s.name(t.Wielder), t.Location)
		}
		for _, n := range r.Notices {
			line := fmt.Sprintf("%s from=%s to=%s slot=%d", s.name(n.Item), triple(n.From), triple(n.To), n.Slot)
			s.heard["notice"] = append(s.heard["notice"], line)
		}
	})
}
