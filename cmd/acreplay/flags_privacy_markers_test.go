package main

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// The markers. Each stands wherever its kind of secret can.
const (
	markPassword, markAccount, markChat, markText = "qzpassword", "qzaccount", "qzchat", "qzfreetext"
	markHero, markFriend, markStranger            = "Qzhero", "Qzfriend", "Qzstranger"
	markClientIP, markServerIP, markMAC           = "qzCL", "qzSV", "qzMAC!"

	heroGUID, friendGUID, ownerGUID, guestGUID, monarchGUID, keeperGUID wire.GUID = 0x5A7A7101, 0x5A7A7102, 0x5A7A7103, 0x5A7A7104, 0x5A7A7105, 0x5A7A7106

	markedRing wire.GUID = 0x80000012
)

var (
	neverWritten = []string{markPassword, markAccount, markClientIP, markServerIP, markMAC, "113.122.67.76", "113.122.83.86"}
	freeTexts    = []string{markChat, markText}
	playerNames  = []string{markHero, markFriend, markStranger}
	// All the players' guids share three bytes: here as sent, and as printed.
	playerGUIDs = []string{"\x71\x7A\x5A", "5A7A71"}
)

// marked builds a session in which the player takes off a ring, among all that is private.
type marked struct {
	records         []replay.Record
	events, actions uint32
}

func (s *marked) add(m *wire.Message) {
	r := replay.Record{Kind: replay.RecordIn, Time: time.Duration(len(s.records)) * 50 * time.Millisecond, Message: m}
	if m.Dir == wire.Out {
		r.Kind = replay.RecordOut
	}
	s.records = append(s.records, r)
}

func (s *marked) event(body wire.Body) {
	s.events++
	s.add(wire.NewEvent(heroGUID, s.events, body))
}

// raw adds a message of the words, and then of a marker in both encodings and a player's guid.
func (s *marked) raw(dir wire.Direction, marker string, words ...uint32) {
	tail := append(binary.LittleEndian.AppendUint16(nil, uint16(len(marker))), marker+inWide(marker)...)
	tail = binary.LittleEndian.AppendUint32(append(tail, make([]byte, -len(tail)&3)...), uint32(friendGUID))
	s.bytes(dir, string(tail), words...)
}

func (s *marked) bytes(dir wire.Direction, tail string, words ...uint32) {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	m, _ := wire.Decode(dir, append(data, tail...)) // what will not decode keeps its bytes
	s.add(m)
}

