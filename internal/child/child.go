// Package child runs a program that answers each line on its standard input
// with one on its standard output, and sees to it that it does not outlive us.
package child

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// grace is how long a program has to exit by itself once its input has ended.
const grace = 500 * time.Millisecond

// pipeSize is room for a few usual answers, so that a program can write them without waiting for us.
const pipeSize = 512 << 10

// The ways in which a program fails to answer.
var (
	ErrExited  = errors.New("it exited")
	ErrSilent  = errors.New("it gave no answer")
	ErrTooLong = errors.New("its answer has no end")
)

// Process is a running program. One goroutine may Send while another does all else.
type Process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr stderrLog
	// chunks carries the program's output, and closes at its end; spare takes the buffers back.
	chunks, spare chan []byte
	// exited closes once the program has been waited for; closing, when we are done with it.
	exited, closing chan struct{}
	killAll         func()
	// unread holds output that has come and is not yet part of a line; taken is the length of the last line.
	unread []byte
	taken  int
	// written is closed once the last request has been written, or could not be.
	written chan struct{}
}

// Start runs a program, with no shell.
func Start(argv []string) (*Process, error) {
	p := &Process{
		cmd:    exec.Command(argv[0], argv[1:]...),
		chunks: make(chan []byte, 1), spare: make(chan []byte, 2),
		exited: make(chan struct{}), closing: make(chan struct{}),
	}
	// Our own pipe, since Wait would close the library's before all was read.
	stdout, into, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer into.Close()
	widen(stdout)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = into, &p.stderr, grace
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.launch()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	go p.read(stdout)
	return p, nil
}

// StartUnheard runs a program that is asked nothing. Its output, which may hold an account's name, is thrown away.
func StartUnheard(argv []string) (p *Process, err error) {
	p = &Process{cmd: exec.Command(argv[0], argv[1:]...), exited: make(chan struct{}), closing: make(chan struct{})}
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return p, p.launch()
}

// Exited returns how the program ended, or "" while it runs.
func (p *Process) Exited() string {
	select {
	case <-p.exited:
		return fmt.Sprint(p.cmd.ProcessState)
	default:
		return ""
	}
}

// Interrupt asks the program to end, as Ctrl-C would, where the system has a way to.
func (p *Process) Interrupt() {
	_ = p.cmd.Process.Signal(os.Interrupt) // Stop ends it anyway
}

func (p *Process) read(stdout io.ReadCloser) {
	defer close(p.chunks)
	defer func() { _ = stdout.Close() }() // it is only read
	for {
		var buffer []byte
		select {
		case buffer = <-p.spare:
		default:
			buffer = make([]byte, 128<<10)
		}
		n, err := stdout.Read(buffer[:cap(buffer)])
		select {
		case p.chunks <- buffer[:n]:
		case <-p.closing:
			return
		}
		if err != nil {
			return
		}
	}
}

// Send writes a request in the background, after those before it, so that its answer can be read
// meanwhile and no pipe fills. The result is closed once the program has taken all of it
// that a pipe does not hold, or has been stopped. Until then request must not change.
func (p *Process) Send(request []byte) <-chan struct{} {
	before, written := p.written, make(chan struct{})
	p.written = written
	go func() {
		defer close(written)
		if before != nil {
			<-before
		}
		_, _ = p.stdin.Write(request) // a program that does not read fails to answer
	}()
	return written
}

// Await returns the next answer, which is valid until the next call.
func (p *Process) Await(patience time.Duration, limit int) ([]byte, error) {
	deadline := time.NewTimer(patience)
	defer deadline.Stop()
	return p.line(deadline.C, limit)
}

// TakeLine returns the last answer for the caller to keep, in exchange for a buffer that it has no more use for.
func (p *Process) TakeLine(spare []byte) []byte {
	line := trimLine(p.unread[:p.taken])
	spare = append(spare[:0], bytes.TrimLeft(p.unread[p.taken:], " \t\r\n")...)
	p.unread, p.taken = spare, 0
	return line
}

func trimLine(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// line returns the next line that is not blank.
func (p *Process) line(deadline <-chan time.Time, limit int) ([]byte, error) {
	exited := p.exited
	for searched := 0; ; {
		if p.taken > 0 {
			p.unread, p.taken = p.unread[:copy(p.unread, bytes.TrimLeft(p.unread[p.taken:], " \t\r\n"))], 0
		}
		if end := bytes.IndexByte(p.unread[searched:], '\n'); end >= 0 {
			p.taken, searched = searched+end+1, 0
			if line := trimLine(p.unread[:p.taken]); len(line) > 0 {
				return line, nil
			}
			continue
		}
		searched = len(p.unread)
		if searched > limit {
			return nil, ErrTooLong
		}
		select {
		case chunk, open := <-p.chunks:
			if !open {
				return nil, ErrExited
			}
			p.unread = append(p.unread, chunk...)
			select {
			case p.spare <- chunk:
			default:
			}
		case <-exited:
			// Its own children may hold the pipe open.
			p.killAll()
			exited = nil
		case <-deadline:
			return nil, ErrSilent
		}
	}
}

// Partial returns the output that has come since the last whole line.
func (p *Process) Partial() []byte { return p.unread[p.taken:] }

// AnswersAtExit ends the program's input, and reports whether an answer then comes.
func (p *Process) AnswersAtExit(limit int) bool {
	_ = p.stdin.Close() // it may have gone already
	_, err := p.line(time.After(grace), limit)
	return err == nil
}

// Stop ends the program and all that it started: at once, or if patient after
// it has had the chance to exit. It returns how the program ended.
func (p *Process) Stop(patient bool) string {
	_ = p.stdin.Close() // it may have gone already
	if patient {
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
	}
	p.killAll()
	<-p.exited
	if !p.IsStopped() {
		close(p.closing)
	}
	return fmt.Sprint(p.cmd.ProcessState)
}

// IsStopped reports whether Stop has ended the program.
func (p *Process) IsStopped() bool {
	select {
	case <-p.closing:
		return true
	default:
		return false
	}
}
