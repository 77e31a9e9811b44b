package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/replay/process"
	"github.com/acreplay/acreplay/sim"
)

// faultyFlag makes the test binary a client with the fault that follows it.
const faultyFlag = "-faulty-client"

func init() {
	if len(os.Args) > 2 && os.Args[1] == faultyFlag {
		serveFaulty(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
}

// faulty returns the --client of a core with a fault in its adapter.
func faulty(t *testing.T, words ...string) string {
	self, err := os.Executable()
	require.NoError(t, err)
	return present.Command(append([]string{self, faultyFlag}, words...)...)
}

// wieldEvent matches the step of a WieldObject event.
var wieldEvent = regexp.MustCompile(`"in":"b0f70000.{16}23000000`)

// adapter stands between the pipes and the core, and makes one mistake.
type adapter struct {
	fault  string
	in     *bufio.Reader
	out    *bufio.Writer
	unread []byte
	// runs counts the run requests, and resets the reset steps.
	runs, resets int
}

// serveFaulty notes its process id in the file that args may name.
func serveFaulty(fault string, args []string) {
	fmt.Fprintln(os.Stderr, "last words")
	if len(args) > 0 {
		notePID(args[0], os.Getpid())
		if fault != "grandchild" {
			grandchild := exec.Command(os.Args[0], faultyFlag, "grandchild")
			if grandchild.Start() == nil {
				notePID(args[0], grandchild.Process.Pid)
			}
		}
	}
	if fault == "grandchild" {
		time.Sleep(time.Minute)
		return
	}
	a := &adapter{fault: fault, in: bufio.NewReader(os.Stdin), out: bufio.NewWriterSize(os.Stdout, 1<<20)}
	core, _ := sim.New(sim.Config{})
	_ = process.Serve(core, !strings.HasPrefix(fault, "wrong-"), a, a)
	_ = a.out.Flush()
}

func notePID(path string, pid int) {
	if f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = fmt.Fprintln(f, pid)
		_ = f.Close()
	}
}

func (a *adapter) Read(b []byte) (int, error) {
	if len(a.unread) == 0 {
		line, err := a.in.ReadString('\n')
		if err != nil {
			return 0, err
		}
		switch waiting := a.in.Buffered(); {
		case a.fault == "over-reads":
			_, _ = a.in.Discard(waiting)
		case a.fault == "lockstep" && waiting > 0:
			os.Exit(4)
		}
		a.unread = []byte(a.request(line))
	}
	n := copy(b, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

func (a *adapter) request(line string) string {
	if strings.Contains(line, `"op":"run"`) {
		a.runs++
	}
	a.resets += strings.Count(line, `"reset"`)
	switch wields := wieldEvent.MatchString(line); {
	case a.fault == "crash" && wields:
		os.Exit(3)
	case a.fault == "wrong-count" && strings.Contains(line, `"97010000`):
		runtime.KeepAlive(make([]byte, math.MaxInt32)) // as for a misread count
	case a.fault == "hang" && wields:
		time.Sleep(time.Minute)
	case a.fault == "error" && wields, a.fault == "strict" && strings.Contains(line, "later_version"):
		return `{"op":"boom"}` + "\n"
	case a.fault == "keeps-objects" && a.resets > 1:
		return strings.ReplaceAll(line, `"reset"`, `"ignored"`)
	case a.fault == "keeps-events" && a.resets > 1:
		// As if it had kept its event number, and took every event for a repeat.
		return strings.ReplaceAll(line, `"in":"b0f7`, `"ignored":"b0f7`)
	case a.fault == "wrong-idles":
		return strings.ReplaceAll(line, `"frames":700`, `"frames":1`)
	case a.fault == "wrong-saves" && strings.Contains(line, `"op":"restore"`):
		return `{"op":"run"}` + "\n"
	}
	return line
}

func (a *adapter) Write(answer []byte) (int, error) {
	_, _ = a.out.Write(a.answer(answer))
	if a.fault != "no-flush" {
		_ = a.out.Flush()
	}
	switch a.fault {
	case "never-reads":
		time.Sleep(time.Minute)
	case "hasty":
		// The first answer is right if the request has no state step.
		_, _ = io.WriteString(os.Stdout, `{"states":[]}`+"\n")
		time.Sleep(time.Minute)
	}
	return len(answer), nil
}

func (a *adapter) answer(line []byte) []byte {
	replace := func(from, to string) []byte { return bytes.ReplaceAll(line, []byte(from), []byte(to)) }
	switch {
	case a.fault == "misnames":
		return bytes.ReplaceAll(replace(`"reports":[`, `"reports":["colour",`), []byte(`"stack":`), []byte(`"stack_size":`))
	case a.fault == "wrong-text":
		return bytes.ReplaceAll(replace(`"dumps":true`, `"dumps":true,"runs":false`), []byte("é"), []byte("?"))
	case a.runs == 0:
	case a.fault == "stray":
		return append([]byte("loading the world\n"), line...)
	case a.fault == "no-newline":
		return bytes.TrimSpace(line)
	case a.fault == "bad-json":
		return replace(`"objects":`, `objects:`)
	case a.fault == "huge":
		for {
			_, _ = a.out.Write(bytes.Repeat([]byte("["), 1<<20))
		}
	case a.fault == "varies":
		return replace(`"stack":1,`, fmt.Sprintf(`"stack":%d,`, 2+a.runs+os.Getpid()))
	case a.fault == "floods":
		_, _ = os.Stderr.Write(bytes.Repeat([]byte("chatter\n"), 1<<15))
	case a.fault == "wrong-changes":
		return replace(`"gone":`, `"ignored":`)
	}
	return line
}

// command returns acreplay, which TestMain has put on the path, in a directory of its own.
func command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "acreplay", args...)
	cmd.Dir = t.TempDir()
	return cmd
}
