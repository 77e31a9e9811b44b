package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/botstest"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

// outside stands for all that the command bots can reach. While it does, the command has no way to a socket or to a name server.
type outside struct {
	server botstest.Server
	// played holds the servers that bots were started for, and lookedUp the names that were asked for.
	played   []netip.AddrPort
	lookedUp []string
}

func simulateOutside(t *testing.T) *outside {
	o, realPlay, realLookUp := &outside{}, playBots, lookUpHost
	t.Chdir(t.TempDir())
	t.Cleanup(func() { playBots, lookUpHost = realPlay, realLookUp })
	playBots = func(_ context.Context, config bots.Config) (*bots.Result, error) {
		o.played = append(o.played, config.Server)
		return o.server.Play(config)
	}
	lookUpHost = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		o.lookedUp = append(o.lookedUp, host)
		if host != "mine.example" {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.MustParseAddr("192.0.2.7")}, nil
	}
	return o
}

func (o *outside) bots(args ...string) (status int, stdout, stderr string) {
	return acreplay(append([]string{"bots", "--server", botstest.Address.String()}, args...)...)
}

func TestBotsRefuseAServerElsewhereBeforeAnySocketOrLookUp(t *testing.T) {
	o := simulateOutside(t)
	for _, host := range []string{"192.0.2.1", "0.0.0.0", "[2001:db8::1]", "[::ffff:192.0.2.1]", "mine.example", "localhost.example", "127.0.0.1.example", "127.1"} {
		status, stdout, stderr := acreplay("bots", "--server", host+":9000")
		assert.Equal(t, exitCannotRun, status, host)
		assert.Empty(t, stdout)
		assert.Regexp(t, "is not on loopback.*--own-server", stderr)
	}
	assert.Empty(t, o.played)
	assert.Empty(t, o.lookedUp)
}

func TestBotsPlayLoopbackOrTheUsersOwnServer(t *testing.T) {
	for _, c := range []struct {
		args, want string
		lookedUp   []string
	}{
		{"127.0.0.2:9000", "127.0.0.2:9000", nil},
		{"[::1]:9000", "[::1]:9000", nil},
		{"LocalHost:9002", "127.0.0.1:9002", nil},
		{"192.0.2.1:9000 --own-server", "192.0.2.1:9000", nil},
		{"mine.example:9000 --own-server", "192.0.2.7:9000", []string{"mine.example"}},
	} {
		t.Run(c.args, func(t *testing.T) {
			o := simulateOutside(t)
			status, _, stderr := acreplay(strings.Fields("bots --groups 1 --server " + c.args)...)
			assert.Equal(t, []netip.AddrPort{netip.MustParseAddrPort(c.want)}, o.played)
			assert.Equal(t, c.lookedUp, o.lookedUp)
			assert.Equal(t, exitCannotRun, status)
			assert.Contains(t, stderr, c.want+": no server answers a login there")
		})
	}
}

func TestBotsRefuseBadFlagsBeforeTheyPlay(t *testing.T) {
	o := simulateOutside(t)
	for args, want := range map[string]string{
		"--groups 0":               "--groups is 0: want 1 to 64",
		"--groups -1":              "--groups is -1: want 1 to 64",
		"--groups 65":              "--groups is 65: want 1 to 64",
		"--episodes 0":             "--episodes is 0: want at least 1",
		"--time 0":                 "--time is 0",
		"--quiet 4s":               "--quiet is 4s: want a time of up to 3s",
		"--bug mergerace":          `did you mean "merge-race"?`,
		"--server 127.0.0.1":       "want a host and a port",
		"--server 127.0.0.1:65535": "want a host and a port",
		"--server 127.0.0.1:9000 --bug merge-race": "cannot go with --server",
		"--server other.example:9000 --own-server": "--server: no such host",
		"--kit absent.json":                        "absent.json",
		"absent.case":                              "absent.case",
		"absent.case --time 1s":                    "cases are each played once",
		".":                                        "no file in this directory ends in .case",
	} {
		status, _, stderr := acreplay(strings.Fields("bots " + args)...)
		assert.Equal(t, exitCannotRun, status, args)
		assert.Contains(t, stderr, want, args)
	}
	assert.Empty(t, o.played)
}

