package main

import (
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
	"github.com/acreplay/acreplay/sim/wire/schema/generate"
)

// markNumber stands in each private number. Its bytes spell "qzNR".
const markNumber = 0x524E7A71

var privateMarkers = slices.Concat(neverWritten, freeTexts, []string{"qzNR", strconv.Itoa(markNumber)})

// unsentOptions has the private fields that no sender is known to fill, and that are therefore never generated.
const unsentOptions = `SetCharacterOptions flags=0x380 time_format=` + markText + ` tables.flags=8 tables.strings.1=` + markText +
	` windows.count=1 windows.options.0.key=0x1000008D windows.options.0.title.source=1 windows.options.0.title.text=` + markText

// plant puts a marker in every private field, a player's name in every public text, and a player's guid in every guid.
// It returns the fields that it has filled.
func plant(kind *wire.Kind, fields *schema.Value) (filled []*schema.Field) {
	guid := uint64(friendGUID)
	for _, v := range fields.Leaves() {
		switch f := v.Field; {
		case f.IsPrivate && f.Type.IsNumber():
			v.Number = markNumber
		case f.IsPrivate && kind.Is(wire.Account):
			v.Text = markAccount
		case f.IsPrivate:
			v.Text = markChat
		case f.Type == schema.Text:
			v.Text = markFriend + "'s Key"
		case wire.IsGUID(f):
			v.Number = guid
			guid++ // no table may have a key twice
		default:
			continue
		}
		filled = append(filled, v.Field)
	}
	return filled
}

// everyKind adds messages of every kind, in as many shapes as it takes to fill each such field once.
// It leaves out those that would begin or end a session, which are in the log already or hold no more than a guid.
func everyKind(t *testing.T) func(*marked) {
	return func(s *marked) {
		generator := generate.New(1)
		for _, kind := range wire.Kinds() {
			if kind.IsEnvelope() || kind.Is(wire.Ends) || kind.Name == "PlayerCreate" {
				continue
			}
			unfilled := fieldsToFill(kind)
			for try := 0; try == 0 || len(unfilled) > 0; try++ {
				require.Less(t, try, 5000, "%s has no marker in %v", kind.Name, slices.Collect(maps.Values(unfilled)))
				fields, before := generator.Fields(kind, generate.Fullest+generate.Shape(min(try, 1))), len(unfilled)
				for _, f := range plant(kind, fields) {
					delete(unfilled, f)
				}
				if try == 0 || len(unfilled) < before {
					m, err := kind.Make(fields, heroGUID, 0)
					require.NoError(t, err, kind.Name)
					s.addNumbered(m)
				}
			}
		}
		m, err := new(wire.Speller).Parse(wire.Out, unsentOptions)
		require.NoError(t, err)
		s.addNumbered(m)
	}
}

// fieldsToFill returns the paths of a kind's private fields and guids, but for those of unsentOptions.
func fieldsToFill(kind *wire.Kind) map[*schema.Field]string {
	unsent := regexp.MustCompile(`^(options\.)?(time_format|tables\.|windows\.)`)
	paths := map[*schema.Field]string{}
	for _, e := range kind.Layout().Outline() {
		if (e.Field.IsPrivate || wire.IsGUID(e.Field)) && !unsent.MatchString(e.Path) {
			paths[e.Field] = e.Path
		}
	}
	return paths
}

func (s *marked) addNumbered(m *wire.Message) {
	switch {
	case m.Wrapped && m.Dir == wire.In:
		s.events++
		m = m.Renumbered(s.events)
	case m.Wrapped:
		s.actions++
		m = m.Renumbered(s.actions)
	}
	s.add(m)
}

