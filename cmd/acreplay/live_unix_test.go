//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
)

// listener is a running serve or proxy.
type listener struct {
	*exec.Cmd
	address, port string
	stdout        strings.Builder
	stderr        *bufio.Scanner
	pipe          io.Closer
}

func listen(t *testing.T, args ...string) *listener {
	l := &listener{Cmd: command(t, append(args, "--port", "0")...)}
	l.Stdout = &l.stdout
	pipe, err := l.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, l.Start())
	l.stderr, l.pipe = bufio.NewScanner(pipe), pipe
	found := regexp.MustCompile(`listening on (127\.0\.0\.1:(\d+))`).FindStringSubmatch(l.await(t, "listening on"))
	require.NotNil(t, found)
	l.address, l.port = found[1], found[2]
	return l
}

func (l *listener) await(t *testing.T, text string) string {
	defer time.AfterFunc(30*time.Second, func() { _ = l.Process.Kill() }).Stop()
	for l.stderr.Scan() {
		if strings.Contains(l.stderr.Text(), text) {
			return l.stderr.Text()
		}
	}
	require.Fail(t, "it ended before it said: "+text)
	return ""
}

func (l *listener) status() int {
	_ = l.Wait() // the status tells
	return l.ProcessState.ExitCode()
}

func TestTheHoldThatRacesPrintsForcesTheRaceOverUDP(t *testing.T) {
	t.Parallel()
	_, printed, _ := spawn(t, "races", "scenario:ace-1755", "--out", t.TempDir())
	rule := regexp.MustCompile(`--hold "(.*)"`).FindStringSubmatch(printed)
	require.NotNil(t, rule, printed)

	recording := filepath.Join(t.TempDir(), "session.acr")
	server := listen(t, "serve", "scenario:ace-1755", "--speed", "50", "--once")
	proxy := listen(t, "proxy", "--server", server.address, "--hold", rule[1], "--record", recording, "--json")
	status, handled, stderr := spawn(t, "udp-client", "--port", proxy.port, "--trace")
	require.Equal(t, exitOK, status, stderr)
	assert.Regexp(t, `CreateObject guid=0x80000012 name="Sword" container.*\n.*DeleteObject guid=0x80000012`, handled)
	assert.Equal(t, exitOK, server.status())
	assert.Contains(t, server.stdout.String(), "ok: no rule was broken")

	require.NoError(t, proxy.Process.Signal(syscall.SIGTERM))
	assert.Equal(t, exitOK, proxy.status())
	var summary struct{ Held map[string]int }
	require.NoError(t, json.Unmarshal([]byte(proxy.stdout.String()), &summary))
	assert.Equal(t, map[string]int{rule[1]: 1}, summary.Held)
	_, replayed, _ := spawn(t, "replay", "--verbose", recording)
	assert.Contains(t, replayed, "Its format is acr.")
	assert.Contains(t, replayed, "Nothing is known to be lost")
	assert.Contains(t, replayed, "client-can-keep")
}

func TestServeWithNoLogHostsAWorld(t *testing.T) {
	t.Parallel()
	server := listen(t, "serve", "--once", "--speed", "50", "--json")
	status, handled, stderr := spawn(t, "udp-client", "--port", server.port, "--trace")
	require.Equal(t, exitOK, status, stderr)
	assert.Contains(t, handled, `name="Merchant"`)
	assert.Equal(t, exitOK, server.status())
	var summary struct{ Clients, Served, Servable int }
	require.NoError(t, json.Unmarshal([]byte(server.stdout.String()), &summary))
	assert.Equal(t, 1, summary.Clients)
	assert.Positive(t, summary.Served)
	assert.Equal(t, summary.Served, summary.Servable)
}

func TestARecordingSurvivesAKill(t *testing.T) {
	t.Parallel()
	recording := filepath.Join(t.TempDir(), "session.acr")
	server := listen(t, "serve", "scenario:bow", "--speed", "50", "--record", recording)
	client := command(t, "udp-client", "--port", server.port)
	require.NoError(t, client.Start())
	server.await(t, "has been sent the whole log")
	require.NoError(t, server.Process.Kill())
	require.NoError(t, client.Process.Signal(os.Interrupt))
	require.NoError(t, client.Wait())
	server.status()

	status, shown, stderr := spawn(t, "show", recording)
	assert.Equal(t, exitOK, status, stderr)
	_, original, _ := spawn(t, "show", "scenario:bow")
	assert.Equal(t, strings.Count(original, " WieldObject "), strings.Count(shown, " WieldObject "))
}

func TestNoPrivateFieldOfAnyKindIsRecorded(t *testing.T) {
	t.Parallel()
	pcap, _ := markedLogs(t, everyKind(t))
	served, passed := filepath.Join(t.TempDir(), "served.jsonl"), filepath.Join(t.TempDir(), "passed.jsonl")
	server := listen(t, "serve", pcap, "--all-messages", "--speed", "50", "--once", "--record", served)
	proxy := listen(t, "proxy", "--server", server.address, "--record", passed)
	_, _, stderr := spawn(t, "udp-client", "--port", proxy.port)
	server.status()
	require.NoError(t, proxy.Process.Signal(syscall.SIGTERM))
	proxy.status()
	for _, path := range []string{served, passed} {
		recording, err := os.ReadFile(path)
		require.NoError(t, err, stderr)
		assert.Empty(t, markersIn(string(recording), privateMarkers), path)
		for _, kind := range []string{"HearSpeech", "FellowshipFullUpdate", "SendClientContractTracker"} {
			assert.Regexp(t, `"`+kind+` \w+[=.]`, string(recording), "it was sent whole")
		}
	}
}

