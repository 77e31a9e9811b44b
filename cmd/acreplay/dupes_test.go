package main

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// playerLog writes the log of player p or q: a login at a time, and then lines such as "2.5 in DeleteObject guid=x".
// It ends at 60 s, unless the last line logs off.
func playerLog(t *testing.T, player, header string, lines ...string) string {
	text := fmt.Sprintf(`{"acreplay": 1, %s "names": {"player": %q, "p": "0x50000001", "q": "0x50000002", "x": "0x80000010", "y": "0x80000011", "k": "0x80000014"}}`,
		header, map[string]string{"p": "0x50000001", "q": "0x50000002"}[player])
	if !strings.HasSuffix(strings.Join(lines, ""), "LogOff") {
		lines = append(lines, "60 in UpdateHealth guid=player")
	}
	for _, line := range slices.Concat(login("0"), lines) {
		parts := strings.SplitN(line, " ", 3)
		text += fmt.Sprintf("\n{\"t\": %s, %q: %q}", parts[0], parts[1], parts[2])
	}
	path := filepath.Join(t.TempDir(), player+".jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text+"\n"), 0o600))
	return path
}

func login(at string) []string {
	return []string{at + " in PlayerDescription", at + " in PlayerCreate guid=player", at + " in CreateObject guid=player name=Secretname behavior=Player"}
}

func has(at, item, more string) string {
	return fmt.Sprintf("%s in CreateObject guid=%s name=Arrow class=300 container=player max_stack=250 %s", at, item, more)
}

func causesOf(v serverVerdict) (causes []string) {
	for _, f := range v.Findings {
		causes = append(causes, f.Rule+"/"+f.Cause[strings.LastIndex(f.Cause, "/")+1:])
	}
	return causes
}

func TestTheRulesAcrossPlayers(t *testing.T) {
	type lines = []string
	x, gives := has("0", "x", "stack=5"), "10 in PutObjInContainer item=x container=q"
	givesPart := lines{x, "10 out GiveObjectRequest item=x target=q amount=2", "10.1 in SetStackSize item=x stack=3"}
	merges := lines{x, has("0", "y", ""), "5 out StackableMerge item=x target=y amount=5", "5.1 in InventoryRemoveObject item=x", "5.1 in SetStackSize item=y stack=6"}
	trades := lines{"8 in RegisterTrade partner=q", "10 in WeenieError error=0x529"}
	for name, c := range map[string]struct {
		p, q      lines
		pHeader   string
		want      lines
		undecided bool
	}{
		"WLD-3 an overlap within the slack": {p: lines{x, "12 in InventoryRemoveObject item=x"}, q: lines{has("10", "x", "")}},
		"WLD-3 one beyond it":               {p: lines{x, "12.1 in InventoryRemoveObject item=x"}, q: lines{has("10", "x", "")}, want: lines{"held-by-two/dupe"}},
		"WLD-3 two classes":                 {p: lines{x}, q: lines{"10 in CreateObject guid=x class=44 container=q"}, want: lines{"held-by-two/collision"}},
		"WLD-2 a gap may hide the loss":     {p: lines{x}, q: lines{has("10", "x", "")}, pHeader: `"gaps": [{"kind": "packets", "t": 5}],`},
		"WLD-2 a new message restarts it": {
			p: lines{x, "6 in UseDone", "20 in PutObjInContainer item=x container=p"}, q: lines{has("10", "x", "")},
			pHeader: `"gaps": [{"kind": "packets", "t": 5}],`, want: lines{"held-by-two/dupe"},
		},
		"WLD-7 an offline character holds nothing": {p: lines{x, "5 in CharacterLogOff"}, q: lines{has("10", "x", "")}},
		"WLD-7 knowing is not holding":             {p: lines{x}, q: lines{"10 in CreateObject guid=x class=300 container=p"}},
		"WLD-7 a static guid":                      {p: lines{has("0", "0x70000001", "")}, q: lines{has("0", "0x70000001", "")}},

		"WLD-4 held after a merge": {p: merges, q: lines{has("20", "x", "")}, want: lines{"used-up-for-all/held"}},
		"WLD-4 merged by both": {p: merges, want: lines{"used-up-for-all/twice"}, q: lines{
			has("0", "k", ""), "1 in CreateObject guid=x class=300 stack=5", "5 out StackableMerge item=x target=k amount=5", "5.2 in DeleteObject guid=x", "5.2 in SetStackSize item=k stack=6",
		}},
		"WLD-7 a new instance": {p: merges, q: lines{has("20", "x", "instance=1")}},
		"WLD-7 a restart may lie between": {
			p: append(slices.Clone(merges), "6 in CharacterLogOff"), q: slices.Concat(lines{"7 in CharacterLogOff"}, login("50"), lines{has("50", "x", "")}), undecided: true,
		},

		"WLD-5 a gift arrives":        {p: lines{x, gives}, q: lines{has("12.9", "x", "stack=5")}},
		"WLD-5 too late":              {p: lines{x, gives}, q: lines{has("13.1", "x", "stack=5")}, want: lines{"transfer-arrives/lost"}},
		"WLD-5 described afterwards":  {p: lines{x, gives}, q: lines{"10 in PutObjInContainer item=x container=q", has("10.1", "x", "stack=5")}},
		"WLD-5 onto a stack":          {p: lines{x, gives}, q: lines{has("0", "y", ""), "10 in SetStackSize item=y stack=6"}},
		"WLD-5 grown":                 {p: lines{x, gives}, q: lines{has("10", "x", "stack=6")}, want: lines{"transfer-arrives/grown"}},
		"WLD-5 a part":                {p: givesPart, q: lines{has("10", "y", "stack=2")}},
		"WLD-5 a part shrinks":        {p: givesPart, q: lines{has("10", "y", "stack=1")}, want: lines{"transfer-arrives/shrunk"}},
		"WLD-5 a part that is undone": {p: append(slices.Clone(givesPart), "10.1 in InventoryServerSaveFailed item=x", "10.1 in SetStackSize item=x stack=5 stamp=1")},
		"WLD-5 the giver keeps too much": {
			p: lines{x, givesPart[1], "10.1 in SetStackSize item=x stack=4"}, q: lines{has("10", "y", "stack=2")}, want: lines{"transfer-arrives/stack"},
		},
		"WLD-5 one gain answers one gift": {
			p: lines{x, has("0", "y", "stack=5"), gives, "10 in PutObjInContainer item=y container=q"}, q: lines{has("10", "y", "stack=5")}, want: lines{"transfer-arrives/lost"},
		},
		"WLD-5 a pack comes empty": {
			p: lines{"0 in CreateObject guid=k class=136 container=p", "0 in CreateObject guid=x class=300 container=k", "10 in PutObjInContainer item=k container=q"},
			q: lines{"10 in CreateObject guid=k class=136 container=q"}, want: lines{"transfer-arrives/lost"},
		},
		"WLD-5 the receiver's log ends": {p: lines{x, gives}, q: lines{"11 in CharacterLogOff"}, undecided: true},
		"WLD-5 one side completes":      {p: trades, want: lines{"transfer-arrives/completion"}},
		"WLD-6 a gift to no player":     {p: lines{x, "10 in PutObjInContainer item=x container=k"}},
	} {
		t.Run(name, func(t *testing.T) {
			v, _ := serverVerdictOn(t, "dupes", "--same-clock", playerLog(t, "p", c.pHeader, c.p...), playerLog(t, "q", "", c.q...))
			assert.Equal(t, c.want, causesOf(v))
			assert.Equal(t, c.undecided, v.Undecided > 0)
		})
	}
}

func asPcap(t *testing.T, log string) string {
	status, _, stderr := acreplay("convert", log, log+".pcap")
	require.Equal(t, exitOK, status, stderr)
	return log + ".pcap"
}

func TestLogsAreAlignedByTheServersClockInEveryFormat(t *testing.T) { // WLD-1
	// The second log begins 30 s after the first, so its 10 s is the first's 40 s.
	for lostAt, want := range map[string][]string{"44": nil, "46": {"held-by-two/dupe"}} {
		p := playerLog(t, "p", `"server_clock": [{"t": 0, "server": 5000}],`, has("0", "x", ""), lostAt+" in InventoryRemoveObject item=x")
		q := playerLog(t, "q", `"server_clock": [{"t": 0, "server": 5030}],`, has("10", "x", ""))
		status, _, stderr := acreplay("convert", asPcap(t, q), q+".acr")
		require.Equal(t, exitOK, status, stderr)
		for _, logs := range [][2]string{{p, q}, {asPcap(t, p), q + ".acr"}} {
			v, _ := serverVerdictOn(t, "dupes", logs[0], logs[1])
			assert.Equal(t, want, causesOf(v), logs)
		}
	}
}

func TestTheFrozenServerClockIsRead(t *testing.T) {
	for _, name := range []string{"server-clock.jsonl", "server-clock.acr"} {
		v, _ := serverVerdictOn(t, "dupes", frozenV2(name), "scenario:ace-3570-other")
		assert.Equal(t, []string{"held-by-two/dupe"}, causesOf(v), name)
	}
}

func TestLogsWithNoCommonClockAreNotCalledOK(t *testing.T) { // WLD-1
	status, stdout, _ := acreplay("dupes", playerLog(t, "p", "", has("0", "x", "")), playerLog(t, "q", "", has("10", "x", "")))
	assert.Equal(t, exitCannotRun, status)
	assert.Contains(t, stdout, "add --same-clock")
	assert.Contains(t, stdout, "held-by-two 1")
	assert.NotContains(t, stdout, "ok")
}

// atTheServer joins written captures into one, each client on a port of its own.
func atTheServer(t *testing.T, captures ...string) string {
	type packet struct {
		gopacket.CaptureInfo
		data []byte
	}
	var packets []packet
	for number, path := range captures {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		in, err := pcapgo.NewReader(bytes.NewReader(data))
		require.NoError(t, err)
		for frame, info, err := in.ReadPacketData(); err == nil; frame, info, err = in.ReadPacketData() {
			const udpPorts, clientPort = 34, 12345
			for _, port := range [][]byte{frame[udpPorts:], frame[udpPorts+2:]} {
				if binary.BigEndian.Uint16(port) == clientPort {
					binary.BigEndian.PutUint16(port, clientPort+uint16(number))
				}
			}
			packets = append(packets, packet{info, frame})
		}
	}
	slices.SortStableFunc(packets, func(a, b packet) int { return a.Timestamp.Compare(b.Timestamp) })
	var joined bytes.Buffer
	out := pcapgo.NewWriter(&joined)
	require.NoError(t, out.WriteFileHeader(65535, layers.LinkTypeEthernet))
	for _, p := range packets {
		require.NoError(t, out.WritePacket(p.CaptureInfo, p.data))
	}
	path := filepath.Join(t.TempDir(), "server.pcap")
	require.NoError(t, os.WriteFile(path, joined.Bytes(), 0o600))
	return path
}

func TestACaptureAtTheServerSpansALogoutAndSavesBothSides(t *testing.T) { // WLD-2
	p := playerLog(t, "p", "", slices.Concat([]string{has("0", "x", ""), "5 in CharacterLogOff"}, login("50"), []string{has("50", "x", "")})...)
	q := playerLog(t, "q", "", has("10", "x", ""), "30 in InventoryRemoveObject item=x")
	apart, _ := serverVerdictOn(t, "dupes", "--same-clock", p, q)
	assert.Empty(t, apart.Findings)

	dir := t.TempDir()
	status, stdout, stderr := acreplay("dupes", atTheServer(t, asPcap(t, p), asPcap(t, q)), "--out", dir)
	require.Equal(t, exitViolation, status, stderr)
	assert.Contains(t, stdout, `0x80000010 "Arrow" is duplicated: 0x50000001 "Secretname" and 0x50000002 "Secretname" both hold it for 20.00 s`)
	assert.Regexp(t, `CreateObject at 10.00 s, record 4 of .*server.pcap, client 2`, stdout)
	saved, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	require.Len(t, saved, 2)
	for _, path := range saved {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotContains(t, string(text), "Secretname")
		assert.NotContains(t, string(text), hex.EncodeToString([]byte("Secretname")))
	}
	again, _ := serverVerdictOn(t, "dupes", "--same-clock", dir)
	assert.Equal(t, []string{"held-by-two/dupe"}, causesOf(again))
}

func TestDupesRefusesWhatItCannotRead(t *testing.T) {
	assertCannotRun(t, "missing.pcap", "dupes", "scenario:bow", "missing.pcap")
	assertCannotRun(t, "reordered by a search", "dupes", playerLog(t, "p", `"order": "loss",`))
}
