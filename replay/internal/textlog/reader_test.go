package textlog

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
)

const (
	header = `{"acreplay": 1, "names": {"bow": "0x80000012"}}` + "\n"
	login  = "46f7000001000050"
	sample = header + `{"t": 0.10, "in": "` + login + `", "id": 4, "op": 2, "delay": 0.05, "repeat": true}
{"note": "a comment"}
{"t": 0.52, "out": "b1f70000010000001a000000d45e0680c4000000", "emission": {"stream": 1, "packet": 7, "fragment": 9}}
{"input": {"kind": "wield", "item": "bow", "location": "MissileWeapon"}, "later": [1, {"x": "}\""}]}
{"t": 1, "frame": true, "id": null}
{"t": 2, "frame": 25}
`
)

func read(text string) (records []record.Record, r *Reader, err error) {
	if r, err = NewReader(strings.NewReader(text)); err != nil {
		return nil, nil, err
	}
	err = r.Scan(func(rec *record.Record, _ error) error {
		records = append(records, *rec)
		return nil
	})
	return records, r, err
}

func TestReadsEveryKind(t *testing.T) {
	records, _, err := read(sample)
	require.NoError(t, err)
	require.Len(t, records, 5)
	assert.Equal(t, login, hex.EncodeToString(records[0].Message.Bytes()))
	assert.Len(t, records[1].Message.Bytes(), 20)
	records[0].Message, records[1].Message = nil, nil
	const ms = time.Millisecond
	assert.Equal(t, []record.Record{
		{Time: 100 * ms, Kind: record.In, ID: 4, Op: 2, Delay: 50 * ms, Repeat: true},
		{Time: 520 * ms, Kind: record.Out, Emission: record.Emission{Stream: 1, Packet: 7, Fragment: 9}},
		{Time: 520 * ms, Kind: record.Input, Input: &sim.Input{Kind: "wield", Item: 0x80000012, Location: 0x400000}},
		{Time: time.Second, Kind: record.Frame},
		{Time: 2 * time.Second, Kind: record.Frame, Frames: 25},
	}, records)
}

func TestSpellingsOfOneMessage(t *testing.T) {
	for _, spelling := range []string{"46F7000001000050", "46 f7 00 00  01 00 00 50", "46-F7-00-00-01-00-00-50", `\u00346f7000001000050`} {
		records, _, err := read("\ufeff\r\n" + header + "\r\n \r\n" + `{"in": "` + spelling + `", "text": "not read"}` + "\r\n")
		require.NoError(t, err, spelling)
		require.Len(t, records, 1)
		assert.Equal(t, login, hex.EncodeToString(records[0].Message.Bytes()), spelling)
	}
}

func TestAMessageMayBeSpelledWithTheHeadersNames(t *testing.T) {
	records, _, err := read(header + `{"in": "DeleteObject guid=bow instance=1"}`)
	require.NoError(t, err)
	assert.Equal(t, "47f70000120000800100", hex.EncodeToString(records[0].Message.Bytes()[:10]))
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		`{"t": 0.5, "frame": true}`:                       "time falls from 1 s to 0.5 s",
		`{"t": -1, "frame": true}`:                        "time -1 s is negative",
		`{"t": NaN, "frame": true}`:                       "not finite",
		`{"t": -Infinity, "frame": true}`:                 "not finite",
		`{"t": "2", "frame": true}`:                       `"t" is not a finite number`,
		`{"t": 1e999, "frame": true}`:                     "limit of a year",
		`{"t": 31536000.000000001, "frame": 1}`:           "limit of a year",
		`{"in": "46f"}`:                                   "odd number of digits (3)",
		`{"in": "f6zz"}`:                                  `bad hex: 'z' at character 3`,
		`{"in": 46}`:                                      `"in": want a string`,
		`{"in": "NoSuchMessage"}`:                         "NoSuchMessage",
		`{"in": "00", "out": "00"}`:                       `both "in" and "out"`,
		`{"inn": "00", "note": "x"}`:                      `found "inn"`,
		`{"t": 2}`:                                        "no record",
		`{"acreplay": 1}`:                                 "a second header",
		`{"frame": 0}`:                                    "neither true nor a count",
		`{"frame": false}`:                                "neither true nor a count",
		`{"frame": 1, "id": 4294967296}`:                  `"id" is not a whole number`,
		`{"frame": 1, "repeat": 1}`:                       `"repeat" is neither`,
		`{"frame": 1, "emission": {"packet": -1}}`:        `"emission" has a "packet"`,
		`{"frame": 1,}`:                                   "bad JSON at column 13",
		`{"frame": 1} {"frame": 1}`:                       "one object a line",
		`{"frame": 1`:                                     "does not end on its line",
		`[1]`:                                             "want one JSON object",
		`{"input": "use"}`:                                "not an object",
		`{"input": {"kind": "use", "itme": 1}}`:           `unknown key "itme"`,
		`{"input": {"kind": "use", "item": "axe"}}`:       `"axe" is neither a guid`,
		`{"input": {"kind": "use"}}`:                      `needs an "item"`,
		`{"input": {"kind": "use", "slot": "x"}}`:         `"slot": want a number`,
		`{"in": "` + strings.Repeat("0", maxLine) + `"}`:  "longer than the limit",
		`{"in": "` + strings.Repeat("00", 1<<20+1) + `"}`: "exceeds the limit of 1048576",
	} {
		_, _, err := read(header + `{"t": 1, "frame": true}` + "\n\n" + line + "\n")
		if assert.ErrorContains(t, err, want, "%.60s", line) {
			assert.Regexp(t, "^line 4: ", err.Error())
		}
	}
}