func inWide(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

func (s *marked) describe(g wire.GUID, w wire.WeenieDesc) {
	s.add(wire.New(&wire.CreateObject{Description: wire.Description{Object: g, Weenie: w}}))
}

func (s *marked) logIn() {
	account := "\x09\x00" + markAccount + "\x00"
	s.bytes(wire.In, account+"\x01\x00\x00\x00\x01\x00\x00\x00", 0xF658, 0, 0, 0, 11)
	s.bytes(wire.Out, account, 0xF657, uint32(heroGUID))
	s.add(wire.New(&wire.PlayerCreate{Player: heroGUID}))
	texts := wire.Table[string]{Buckets: 8, Entries: []wire.TableEntry[string]{{Key: 1, Value: markText}}}
	title := wire.Option{Key: 0x1000008D, Title: wire.WindowTitle{Source: 1}}
	for _, c := range markText {
		title.Title.Text = append(title.Title.Text, uint16(c))
	}
	s.event(&wire.PlayerDescription{
		Properties: wire.Properties{Strings: texts, GUIDs: wire.Table[wire.GUID]{Buckets: 8, Entries: []wire.TableEntry[wire.GUID]{{Key: 26, Value: monarchGUID}}}},
		Options:    wire.PlayerOptions{TimeFormat: markText, Strings: texts, Windows: wire.Bag{Options: []wire.Option{title}}},
		Equipment:  []wire.Placement{{Item: markedRing, Location: wire.MissileWeapon}},
	})
	s.describe(heroGUID, wire.WeenieDesc{Name: markHero, PluralName: markHero + "es", Behavior: wire.BehaviorPlayer, Monarch: monarchGUID})
	s.describe(markedRing, wire.WeenieDesc{Name: markHero + "'s Ring", Wielder: heroGUID, Location: wire.MissileWeapon, ValidLocations: wire.MissileWeapon})
}

func (s *marked) meetOthers() {
	s.describe(0x80000020, wire.WeenieDesc{Name: "Corpse of " + markFriend, Behavior: wire.BehaviorCorpse})
	s.describe(friendGUID, wire.WeenieDesc{Name: "+" + markFriend, Behavior: wire.BehaviorPlayer})
	s.describe(0x80000021, wire.WeenieDesc{Name: "Corpse of " + markStranger, PluralName: "Corpses of " + markStranger, Behavior: wire.BehaviorCorpse})
	s.describe(0x80000022, wire.WeenieDesc{Name: markStranger + "'s Wasp", ItemType: wire.TypeCreature, PetOwner: keeperGUID})
	guests := wire.Table[uint32]{Buckets: 8, Entries: []wire.TableEntry[uint32]{{Key: uint32(guestGUID), Value: 1}}}
	house := wire.WeenieDesc{Name: markStranger + "'s Cottage", HouseOwner: ownerGUID, House: &wire.HouseRestrictions{Version: 0x10000002, Monarch: monarchGUID, Guests: guests}}
	s.describe(0x70000001, house)
	s.add(wire.New(&wire.UpdateObject{Description: wire.Description{Object: 0x70000001, Weenie: house}}))
	for _, body := range []wire.Body{
		&wire.VictimNotification{Text: markText}, &wire.KillerNotification{Text: markText}, &wire.WeenieErrorWithString{Text: markText},
		&wire.AttackerNotification{Name: markText}, &wire.DefenderNotification{Name: markText},
		&wire.EvasionAttackerNotification{Name: markText}, &wire.EvasionDefenderNotification{Name: markText},
	} {
		s.event(body)
	}
	s.add(wire.New(&wire.PlayerKilled{Text: markText, Victim: friendGUID}))
	s.event(&wire.VendorInfo{Vendor: 0x70000002, Wares: []wire.Ware{{Item: 0x80000777, Weenie: &house}}})
	s.raw(wire.In, markText, 0xF750, uint32(friendGUID))
}

// talk adds the messages that no log keeps. Those that have a layout are well formed, since any other would count as damage.
func (s *marked) talk() {
	s.add(wire.New(wire.NewCharacterCreate(markAccount, markText)))
	s.add(wire.New(&wire.CharacterCreateResponse{Result: wire.CharacterCreated, Character: wire.Character{Player: friendGUID, Name: markText}}))
	s.add(wire.New(&wire.QualityUpdate{Type: wire.QualityString, Private: true, Key: 1, Text: markText}))
	s.add(wire.New(&wire.QualityUpdate{Type: wire.QualityString, Object: friendGUID, Key: 1, Text: markText}))
	s.add(wire.New(&wire.ServerMessage{Text: markChat}))
	s.actions++
	s.add(wire.NewAction(s.actions, &wire.Talk{Text: markChat}))
	for _, group := range []struct {
		marker                    string
		messages, events, actions []uint32
	}{
		{marker: markAccount, messages: []uint32{0xF655, 0xF7D9, 0xF7CA, 0xF7CB}},
		{
			markChat, []uint32{0x01E0, 0x01E2, 0x02BB, 0x02BC, 0xF7DE}, []uint32{0x0004, 0x0147, 0x02BD, 0x02EB},
			[]uint32{0x0010, 0x0032, 0x005D, 0x0140, 0x0147, 0x01DF, 0x01E1},
		},
		{
			markText, []uint32{0xF7C1, 0xF7CD, 0xF7DC},
			[]uint32{0x0020, 0x0021, 0x00B4, 0x00C3, 0x00C9, 0x01F4, 0x0225, 0x0274, 0x02BE}, []uint32{0x0018, 0x00BF, 0x01A1},
		},
	} {
		for _, code := range group.messages {
			s.raw(wire.In, group.marker, code)
			s.raw(wire.Out, group.marker, code)
		}
		for _, code := range group.events {
			s.events++
			s.raw(wire.In, group.marker, 0xF7B0, uint32(heroGUID), s.events, code)
		}
		for _, code := range group.actions {
			s.actions++
			s.raw(wire.Out, group.marker, 0xF7B1, s.actions, code)
		}
	}
}

// garble adds private messages that do not fit their layouts.
func (s *marked) garble() {
	s.raw(wire.Out, markAccount, 0xF656)
	s.raw(wire.In, markText, 0xF643)
	s.raw(wire.In, markText, 0x02D5)
	s.raw(wire.In, markText, 0x02D6)
	s.raw(wire.In, markChat, 0xF7E0)
	s.actions++
	s.raw(wire.Out, markChat, 0xF7B1, s.actions, 0x0015)
}

// markedLogs writes the session, with any further parts, as a capture and as a text log, and returns their paths.
func markedLogs(t *testing.T, parts ...func(*marked)) (pcap, text string) {
	var s marked
	s.logIn()
	s.meetOthers()
	s.talk()
	for _, add := range parts {
		add(&s)
	}
	s.add(wire.NewAction(s.actions+1, &wire.PutItemInContainer{Item: markedRing, Container: heroGUID}))
	s.event(&wire.PutObjInContainer{Item: markedRing, Container: heroGUID})

	dir := t.TempDir()
	pcap, text = filepath.Join(dir, "marked.pcap"), filepath.Join(dir, "marked.jsonl")
	lines := fmt.Sprintf(`{"acreplay": 1, "title": "%s (%v) loses a ring", "player": "%[2]v", "names": {"%[1]s": "%[2]v", "%s_corpse": "0x80000020"}}`+"\n",
		markHero, heroGUID, strings.ToLower(markFriend))
	for _, r := range s.records {
		key := map[replay.RecordKind]string{replay.RecordIn: "in", replay.RecordOut: "out"}[r.Kind]
		lines += fmt.Sprintf(`{"t": %.2f, %q: %q, "note": %q}`+"\n", r.Time.Seconds(), key, hex.EncodeToString(r.Message.Bytes()), markText)
	}
	lines += fmt.Sprintf(`{"expect": {"guid": "%v", "container": "%v"}}`+"\n", markedRing, heroGUID)
	require.NoError(t, os.WriteFile(text, []byte(lines), 0o600))

	_, err := replay.NewLog("marked", replay.Header{}, s.records).Save(pcap)
	require.NoError(t, err)
	data, err := os.ReadFile(pcap)
	require.NoError(t, err)
	data = withLoginAndAddresses(data)
	for _, marker := range slices.Concat(neverWritten[:5], freeTexts, playerNames, playerGUIDs[:1]) {
		require.Contains(t, string(data), marker)
	}
	require.NoError(t, os.WriteFile(pcap, data, 0o600))
	return pcap, text
}

// withLoginAndAddresses puts a login packet at the start of a written pcap, and markers in its addresses.
func withLoginAndAddresses(pcap []byte) []byte {
	le, be := binary.LittleEndian, binary.BigEndian
	const loginRequest, headers = 0x10000, 16 + 14 + 20 + 8
	secrets := markAccount + markPassword
	login := append(slices.Clone(pcap[24:24+headers]), make([]byte, 20)...)
	le.PutUint32(login[headers+4:], loginRequest)
	le.PutUint16(login[headers+16:], uint16(len(secrets)))
	login = append(login, secrets...)
	le.PutUint32(login[8:], uint32(len(login)-16))
	be.PutUint16(login[50:], 12345)
	be.PutUint16(login[52:], 9000)
	be.PutUint16(login[54:], uint16(len(login)-50))
	pcap = slices.Concat(pcap[:24], login, pcap[24:])
	for rest := pcap[24:]; len(rest) > 0; rest = rest[16+le.Uint32(rest[8:]):] {
		copy(rest[16:], markMAC+markMAC)
		if copy(rest[42:], markServerIP+markClientIP); be.Uint16(rest[50:]) == 12345 {
			copy(rest[42:], markClientIP+markServerIP)
		}
	}
	return pcap
}