func TestConformStartsAnUnmodifiedClient(t *testing.T) {
	t.Parallel()
	self := command(t).Path
	client := present.Command(self, "udp-client", "--bug", "handles-repeats", "--port") + " {port}"
	findings := findingsOf(t, exitViolation, "conform", "--udp", client, "twice", "login", "address")
	require.Len(t, findings, 1)
	assert.Equal(t, "handled-once/DDDInterrogation/twice", findings[0].Cause)

	status, stdout, stderr := spawn(t, "conform", "--udp", present.Command(self, "--password", "qzSecret7")+" {port}", "login")
	assert.Equal(t, exitViolation, status)
	assert.Contains(t, stdout, "the program ended (exit status 2) before it had logged in")
	assert.NotContains(t, stdout+stderr, "qzSecret7")
}

func TestConformTakesAFixedPort(t *testing.T) {
	t.Parallel()
	holder := listen(t, "serve")
	client := present.Command(command(t).Path, "udp-client", "--port", holder.port)
	status, _, stderr := spawn(t, "conform", "--udp", client, "--port", holder.port, "--jobs", "1", "idle")
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stderr, "choose other ports with --port")
	require.NoError(t, holder.Process.Signal(syscall.SIGTERM))
	holder.status()
	status, stdout, _ := spawn(t, "conform", "--udp", client, "--port", holder.port, "--jobs", "1", "fragment-size", "refused-login")
	assert.Equal(t, exitOK, status)
	assert.Contains(t, stdout, "ok: 2 passed")
}

func TestTheCommandForAFailedCheckHasItsTrapAndItsFlags(t *testing.T) {
	c := conformCommand{app: &app{}, trials: probe.Options{Port: 9000, Jobs: 1}}
	c.known.strict = true
	assert.Equal(t, "acreplay conform --udp CMD --port 9000 --jobs 1 --strict sequence lost-connect-request",
		c.udpCommand(conform.Check{Name: "sequence", Traps: []string{"lost-connect-request"}}))
}

func TestBadFlagsOfTheLiveCommands(t *testing.T) {
	for line, want := range map[string]string{
		"serve --loss 2":                             "--loss is 2: want a share from 0 to 1",
		"serve --speed 0":                            "--speed is 0",
		"serve --port 65535":                         "--port is 65535",
		"serve --listen everywhere":                  `--listen is "everywhere"`,
		"serve --port 0 --record session.txt":        "session.txt: the name tells no format",
		"serve --bug slow":                           `unknown bug "slow"`,
		"serve scenario:bow --bug merge-race":        "cannot go with a log",
		"proxy":                                      "--server is missing",
		"proxy --server 127.0.0.1":                   "want a host and a port",
		"proxy --server 127.0.0.1:9000 --hold Sound": `--hold "Sound": want`,
		"conform --udp ./client":                     "the command has no {port}",
		"conform --udp ./client --port 9000":         "add --port with that port, and --jobs 1",
		"conform --udp ./client{port} --port 65530":  "--port is 65530: want 1 to 65496, since 40 ports are needed",
		"conform --udp ./missing{port}":              "start the client",
		"udp-client --bug slow":                      `unknown bug "slow"`,
	} {
		status, _, stderr := acreplay(strings.Fields(line)...)
		assert.Equal(t, exitCannotRun, status, line)
		assert.Contains(t, stderr, want, line)
	}
}

func TestServingNobodyOrHalfALogIsNoPass(t *testing.T) { // VRD-11
	t.Parallel()
	verdict := filepath.Join(t.TempDir(), "serve.xml")
	server := listen(t, "serve", "--junit", verdict)
	for range 2 { // as timeout does
		require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	}
	assert.Equal(t, exitCannotRun, server.status())
	assert.Contains(t, server.stdout.String(), "No client logged in")
	written, err := os.ReadFile(verdict)
	require.NoError(t, err)
	assert.Contains(t, string(written), `<error message="no client logged in`)

	server = listen(t, "serve", "scenario:ace-1755", "--once")
	client := command(t, "udp-client", "--port", server.port)
	require.NoError(t, client.Start())
	server.await(t, "enters the world")
	require.NoError(t, client.Process.Signal(os.Interrupt))
	require.NoError(t, client.Wait())
	server.await(t, "no client had the whole log")
	assert.Equal(t, exitCannotRun, server.status())
	assert.Contains(t, server.stdout.String(), "unfinished: no verdict")
}

func TestAProxyOutlivesTheReaderOfItsOutput(t *testing.T) {
	t.Parallel()
	recording := filepath.Join(t.TempDir(), "session.acr")
	server := listen(t, "serve", "scenario:bow", "--speed", "50", "--once")
	proxy := listen(t, "proxy", "--server", server.address, "--record", recording)
	require.NoError(t, proxy.pipe.Close())
	status, _, stderr := spawn(t, "udp-client", "--port", proxy.port)
	require.Equal(t, exitOK, status, stderr)
	assert.Equal(t, exitOK, server.status())
	require.NoError(t, proxy.Process.Signal(syscall.SIGTERM))
	assert.Equal(t, exitOK, proxy.status())
	_, shown, _ := spawn(t, "show", recording)
	assert.Contains(t, shown, " WieldObject ")
}
