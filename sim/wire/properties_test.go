package wire

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// seedsPerKind is how many bodies of each kind a law is tried on, besides rapid's draws.
const seedsPerKind = 40

func forAllMessages(t *testing.T, law func(t require.TestingT, m *Message)) {
	t.Helper()
	for kind := range makers {
		for seed := range int64(seedsPerKind) {
			law(t, filled(kind, seed))
		}
	}
	rapid.Check(t, func(t *rapid.T) { law(t, drawMessage(t)) })
}

// flatten lists every number and text in v, floats by their bits.
func flatten(v reflect.Value, place string, withFlags bool) []string {
	var all []string
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return flatten(v.Elem(), place, withFlags)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			name := v.Type().Field(i).Name
			layoutOnly := strings.Contains(name, "Flags") || name == "RetailPacking"
			if withFlags || !layoutOnly || v.Type() == reflect.TypeFor[MoveParams]() {
				all = append(all, flatten(v.Field(i), place+"."+name, withFlags)...)
			}
		}
		// An empty table need not be sent, and its bucket count goes with it.
		if entries := v.FieldByName("Entries"); entries.IsValid() && entries.Len() == 0 {
			return nil
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			all = append(all, flatten(v.Index(i), fmt.Sprint(place, ".", i), withFlags)...)
		}
	case reflect.Float32, reflect.Float64:
		return []string{fmt.Sprint(place, "=", math.Float64bits(v.Float()))}
	default:
		return []string{fmt.Sprintf("%s=%#v", place, v)}
	}
	return all
}

func TestEncodeThenDecodeKeepsEveryField(t *testing.T) {
	forAllMessages(t, func(t require.TestingT, m *Message) {
		before := flatten(reflect.ValueOf(m.Body), "", true)
		data := m.Bytes()
		_ = m.String()
		require.Equal(t, before, flatten(reflect.ValueOf(m.Body), "", true), "encoding or printing wrote to the body")
		require.Len(t, data, m.Len())
		require.Equal(t, data, m.Append([]byte{1})[1:], "alignment counts from the opcode")

		decoded, err := Decode(m.Dir, data)
		require.NoError(t, err)
		require.Equal(t, flatten(reflect.ValueOf(m.Body), m.Name(), false),
			flatten(reflect.ValueOf(decoded.Body), m.Name(), false))
		again := Build(decoded.Body, decoded.Recipient, decoded.Sequence)
		require.Equal(t, data, again.Bytes())
		decoded.Body, decoded.raw = m.Body, nil
		require.Equal(t, m, decoded)
	})
}

func TestLinesReadBack(t *testing.T) {
	forAllMessages(t, func(t require.TestingT, m *Message) {
		parsed, err := (&Speller{Player: m.Recipient}).Parse(m.Dir, m.String())
		require.NoError(t, err, m.String())
		require.Equal(t, m.String(), parsed.String())
		require.Equal(t, m.Subject, parsed.Subject)
		require.NotContains(t, m.String(), "\x1b")
	})
}

func TestImportLeavesNoPrivateText(t *testing.T) {
	wide := strings.Join(strings.Split(marker, ""), "\x00")
	planted := 0
	forAllMessages(t, func(t require.TestingT, m *Message) {
		if bytes.Contains(m.Bytes(), []byte(wide)) {
			planted++
		}
		for _, tail := range []string{"", "\x00\x00\x00\x00" + marker} {
			imported, _ := Import(m.Dir, append(m.Bytes(), tail...))
			require.NotContains(t, string(imported.Bytes()), marker)
			require.NotContains(t, string(imported.Bytes()), wide)
			require.Equal(t, m.Sequence, imported.Sequence)
			if d := m.Description(); d != nil {
				require.Equal(t, d.Weenie.Name, imported.Description().Weenie.Name)
			}
		}
	})
	require.Positive(t, planted, "no window title was tried")
}

// checkAnyBytes states what holds for any input at all.
func checkAnyBytes(t require.TestingT, dir Direction, data []byte) {
	m, err := Decode(dir, data)
	require.NotNil(t, m.Body)
	require.True(t, err == nil || errors.Is(err, ErrLeftOver) != m.IsStub(), "%v with %v", m, err)
	require.True(t, bytes.Equal(data, m.Bytes()) || data == nil)
	require.NotEmpty(t, m.String())

	imported, _ := Import(dir, data)
	decoded, err := Decode(dir, imported.Bytes())
	require.NoError(t, err)
	require.Equal(t, imported.String(), decoded.String())
	again, err := Import(dir, imported.Bytes())
	require.NoError(t, err)
	require.Equal(t, imported.Bytes(), again.Bytes())
}

func TestEveryPrefixDecodesSafely(t *testing.T) {
	for kind := range makers {
		m := filled(kind, 1)
		data := m.Bytes()
		for n := range data {
			checkAnyBytes(t, m.Dir, data[:n:n])
		}
	}
}

func TestMutationsDecodeSafely(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMessage(t)
		data := m.Bytes()
		for range 20 {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			checkAnyBytes(t, m.Dir, data)
			data = append(m.Bytes()[:2], data[2:]...)
		}
	})
}

func FuzzDecode(f *testing.F) {
	for kind := range makers {
		m := filled(kind, 2)
		f.Add(m.Dir == Out, m.Bytes())
	}
	f.Fuzz(func(t *testing.T, out bool, data []byte) { checkAnyBytes(t, directionOf(out), data) })
}

func FuzzParse(f *testing.F) {
	for kind := range makers {
		m := filled(kind, 3)
		f.Add(m.Dir == Out, m.String())
	}
	f.Fuzz(func(t *testing.T, out bool, text string) {
		m, err := new(Speller).Parse(directionOf(out), text)
		if err != nil {
			return
		}
		again, err := (&Speller{Player: m.Recipient}).Parse(m.Dir, m.String())
		require.NoError(t, err, m.String())
		require.Equal(t, m.String(), again.String())
	})
}

func directionOf(out bool) Direction {
	if out {
		return Out
	}
	return In
}
