package report

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

const (
	markupName = `</script><img src=x onerror=alert(1)>`
	escapeName = "\x1b[31mRed\x1b]0;title\a"
)

// threeLogs reports on the bow that keeps its wielder, on two overtakings, and on hostile names.
func threeLogs(t *testing.T) *Report {
	bow, err := corpus.ScenarioText("bow")
	require.NoError(t, err)
	quoted := func(name string) string {
		text, err := json.Marshal(strconv.Quote(name))
		require.NoError(t, err)
		return string(text[1 : len(text)-1])
	}
	late := strings.NewReplacer(`"acreplay": 1,`, `"acreplay": 1, "order": "loss",`,
		`1.1, "in": "Sound`, `1.1, "delay": 0.05, "in": "Sound`, `2.1, "in": "Sound`, `2.1, "delay": 0.05, "in": "Sound`)
	hostile := strings.NewReplacer(`\"Yew Bow\"`, quoted(markupName), "name=Bread", "name="+quoted(escapeName))
	var parts []Part
	for _, part := range [][2]string{{"bow", string(bow)}, {"late", late.Replace(string(bow))}, {markupName, hostile.Replace(string(bow))}} {
		log, err := replay.Parse(part[0], []byte(part[1]))
		require.NoError(t, err)
		parts = append(parts, Part{Title: part[0], Log: log})
	}
	core, err := sim.New(sim.Config{Bugs: []string{"stale-wielder"}})
	require.NoError(t, err)
	r, err := New(markupName, parts, core, 0)
	require.NoError(t, err)
	return r
}

func TestClickingThroughAReport(t *testing.T) {
	r := threeLogs(t)
	b := openTab(t, startChromium(t), r)
	const selected = ".message.selected"

	assert.Contains(t, b.text(selected), "PutObjInContainer", "the page opens at its finding")

	b.slide(0)
	assert.Equal(t, "Nothing.", b.text("#inventory"))
	b.slide(0.5)
	assert.ElementsMatch(t, []string{"Bread ", "Pack ", "Yew Bow "}, b.texts("#inventory li"))
	assert.NotContains(t, b.texts("#inventory h3"), "Wielded")
	b.slide(1.5)
	assert.Equal(t, "Wielded", b.texts("#inventory h3")[0])
	assert.Equal(t, "Yew Bow MissileWeapon", b.texts("#inventory li")[0])
	assert.Contains(t, b.text("#map-caption"), "landblock A9B4")

	b.MustElement("#search").MustInput("bread")
	assert.Equal(t, []string{"Bread"}, b.texts(".lane"))
	assert.Contains(t, b.text(".message"), `name="Bread"`)
	assert.NotContains(t, b.text(".message"), "PutObjInContainer")

	b.MustElement("#findings button").MustClick()
	assert.Contains(t, b.text(selected), "PutObjInContainer item=0x80000012")
	assert.Equal(t, "2.10 s", b.text("#now"))
	assert.Empty(t, b.texts("#order .overtaken"))

	b.MustElement("#log").MustSelect("late")
	assert.Contains(t, b.text("#summary"), "late: ")
	b.slide(0.5)
	for _, time := range []string{"1.10 s", "2.10 s"} {
		b.MustElement("#next-overtaking").MustClick()
		assert.Equal(t, time, b.text("#now"))
		assert.Contains(t, b.text("#order .overtaken.selected"), "Sound")
	}
	assert.True(t, b.MustElement("#next-overtaking").MustDisabled())

	b.MustElement("#findings li:last-child button").MustClick()
	assert.Equal(t, markupName, b.text("h1"))
	assert.Contains(t, b.text("#summary"), markupName)
	assert.Contains(t, b.texts(".lane"), markupName)
	assert.Contains(t, b.text("#inventory"), "[31mRed")
	assert.NotContains(t, b.text("header, section, nav"), "\x1b")
	assert.Empty(t, b.texts("img"))
	assert.Len(t, b.texts("script"), 2)

	b.MustSetViewport(390, 800, 1, false)
	assert.LessOrEqual(t, b.MustEval(`() => document.documentElement.scrollWidth`).Int(), 390, "a phone scrolls sideways")

	b.mutex.Lock()
	defer b.mutex.Unlock()
	assert.Equal(t, []string{b.url}, b.requests)
	assert.Empty(t, b.complaints)
}

func TestTheFileHoldsNoMarkupOrEscapeFromALog(t *testing.T) {
	text, err := threeLogs(t).HTML()
	require.NoError(t, err)
	assert.Contains(t, string(text), "onerror=alert(1)")
	assert.NotContains(t, string(text), "<img")
	assert.NotContains(t, string(text), "\x1b")
}
