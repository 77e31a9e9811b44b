package script_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz/bots/script"
)

func TestAKitReplacesOnlyWhatItNamesHoweverItIsSaved(t *testing.T) {
	want := script.DefaultKit()
	want[script.Ring], want[script.Vendor] = 624, 4294967295
	for name, text := range asSaved(t, "{\n\"acreplay_kit\": 1,\n\"ring\": 624,\n\"vendor\": 4294967295\n}\n") {
		kit, err := script.ReadKit(fileWith(t, text))
		require.NoError(t, err, name)
		assert.Equal(t, want, kit, name)
	}
}

func TestABadKitIsRefusedWithItsFileAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "line 1: unexpected end of JSON input",
		"{\n\"ring\": 297,\n}":   "line 3: invalid character '}'",
		"[297]":                  "a kit is a JSON object",
		"null":                   "a kit is a JSON object",
		`{"acreplay_kit": 2}`:    "this kit has version 2, and this acreplay reads version 1",
		`{"acreplay_kit": "1"}`:  `"acreplay_kit" is "1": want the whole number 1`,
		`{"rings": 624}`:         `unknown kind "rings": did you mean "ring"?`,
		`{"ring": "624"}`:        `"ring" is "624": want a class id, such as 297`,
		`{"ring": 0}`:            `"ring" is 0: want a class id`,
		`{"ring": -1}`:           `"ring" is -1: want a class id`,
		`{"ring": null}`:         `"ring" is null: want a class id`,
		`{"ring": 4294967296}`:   `"ring" is 4294967296: want a class id`,
		`{"ring": 5, "pack": 5}`: `"pack" and "ring" are both class 5`,
		`{"ring": 273}`:          `"coins" and "ring" are both class 273`,
	} {
		path := fileWith(t, text)
		_, err := script.ReadKit(path)
		assert.ErrorContains(t, err, path+": "+want)
	}
}

func FuzzAKitThatIsReadIsWholeAndIsReadAlikeAgain(f *testing.F) {
	f.Add(`{"acreplay_kit": 1, "ring": 350, "sword": 297}`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		kit, err := script.ReadKit(fileWith(t, text))
		if err != nil {
			return
		}
		classes := slices.Compact(slices.Sorted(maps.Values(kit)))
		assert.Len(t, classes, len(script.DefaultKit()), "each kind has a class of its own")
		assert.NotContains(t, classes, uint32(0))

		written, err := json.Marshal(kit)
		require.NoError(t, err)
		again, err := script.ReadKit(fileWith(t, string(written)))
		require.NoError(t, err)
		assert.Equal(t, kit, again)
	})
}
