package canary_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/marker"
	"github.com/acreplay/acreplay/fuzz/marker/markertest"
)

var parserCanaries = []canary{
	{"field-misread", fails, "stamp", "a stamp of one byte is read as four", parsed("SetStackSize", func(t *testing.T) marker.Func {
		return markertest.WithLayout(t, "stamp:u32 item:u32 stack:u32 value:u32")
	})},
	{"envelope-misread", fails, "envelope", "an event's type is read from its number", parsed("WieldObject", func(*testing.T) marker.Func {
		return markertest.TypeFromNumber
	})},
}

// parsed is the marker test of one kind of message, on a faulty parser and on the table's.
func parsed(kind string, faulty func(*testing.T) marker.Func) pair {
	return pair{judge: func(t *testing.T, s side) verdict {
		parser, want := marker.Func(markertest.Table), marker.Read
		if s == withFault {
			parser, want = faulty(t), marker.Misread
		}
		report, err := marker.Check(parser, marker.Options{Kinds: []string{kind}})
		require.NoError(t, err)
		require.Equal(t, want, report.Kinds[0].Result)
		return verdict{findings: report.Findings()}
	}}
}