func TestBotsPlayWithOneGroupAndWithTheMost(t *testing.T) {
	for _, groups := range []int{1, 64} {
		summary := frozenJSON[struct{ Groups, Episodes int }](t, exitOK, "bots", "--groups", fmt.Sprint(groups), "--episodes", fmt.Sprint(groups), "--out", t.TempDir())
		assert.Equal(t, groups, summary.Groups)
		assert.Equal(t, groups, summary.Episodes)
	}
}

func TestBotsSayWhatToChangeOnAServerThatRefusesThem(t *testing.T) {
	const noSuchAccount, serverFull, nameBanned = 0x0A, 0x15, 4
	atLogin := func(code uint32) func(*botstest.Server) {
		return func(s *botstest.Server) { s.Refusal = wire.New(&wire.CharacterError{Error: code}) }
	}
	// answering has the server do nothing but give some answers, to each request whose name and text start so.
	answering := func(start string, answers ...*wire.Message) func(*botstest.Server) {
		return func(s *botstest.Server) {
			s.Intercept = func(request *wire.Message) ([]*wire.Message, bool) {
				assert.False(t, request.Is(wire.Request), "the bots must play nothing, but send %v", request)
				if strings.HasPrefix(request.Name()+" "+request.Text(), start) {
					return answers, true
				}
				return nil, false
			}
		}
	}
	for _, c := range []struct {
		name   string
		refuse func(*botstest.Server)
		want   string
	}{
		{"the account", atLogin(noSuchAccount), "set Server.Accounts.AllowAutoAccountCreation to true"},
		{"one more session", atLogin(serverFull), "raise Server.Network.MaximumAllowedSessions"},
		{"the character", answering("CharacterCreate", wire.New(&wire.CharacterCreateResponse{Result: nameBanned})), "refuses to make a character, with code 4; it must allow"},
		{"the character, silently", answering("CharacterCreate"), "its data files must have the first template"},
		{"the world", answering("CharacterEnterWorldRequest", wire.New(&wire.CharacterError{Error: 0x0B})), "@world open"},
		{"@ci", answering("Talk @ci"), "ignores @ci, so the bots are no admins and play nothing; on ACE, set Server.Accounts.DefaultAccessLevel to 4"},
		{"@ci, with an answer", answering("Talk @ci", wire.New(&wire.ServerMessage{Text: "Unknown command: ci"})), "DefaultAccessLevel"},
		{"@teleloc", answering("Talk @teleloc"), "ignores @teleloc; on ACE, set Server.Accounts.DefaultAccessLevel to 4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := simulateOutside(t)
			c.refuse(&o.server)
			logins := overhearLogins(&o.server)
			status, stdout, stderr := o.bots("--groups", "3", "--episodes", "1", "--junit", "bots.xml")
			assert.Equal(t, exitCannotRun, status)
			assert.Empty(t, stdout)
			assert.Contains(t, stderr, c.want)
			assert.Len(t, logins, 2, "only the first group tries")
			junit, err := os.ReadFile("bots.xml")
			require.NoError(t, err)
			assert.Contains(t, string(junit), `errors="1"`)
		})
	}
}

// overhearLogins returns a map that fills with the password of each account.
func overhearLogins(server *botstest.Server) map[string]string {
	passwords := map[string]string{}
	server.Network.Overhear = func(_, _ netip.AddrPort, datagram []byte) bool {
		var packet transport.Packet
		if packet.Parse(datagram) == nil && packet.Flags&transport.FlagLoginRequest != 0 {
			header := packet.Header(transport.FlagLoginRequest)
			login, _ := wire.DecodeLogin(header)
			const length = 26 // it ends the request
			passwords[login.Account] = string(header[len(header)-length:])
		}
		return false
	}
	return passwords
}