func TestNoPrivateFieldOfAnyKindIsWritten(t *testing.T) {
	pcap, text := markedLogs(t, everyKind(t))
	named := slices.Concat(privateMarkers, playerNames)
	all := slices.Concat(named, playerGUIDs)
	for _, log := range []string{pcap, text} {
		source, err := os.ReadFile(log)
		require.NoError(t, err)
		require.Subset(t, markersIn(string(source), all), []string{markChat, markText, markAccount, "qzNR", markFriend, playerGUIDs[0]})
		for command, gone := range map[string][]string{
			"convert LOG OUT/a.jsonl":                                          privateMarkers,
			"convert LOG OUT/a.acr --all-messages":                             privateMarkers,
			"convert LOG OUT/a.pcap":                                           privateMarkers,
			"convert LOG OUT/a.jsonl --all-messages --unredacted":              neverWritten,
			"convert LOG OUT/a.jsonl --redact":                                 all,
			"convert LOG OUT/a.acr --redact":                                   all,
			"convert LOG OUT/a.pcap --redact --all-messages":                   all,
			"shrink LOG -o OUT/a.jsonl --to 1000 --all-messages":               named,
			"corpus add LOG --dir OUT --all-messages":                          named,
			"report LOG -o OUT/a.html --all-messages":                          named,
			"replay LOG --junit OUT/a.xml --all-messages":                      named,
			"replay LOG --junit OUT/a.xml --all-messages --client CRASH":       named,
			"replay LOG --write-known OUT/a.txt --all-messages --client CRASH": named,
			"report LOG -o OUT/a.html --all-messages --client CRASH":           named,
		} {
			t.Run(filepath.Ext(log)+" "+command, func(t *testing.T) {
				t.Parallel()
				args := strings.Fields(command)
				args[slices.Index(args, "LOG")] = log
				if at := slices.Index(args, "CRASH"); at >= 0 {
					args[at] = allergicTo(t, markChat[1:]) // not the whole marker, since the command is written too
				}
				_, content, _ := written(t, args...)
				assert.Empty(t, markersIn(content, gone))
			})
		}
	}
}

func TestNoPrivateFieldOfACaptureIsPrinted(t *testing.T) {
	t.Parallel()
	pcap, text := markedLogs(t, everyKind(t))
	for _, args := range [][]string{
		{"show", pcap, "--full", "--json"}, {"why", pcap, friendGUID.String(), "messages", "--json"},
		{"replay", pcap, "--json"}, {"replay", text, "--json"}, {"state", pcap},
	} {
		_, stdout, stderr := acreplay(args...)
		assert.Contains(t, stdout, "5A7A71", "%v: %s", args, stderr)
		assert.Empty(t, markersIn(stdout+stderr, privateMarkers), args)
	}
	_, stdout, _ := acreplay("show", pcap, "--all-messages", "--json")
	assert.Equal(t, freeTexts, markersIn(stdout, privateMarkers), "--all-messages shows chat, and still no account")
}

// A guid in a field that the table takes for a plain number would survive, so this looks at the bytes.
func TestNoRecordedPlayersGUIDSurvivesRedaction(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(shareddata.Path(t, "dereth"), "*.jsonl"))
	require.NoError(t, err)
	for _, path := range append(paths, shareddata.Path(t, "captures/retail-academy.pcap")) {
		log, err := replay.Open(path, replay.OpenOptions{})
		require.NoError(t, err)
		redacted, err := log.Redacted(replay.Redaction{GUIDs: true})
		require.NoError(t, err)
		before, _, err := log.Records()
		require.NoError(t, err)
		after, _, err := redacted.Records()
		require.NoError(t, err)
		players := playersIn(before)
		require.NotEmpty(t, players, path)
		for standIn := range playersIn(after) {
			delete(players, standIn)
		}
		for _, r := range after {
			for data := r.Message.Bytes(); len(data) >= 4; data = data[1:] {
				if g := wire.GUID(binary.LittleEndian.Uint32(data)); players[g] {
					t.Errorf("%s: %v is left in %v", path, g, r.Message.FullLine(nil))
				}
			}
		}
		require.NoError(t, log.Close())
	}
}

func playersIn(records []replay.Record) map[wire.GUID]bool {
	players := map[wire.GUID]bool{}
	for _, r := range records {
		for _, g := range []wire.GUID{r.Message.Subject, r.Message.Recipient} {
			if g.IsPlayer() {
				players[g] = true
			}
		}
	}
	return players
}
