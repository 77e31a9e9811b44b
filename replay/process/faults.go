package process

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/acreplay/acreplay/internal/child"
	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
)

func cannotStart(program string, err error) error {
	switch {
	case errors.Is(err, exec.ErrDot):
		return fmt.Errorf("start the client: write ./%s for a program in this directory", program)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("start the client: there is no program %q: build it and give its path, in quotes if it has spaces", program)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("start the client: %q may not be run: make it executable, or name its interpreter first", program)
	}
	return fmt.Errorf("start the client: %w", err)
}

// badAnswer says what is wrong with a line that should have been an answer.
func badAnswer(line []byte, err error) error {
	if _, refused := errors.AsType[*protocol.RefusalError](err); refused {
		return err
	}
	if line[0] != '{' {
		return fmt.Errorf("it wrote %.100q to stdout, which is for answers only: write everything else to stderr", line)
	}
	return fmt.Errorf("its answer is wrong: %w", err)
}

// vet notes state that has survived a reset.
func (p *Process) vet(r *sim.Report, steps []sim.Step) {
	if r.Step > 0 && steps[r.Step-1].Kind == sim.StepReset && p.leftover == "" {
		p.leftover = leftover(r)
	}
}

func leftover(r *sim.Report) string {
	switch {
	case len(r.Objects) > 0:
		return fmt.Sprintf("%s, such as %v", words.Count(len(r.Objects), "object"), r.Objects[0].GUID)
	case slices.ContainsFunc(r.Lists, func(l sim.Lists) bool { return len(l.Items)+len(l.Packs) > 0 }):
		return "its lists"
	case len(r.Equipment) > 0:
		return "its equipment"
	case r.Request.Outstanding:
		return "its request"
	}
	return ""
}

// fail ends the program after it has failed on some steps. A crash, a hang or
// an error is a finding; anything else is the adapter's fault.
func (p *Process) fail(c *child.Process, err error, q question) error {
	steps := q.steps[q.from:q.to]
	kind, text := p.diagnose(c, err)
	if kind == "" {
		return fmt.Errorf("%w: %s: %s", drive.ErrProtocol, p.argv[0], text)
	}
	failure := &drive.Failure{Kind: kind, Err: errors.New(text)}
	failure.Vague = q.early > 0 || p.careful == 0 && slices.ContainsFunc(steps, func(s sim.Step) bool { return drive.IsEvent(&s) })
	if !failure.Vague && len(steps) > 0 {
		failure.Step = steps[0]
	}
	p.careful = carefulRuns
	if kind == "hang" {
		p.pace.hung()
	}
	return failure
}

// diagnose ends the program and says what went wrong and what to do about it.
// The kind is "" for a fault of the protocol.
func (p *Process) diagnose(c *child.Process, err error) (kind, text string) {
	p.leftover, text = "", err.Error()
	if _, refused := errors.AsType[*protocol.RefusalError](err); refused {
		kind = "error"
	}
	if c == nil {
		return kind, text // it could not be started again, in another's turn
	}
	switch partial := bytes.TrimSpace(c.Partial()); {
	case errors.Is(err, child.ErrTooLong):
		text = fmt.Sprintf("its answer is longer than %d MiB: it may be looping, or not ending its answers with a newline", protocol.MaxLine>>20)
	case errors.Is(err, child.ErrExited):
		kind, text = "crash", "it ended, with "+c.Stop(true)
	case !errors.Is(err, child.ErrSilent):
	case json.Valid(partial):
		text = "it wrote an answer with no newline after it: end each answer with one"
	case !p.answered && c.AnswersAtExit(protocol.MaxLine):
		text = "its answer came only once its input had ended: answer each line as it comes, and flush stdout after it"
	default:
		kind, text = "hang", fmt.Sprintf("it stopped answering: it may be looping, not reading stdin or not flushing stdout; one that is only slow needs a --client-timeout above %v", p.options.Timeout)
	}
	c.Stop(false)
	<-p.written
	return kind, text + quoteStderr(c.Stderr())
}

// LastWords quotes the end of the running program's stderr.
func (p *Process) LastWords() string {
	if p.takeAll(); !p.isRunning() {
		return ""
	}
	return quoteStderr(p.child.Stderr())
}

// quoteStderr returns lines of a client's log, indented and with no control characters.
func quoteStderr(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\n  its stderr ends:")
	for _, line := range lines {
		fmt.Fprintf(&text, "\n    %.200s", strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, strings.ToValidUTF8(line, "?")))
	}
	return text.String()
}
