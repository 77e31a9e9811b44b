package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/names"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

func TestAnnotateNamesTheFirstMentionOutsideQuotes(t *testing.T) {
	index := names.New(replay.NewLog("log", replay.Header{Names: map[string]sim.GUID{"bow": 0x8000001A}}, nil))
	for text, want := range map[string]string{
		`0x8000001A`:                    `0x8000001A "bow"`,
		`a=0x8000001A,0x8000001A b`:     `a=0x8000001A "bow",0x8000001A b`,
		`"\" 0x8000001A" 0x8000001A.`:   `"\" 0x8000001A" 0x8000001A "bow".`,
		`"\\" 0x8000001A`:               `"\\" 0x8000001A "bow"`,
		`"never closed \" 0x8000001A`:   `"never closed \" 0x8000001A "bow"`,
		`0x8000001A name="Bow"`:         `0x8000001A name="Bow"`,
		`0x8000001A "Bow" 0x8000001A`:   `0x8000001A "Bow" 0x8000001A`,
		`0x8000001A0 x0x8000001A 0x800`: `0x8000001A0 x0x8000001A 0x800`,
		`0x8000001a 0x80000002`:         `0x8000001a 0x80000002`,
	} {
		assert.Equal(t, want, index.Annotate(text))
	}
}
