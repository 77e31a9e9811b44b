package protocol

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/acreplay/acreplay/sim"
)

// MaxLine bounds a request or an answer. One whole state of 100,000 objects fits.
const MaxLine = 64 << 20

// Serve answers requests on behalf of a client, as the greeting describes it,
// until they end.
func Serve(client sim.Client, greeting Greeting, requests io.Reader, answers io.Writer) error {
	s := server{client: client, greeting: greeting}
	s.whole.Reset(sim.AllFields)
	lines := bufio.NewScanner(requests)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if err := s.answer(line); err != nil {
			s.out, _ = json.Marshal(map[string]string{"error": err.Error()}) // a string always marshals
		}
		if _, err := answers.Write(append(s.out, '\n')); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("read a request of at most %d MiB: %w", MaxLine>>20, err)
	}
	return nil
}

type server struct {
	client    sim.Client
	greeting  Greeting
	request   Request
	out, sent []byte
	whole     wholeState
	// unshown holds what happened before the reports that nobody asked for, and
	// owed says that there has been one since the last state.
	unshown sim.Report
	owed    bool
}

func (s *server) answer(line []byte) (err error) {
	if err := s.request.Parse(line); err != nil {
		return fmt.Errorf("bad request: %w", plainly(err))
	}
	saver, _ := s.client.(sim.Saver)
	switch op := s.request.Op; {
	case op == "hello":
		s.out, err = json.Marshal(s.greeting)
	case op == "run":
		err = s.run()
	case op == "parse" && s.greeting.Dumps:
		s.out, err = answerParse(s.request.Messages)
	case op == "save" && s.greeting.Saves:
		s.out, err = json.Marshal(map[string][]byte{"saved": saver.Save()})
	case op == "restore" && s.greeting.Saves:
		s.unshown = sim.Report{}
		s.out, err = append(s.out[:0], "{}"...), saver.Restore(s.request.Saved)
	default:
		err = fmt.Errorf("unknown op %q", op)
	}
	return err
}

func (s *server) run() error {
	steps := s.request.Steps
	if !s.request.Changes {
		// A last report brings out what the last steps sent. One of changes
		// could not be thrown away, so there that waits for the next state.
		steps = append(steps, sim.Step{Kind: sim.StepState})
	}
	if slices.ContainsFunc(steps, func(s sim.Step) bool { return s.Kind == sim.StepReset }) {
		s.unshown = sim.Report{}
	}
	s.out, s.sent = append(s.out[:0], `{"states":[`...), s.sent[:0]
	err := s.client.Run(steps, s.report)
	if len(s.out) > MaxLine {
		return fmt.Errorf("the answer would be longer than %d MiB: ask for fewer states at once", MaxLine>>20)
	}
	s.out = append(bytes.TrimSuffix(s.out, []byte(",")), ']')
	s.out = append(append(append(s.out, `,"sent":[`...), bytes.TrimSuffix(s.sent, []byte(","))...), "]}"...)
	return err
}

func (s *server) report(r *sim.Report) {
	s.whole.take(r)
	asked := r.Step < len(s.request.Steps)
	idle := asked && s.request.Steps[r.Step].Kind == sim.StepIdle
	if !idle {
		s.sent = appendSent(s.sent, r)
	}
	shown := *r
	if u := &s.unshown; s.owed || !asked {
		u.Notices, u.Ticks, u.Played = append(u.Notices, r.Notices...), append(u.Ticks, r.Ticks...), append(u.Played, r.Played...)
		shown.Notices, shown.Ticks, shown.Played = u.Notices, u.Ticks, u.Played
	}
	if !asked || len(s.out) > MaxLine {
		s.owed = true
		return
	}
	if r.ChangesOnly && (s.owed || !s.request.Changes) {
		s.out = s.whole.appendJSON(s.out, shown, s.greeting.Reports)
	} else {
		s.out = shown.AppendJSON(s.out, s.greeting.Reports)
	}
	s.unshown, s.owed = sim.Report{}, false
	if idle {
		s.out = fmt.Appendf(s.out[:len(s.out)-1], `,"idle_step":%d,"frame":%d,"ended":%t,"sent":[`, r.Step, r.Frame, r.Ended)
		s.out = append(bytes.TrimSuffix(appendSent(s.out, r), []byte(",")), "]}"...)
	}
	s.out = append(s.out, ',')
}

// appendSent appends what a report says was sent, each entry with a comma after it.
func appendSent(b []byte, r *sim.Report) []byte {
	for _, sent := range r.Sent {
		b = strconv.AppendInt(append(b, `{"step":`...), int64(min(sent.Step, r.Step)), 10)
		b = append(hex.AppendEncode(append(b, `,"out":"`...), sent.Message.Bytes()), `"},`...)
	}
	return b
}