func TestBotsPasswordsAreRandomAndReachNoOutput(t *testing.T) {
	o := simulateOutside(t)
	o.server.Bugs = []string{"sale-overpaid"}
	passwords := overhearLogins(&o.server)
	status, stdout, stderr := o.bots("--groups", "2", "--episodes", "8", "--junit", "bots.xml", "--write-known", "known.txt")
	require.Equal(t, exitViolation, status, stderr)
	assert.Regexp(t, `found price-paid/.*, in findings.*\.case`, stderr)
	assert.Contains(t, stdout, "reproduce: acreplay bots --server 127.0.0.1:9000 ")

	outputs, recordings := []string{stdout, stderr}, 0
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		outputs = append(outputs, string(content))
		if filepath.Ext(path) == ".acr" {
			outputs = append(outputs, messageBytesOf(t, path))
			recordings++
		}
		return err
	}))
	require.Equal(t, 2, recordings)
	require.GreaterOrEqual(t, len(passwords), 4)
	var seen []string
	for _, password := range passwords {
		require.Regexp(t, "^[a-z2-7]+$", password)
		assert.NotContains(t, seen, password)
		seen = append(seen, password)
		assert.False(t, slices.ContainsFunc(outputs, func(text string) bool { return strings.Contains(text, password) }))
	}
}

// messageBytesOf returns the bytes of all messages of a recording, which is compressed.
func messageBytesOf(t *testing.T, path string) string {
	log, err := replay.Open(path, replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	records, _, err := log.Records()
	require.NoError(t, err)
	var all []byte
	for _, r := range records {
		if r.Message != nil {
			all = append(all, r.Message.Bytes()...)
		}
	}
	require.NotEmpty(t, all)
	return string(all)
}

func TestCasesAfterTheServersDeathDoNotPass(t *testing.T) {
	o := simulateOutside(t)
	o.server.Intercept = func(request *wire.Message) ([]*wire.Message, bool) {
		if _, isSale := request.Body.(*wire.Sell); isSale {
			o.server.Die()
		}
		return nil, false
	}
	require.NoError(t, os.WriteFile("1.case", []byte("acreplay-case 1\na sell a.ring\n"), 0o666))
	require.NoError(t, os.WriteFile("2.case", []byte("acreplay-case 1\na drop a.ring\n"), 0o666))
	status, stdout, stderr := o.bots("--groups", "1", ".")
	assert.Equal(t, exitViolation, status)
	assert.Contains(t, stdout, "error server-alive")
	assert.Contains(t, stderr, "2.case: it was not played to its census")
}

func TestFrozenCaseAndKitOfBotsStillPlay(t *testing.T) {
	kit, err := script.ReadKit(frozen("../v4/kit.json"))
	require.NoError(t, err)
	assert.Equal(t, script.Kit{
		"darts": 691, "scarabs": 316, "arrows": 300, "attuned": 28899, "coins": 273, "ring": 350, "sword": 297, "pack": 136, "chest": 143, "corpse": 21, "vendor": 405,
	}, kit)

	type summary struct {
		Requests int
		Findings []struct{ Rule, Message string }
	}
	args := []string{"bots", frozen("../v4/bots.case"), "--kit", frozen("../v4/kit.json"), "--out", t.TempDir()}
	passed := frozenJSON[summary](t, exitOK, args...)
	assert.Equal(t, 24, passed.Requests)
	failed := frozenJSON[summary](t, exitViolation, append(args, "--bug", "merge-race")...)
	require.Len(t, failed.Findings, 1)
	assert.Equal(t, "census-total", failed.Findings[0].Rule)
	assert.Contains(t, failed.Findings[0].Message, "96 of scarabs (class 316), where there should be 91", "the 5 on the ground count twice")
}
