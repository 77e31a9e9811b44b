package script_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/acreplay/acreplay/fuzz/bots/script"
)

const (
	head       = "acreplay-case 1\n"
	sampleText = head + "# Two merges at once.\na drop a.darts\nwait\na merge a.darts new.darts.2 all\nb split-drop b.coins -1\nwait\nb relog\n"
	frozenCase = "../../../testdata/frozen/v4/bots.case"
)

var sample = script.Case{
	{{Bot: 0, Verb: script.Drop, Item: "a.darts"}},
	{{Bot: 0, Verb: script.Merge, Item: "a.darts", Target: "new.darts.2", Amount: script.All}, {Bot: 1, Verb: script.SplitDrop, Item: "b.coins", Amount: "-1"}},
	{{Bot: 1, Verb: script.Relog}},
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "saved")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// asSaved returns a text as different editors and systems save it.
func asSaved(t *testing.T, text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return encoded
	}
	return map[string]string{
		"plain":            text,
		"byte order mark":  "\uFEFF" + text,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"no last line end": strings.TrimSuffix(text, "\n"),
		"tabs and blanks":  "\n" + strings.NewReplacer(" ", " \t", "\n", " \n\n\t").Replace(text),
	}
}

func TestACaseIsWrittenAsDocumented(t *testing.T) {
	assert.Equal(t, sampleText, sample.Text("Two merges at once."))
	assert.Equal(t, 4, sample.Requests())
}

func TestACaseIsTheSameHoweverItIsSaved(t *testing.T) {
	for name, text := range asSaved(t, sampleText) {
		read, err := script.ReadCase(fileWith(t, text))
		require.NoError(t, err, name)
		assert.Equal(t, sample, read, name)
	}
}

func TestACommentCannotAddARequest(t *testing.T) {
	read, err := script.ParseCase(sample.Text("the server said:\na logoff\rb logoff\r\nwait"))
	require.NoError(t, err)
	assert.Equal(t, sample, read)
}

func TestSpareWaitsMakeNoStep(t *testing.T) {
	read, err := script.ParseCase(head + "wait\na relog\nwait\nwait\nb relog\nwait\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"a relog", "wait", "b relog"}, read.Lines())
}

func TestABadCaseIsRefusedWithItsFileLineAndCause(t *testing.T) {
	const noCase = `this is no case of bots, which begins with "acreplay-case 1"`
	for text, want := range map[string]string{
		"":                                    noCase,
		"# a comment\na relog":                "line 2: " + noCase,
		"acreplay-case 2":                     "line 1: this case has version 2, and this acreplay reads version 1",
		head + "c relog":                      `line 2: "c relog" is neither "wait" nor a request`,
		head + "a":                            `line 2: "a" is neither "wait" nor a request`,
		head + "wait 2s":                      `line 2: "wait 2s" is neither "wait" nor a request`,
		head + "\r\n\r\na dorp a.ring":        `line 4: unknown verb "dorp": did you mean "drop"?`,
		head + "a merge a.darts a.darts2":     `line 2: want "a merge STACK STACK AMOUNT"`,
		head + "b relog now":                  `line 2: want "b relog"`,
		head + "a drop a.rign":                `line 2: "a.rign" is no role; did you mean "a.ring"?`,
		head + "a put a.ring 0x80000001":      `line 2: "0x80000001" is no role`,
		head + "a drop new.darts.0":           `line 2: "new.darts.0" is no role`,
		head + "a drop new.chest.1":           `line 2: "new.chest.1" is no role`,
		head + "a split-drop a.darts 1.5":     `line 2: "1.5" is no amount`,
		head + "a buy vendor.ring 2147483648": `line 2: "2147483648" is no amount`,
		head + "a give a.ring vendor 1":       "line 2: a gift to the vendor cannot be counted",
	} {
		path := fileWith(t, text)
		_, err := script.ReadCase(path)
		assert.ErrorContains(t, err, path+": "+want)
	}
}

func TestTheLimitsOfACase(t *testing.T) {
	const tooMany = "a case may have 40 steps, of 8 requests each"
	fullStep := strings.Repeat("a accept\n", 8)
	longest := head + strings.Repeat(fullStep+"wait\n", 40)
	read, err := script.ParseCase(longest)
	require.NoError(t, err)
	assert.Equal(t, 320, read.Requests())

	_, err = script.ParseCase(longest + "a accept")
	assert.EqualError(t, err, "line 362: "+tooMany)
	_, err = script.ParseCase(head + fullStep + "b accept")
	assert.EqualError(t, err, "line 10: "+tooMany)

	for _, start := range []string{"", "a ", "a drop ", "a split-drop a.darts "} {
		_, err = script.ParseCase(head + start + strings.Repeat("x", 250_000))
		require.Error(t, err)
		assert.Less(t, len(err.Error()), 400, "a long word is not repeated whole")
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	path := fileWith(t, head)
	require.NoError(t, os.Truncate(path, 1<<26))
	_, err := script.ReadCase(path)
	assert.EqualError(t, err, path+": a case may have at most 262144 bytes")
	_, err = script.ReadKit(path)
	assert.EqualError(t, err, path+": a kit may have at most 65536 bytes")
}

func TestAnAmountIsResolvedAgainstItsStack(t *testing.T) {
	for amount, want := range map[script.Amount]int32{script.All: 21, script.Half: 10, script.AllButOne: 20, script.OneMore: 22, "7": 7, "-2147483648": -2147483648} {
		assert.Equal(t, want, amount.Of(21), amount)
	}
	assert.EqualValues(t, 1, script.Half.Of(1), "half of one is not nothing")
}

func FuzzACaseThatIsReadIsWrittenAndReadAlike(f *testing.F) {
	everyVerb, err := os.ReadFile(frozenCase)
	require.NoError(f, err)
	f.Add(string(everyVerb), "a comment")
	f.Add(sampleText, "two\rlines")
	f.Add(head, "")
	f.Fuzz(func(t *testing.T, text, comment string) {
		read, err := script.ParseCase(text)
		if err != nil {
			return
		}
		again, err := script.ParseCase(read.Text(comment))
		require.NoError(t, err)
		assert.Equal(t, read, again)
	})
}