func TestBadHeaders(t *testing.T) {
	for line, want := range map[string]string{
		`{"acreplay": 2}`:                  "version 2",
		`{"acreplay": "1"}`:                "not a version",
		`{"title": "x"}`:                   `no "acreplay" key`,
		`{"t": 0, "in": "00"}`:             "where the header belongs",
		`{"acreplay": 1, "order": "lost"}`: `unknown order "lost"`,
		`{"acreplay": 1, "title": 3}`:      `"title": want a string`,
	} {
		_, _, err := read(line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestACutLastLineIsNoError(t *testing.T) {
	for size := len(header); size <= len(sample); size++ {
		text := sample[:size]
		_, r, err := read(text)
		require.NoError(t, err, text)
		want := 0
		if last := text[strings.LastIndex(text, "\n")+1:]; last != "" && !json.Valid([]byte(last)) {
			want = strings.Count(text, "\n") + 1
		}
		require.Equal(t, want, r.CutLine, text)
	}
}

func TestSeconds(t *testing.T) {
	for number, want := range map[string]time.Duration{
		"0": 0, "-0.0": 0, "0e999999999999": 0, "1e-999999999999": 0, "1e-05": 10000, "1.5E+2": 150e9,
		"0.30000000000000004": 3e8, "0.29999999999999999": 3e8, "0.0000000004": 0, "5e-10": 1, "5e-11": 0,
		"31535999.999999999": MaxTime - 1, "31536000": MaxTime, "-0.25": -25e7,
	} {
		got, err := parseSeconds([]byte(number))
		require.NoError(t, err, number)
		assert.Equal(t, want, got, number)
	}
	for d, want := range map[time.Duration]string{0: "0", 1: "0.000000001", 10e9: "10", 10e9 + 5e7: "10.05", -5e8: "-0.5"} {
		assert.Equal(t, want, Seconds(d))
	}
}

func write(t testing.TB, h record.Header, records []record.Record) string {
	t.Helper()
	var text bytes.Buffer
	w, err := NewWriter(&text, h)
	require.NoError(t, err)
	for i := range records {
		require.NoError(t, w.Write(&records[i]))
	}
	require.NoError(t, w.Close())
	return text.String()
}

// FuzzReader holds that whatever is read can be written as JSON and read again.
func FuzzReader(f *testing.F) {
	f.Add(sample)
	f.Add(header + `{"in": "DeleteObject guid=bow instance=1"}`)
	f.Fuzz(func(t *testing.T, text string) {
		records, r, err := read(text)
		if err != nil {
			return
		}
		written := write(t, r.Header, records)
		for line := range strings.Lines(written) {
			require.True(t, json.Valid([]byte(line)), line)
		}
		again, _, err := read(written)
		require.NoError(t, err)
		require.Len(t, again, len(records))
		for i := range records {
			if m := records[i].Message; m != nil {
				require.Equal(t, m.Bytes(), again[i].Message.Bytes())
			}
			records[i].Message, again[i].Message = nil, nil
		}
		require.Equal(t, records, again)
	})
}

// FuzzSplitObject holds that the fast splitter takes every object that encoding/json does.
func FuzzSplitObject(f *testing.F) {
	for line := range strings.Lines(sample) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want map[string]json.RawMessage
		members, err := splitObject(nil, line)
		if json.Unmarshal(line, &want) != nil || want == nil {
			return
		}
		require.NoError(t, err)
		got := map[string]json.RawMessage{}
		for _, m := range members {
			got[string([]rune(string(m.key)))] = m.value
		}
		require.Equal(t, want, got)
	})
}
