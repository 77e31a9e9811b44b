package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/browsertest"
	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/why"
	"github.com/acreplay/acreplay/corpus"
	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants"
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

func reportOn(t *testing.T, log *replay.Log, bugs ...string) *Report {
	core, err := sim.New(sim.Config{Bugs: bugs})
	require.NoError(t, err)
	r, err := New(log.Name, []Part{{Title: log.Name, Log: log, Case: "case.jsonl", Commands: []string{"acreplay replay case.jsonl"}}}, core, 0)
	require.NoError(t, err)
	return r
}

func scenario(t *testing.T, name string) *replay.Log {
	log, err := corpus.OpenScenario(name)
	require.NoError(t, err)
	return log
}

// written returns a log with a login and some more lines, each a time, a direction and a message.
func written(t *testing.T, header string, lines ...string) *replay.Log {
	text := `{"acreplay": 1, "names": {"player": "0x50000001"}` + header + "}"
	login := []string{"0.1 in PlayerDescription", "0.1 in PlayerCreate guid=player", "0.1 in CreateObject guid=player behavior=Player cell=0x01D90108 origin=20,-30,0"}
	for _, line := range append(login, lines...) {
		if parts := strings.SplitN(line, " ", 3); line[0] != '{' {
			line = fmt.Sprintf(`{"t": %s, %q: %q}`, parts[0], parts[1], parts[2])
		}
		text += "\n" + line
	}
	log, err := replay.Parse("written", []byte(text))
	require.NoError(t, err)
	return log
}

func openTab(t *testing.T, browser *rod.Browser, r *Report, address string) *browsertest.Tab {
	path := filepath.Join(t.TempDir(), "report.html")
	_, err := r.Save(path)
	require.NoError(t, err)
	return browsertest.Open(t, browser, path, address)
}

const selected = ".message.selected"

func TestThePage(t *testing.T) {
	browser := browsertest.Start(t)
	for name, test := range map[string]func(*testing.T, *rod.Browser){
		"what the client sent": testSent, "evidence": testEvidence, "occurrences": testOccurrences, "time": testTime, "address": testAddress,
		"messages": testMessages, "search": testSearch, "gaps": testGaps, "an empty result": testEmpty, "a race": testRace,
		"lanes and the dungeon": testLanes, "keyboard": testKeyboard, "hostile names and a phone": testHostile, "a capture": testCapture,
		"what a rule is about": testTables, "a link after a step": testLink, "back": testBack, "a search in sight": testSearchInSight,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func testSent(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "landblock-jump"), "render-origin-position"), "")
	assert.Equal(t, "192 m", b.Text("#map text"))
	assert.Contains(t, b.Text("#map-caption"), "sent a position (ring) 192 m from there")
	assert.Contains(t, b.Text(selected+".sent"), "AutonomousPosition cell=0xA9B20019 origin=84,214.56,94")

	b = openTab(t, browser, reportOn(t, scenario(t, "landblock-jump")), "")
	assert.Empty(t, b.Texts("#map text"))
	assert.Contains(t, b.Text("#map-caption"), "(ring) 0 m from there")
}

func testEvidence(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "bow"), "stale-wielder"), "")
	assert.Contains(t, b.Text(selected), "PutObjInContainer", "the page opens at its finding")
	assert.Contains(t, b.Text("#findings [aria-current=true]"), "wrong-owner/move-events")
	assert.Equal(t, []string{"before", "after: this client", "after: the correct core"}, b.Texts("#evidence th[scope=col]"))
	const player, pack = `0x50000001 "player"`, `0x80000010 "Pack"`
	assert.Subset(t, b.Texts("#evidence tr"), []string{"container" + "none" + pack + pack, "wielder" + player + player + "none"})
	assert.Equal(t, []string{player}, b.Texts("#evidence .differs"))
	assert.Equal(t, []string{"case.jsonl", "acreplay replay case.jsonl"}, b.Texts("#case, .command"))
	assert.Contains(t, b.Texts("#inventory li"), "Yew Bow in no slot, and at once in Pack")

	b.Click("#previous-row")
	assert.Contains(t, b.Texts("#inventory li"), "Yew Bow MissileWeapon", "the message before has the state before")
	assert.Len(t, b.Texts("#evidence .differs"), 1, "the evidence stays")
}

func testTables(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "ace-1140")), "")
	assert.Equal(t, []string{"size beforesize afterchange", `0x8000001E "Pyreal"` + "0" + "500" + "+500", "all of class 273+500", "what the request allows+50"}, b.Texts("#evidence tr"))
	b = openTab(t, browser, reportOn(t, scenario(t, "ace-4317")), "")
	assert.Contains(t, b.Text("#evidence h2"), "request-answered")
	assert.Empty(t, b.Texts("#evidence table"))
	b = openTab(t, browser, reportOn(t, scenario(t, "bow"), "stale-wielder"), "")
	assert.Equal(t, []string{"container", "wielder", "location"}, b.Texts("#evidence th[scope=row]"))
}

func testLink(t *testing.T, browser *rod.Browser) {
	const all = "#evidence, #now, #map-caption, " + selected
	r := reportOn(t, scenario(t, "bow"), "stale-wielder")
	b := openTab(t, browser, r, "")
	b.Click("#previous-row")
	b.Click("#zoom-in")
	again := openTab(t, browser, r, b.Address())
	assert.Contains(t, again.Text("#evidence"), "wielder")
	assert.Equal(t, b.Text(all), again.Text(all))
	assert.True(t, again.IsInSight(selected))
}

func testBack(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "bow"), "stale-wielder"), "")
	b.Enter("#goto", "#5")
	b.Click("#next-row")
	b.Click("#next-row")
	b.Back()
	assert.Equal(t, "0.10 s, after #5", b.Text("#now"), "a run of steps is undone as one")
	b.Back()
	assert.Equal(t, "2.10 s, after #24", b.Text("#now"))
}

func testSearchInSight(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "bow"), "stale-wielder"), "")
	b.Search("bread")
	assert.True(t, b.IsInSight(".message"))
	b.Enter("#goto", "#24")
	assert.Contains(t, b.Text(selected), "PutObjInContainer", "the search that hid it is over")
	assert.True(t, b.IsInSight(selected))
}

func testOccurrences(t *testing.T, browser *rod.Browser) {
	var lines []string
	for i, item := range []string{"0x80000001", "0x80000002"} {
		lines = append(lines,
			fmt.Sprintf("%d in CreateObject guid=%s wielder=player location=Neck valid_locations=Neck", 2*i+1, item),
			fmt.Sprintf("%d in PutObjInContainer item=%s container=player", 2*i+2, item))
	}
	b := openTab(t, browser, reportOn(t, written(t, "", lines...), "stale-wielder"), "")
	assert.Contains(t, b.Text(selected), "item=0x80000001")
	b.Click("#next-occurrence")
	assert.Contains(t, b.Text(selected), "item=0x80000002")
	assert.Equal(t, "0x80000002 at 4.00 s, on #7 PutObjInContainer", b.Text("#occurrence-line"))
	assert.Len(t, b.Texts("#findings [aria-current=true]"), 1)
}

func testTime(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "bow")), "")
	b.Slide(0)
	assert.Equal(t, "Nothing.", b.Text("#inventory"))
	b.Enter("#goto", "1.099")
	assert.ElementsMatch(t, []string{"Bread ", "Pack ", "Yew Bow "}, b.Texts("#inventory li"))
	b.Enter("#goto", "0:01.1")
	typed := b.Text("#inventory, #now")
	assert.Contains(t, typed, "Yew Bow MissileWeapon")
	b.Slide(0)
	b.Enter("#goto", "#15")
	assert.Equal(t, typed, b.Text("#inventory, #now"), "the last record of a time has that time's state")
	b.Enter("#goto", "#13")
	assert.Equal(t, "1.10 s, after #13", b.Text("#now"))
	assert.NotContains(t, b.Text("#inventory"), "Wielded")

	assert.Contains(t, b.Texts("#axis span"), "2.0 s")
	b.Click("#time-in")
	assert.Contains(t, b.Texts("#axis span"), "1.1 s")
	assert.NotContains(t, b.Texts("#axis span"), "2.0 s")
	b.Click("#time-all")
	assert.Contains(t, b.Texts("#axis span"), "2.0 s")

	b.Enter("#goto", "soon")
	assert.Len(t, b.Texts("#goto[aria-invalid=true]"), 1)
	assert.Contains(t, b.Text("#refusal"), "“soon” is not a time")
	b.Enter("#goto", "#999")
	assert.Equal(t, "This page has no record #999.", b.Text("#refusal"))

	b.Slide(1)
	b.MustElement("#time").MustType(input.ArrowRight)
	assert.Contains(t, b.Text("#now"), "1.032 s", "a hundredth of the slider's 3.2 s")
	assert.Empty(t, b.Text("#refusal"))
}

func testAddress(t *testing.T, browser *rod.Browser) {
	const all = "#now, #count, #axis, #summary, " + selected
	r := threeLogs(t)
	b := openTab(t, browser, r, "")
	b.MustElement("#log").MustSelect("late")
	b.Enter("#goto", "#14")
	b.Click("#time-in")
	b.Search("yew bow")
	assert.Regexp(t, `^#finding=2.1&record=14&t=1.1&zoom=.*&q=yew\+bow$`, b.Address())
	assert.Equal(t, b.Text(all), openTab(t, browser, r, b.Address()).Text(all))

	b.Click("#findings li:last-child button")
	again := openTab(t, browser, r, b.Address())
	assert.Equal(t, b.Text("#evidence, #summary"), again.Text("#evidence, #summary"))
	assert.Equal(t, "0.00 s, before all records", openTab(t, browser, r, "#log=9&record=x&finding=99.1&zoom=3-1&t=no").Text("#now"))
}

func testMessages(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, written(t, `, "order": "loss"`,
		"1 in CreateObject guid=0x80000001 name="+strings.Repeat("x", 400)+" stamps=state:7",
		"2 in SetState guid=0x80000001 stamp=9",
		`{"t": 2.25, "delay": 0.5, "in": "SetState guid=0x80000001 stamp=8"}`,
		`{"t": 3, "repeat": true, "in": "HearSpeech"}`)), "")
	assert.Contains(t, b.Text(`[data-id="4"]`), "stamps=state:7 => applied")
	assert.Contains(t, b.Text(selected), "=> dropped: its state stamp 8 is not newer than the object's 9 (OBJ-4)")
	assert.Equal(t, "overtaken by SetState #5, by 0.250 s", b.Text(selected+" button"))
	assert.Contains(t, b.Text("#order .overtaken.selected"), "SetState")
	assert.Equal(t, []string{"stub", "repeat"}, b.Texts(`[data-id="7"] .mark`))
	assert.Contains(t, b.Text("#notes"), "The log lacks the fields of 1 message marked as a stub")
	b.Click(`[data-id="4"]`)
	assert.Contains(t, b.Text(selected+" .full"), "physics.state_stamp=7")
	b.Click(`[data-id="6"]`)
	b.Click(selected + " button")
	assert.Contains(t, b.Text(selected), "stamp=9")
	b.Click("#next-overtaking")
	assert.Contains(t, b.Text(selected), "stamp=8")
	assert.True(t, b.MustElement("#next-overtaking").MustDisabled())
}

func testSearch(t *testing.T, browser *rod.Browser) {
	log := written(t, "",
		"1 in CreateObject guid=0x80000001 name=Chest cell=0x01D90108 origin=21,-30,0 item_capacity=9",
		"1 in ViewContents container=0x80000001 items=0x80000002",
		"1 in CreateObject guid=0x80000002 name=Gem container=0x80000001",
		"2 in DeleteObject guid=0x80000001",
		"40 in UseDone")
	core, err := sim.New(sim.Config{})
	require.NoError(t, err)
	life, err := why.Tell(log, core, why.Question{Object: 0x80000002, Label: sim.GUID.String})
	require.NoError(t, err)
	require.Len(t, life.Entries, 3, "it appears, its chest goes, and it expires")

	b := openTab(t, browser, reportOn(t, log), "")
	b.Search("gem")
	assert.Subset(t, b.Texts(".message > :first-child"), []string{"#6", "#7"})
	assert.Contains(t, b.Text(".message"), `the timer of 0x80000002 "Gem" runs out`)
	assert.Equal(t, "1 to 4 of 4 that match, of 10", b.Text("#count"))
	b.Search("#5")
	assert.Equal(t, []string{"#5"}, b.Texts(".message > :first-child"))
}

func testGaps(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, written(t, `, "gaps": [{"kind": "packets", "t": 2, "until": 3, "count": 4}]`, "5 in UseDone")), "")
	assert.Regexp(t, `Gap in the recording: .*4 from the server`, b.Text("#notes"))
	assert.Equal(t, "a gap in the recording, from 2.00 s to 3.00 s", *b.MustElement("#axis .gap").MustAttribute("title"))
}

func testEmpty(t *testing.T, browser *rod.Browser) {
	r, err := New("a search", nil, nil, 0)
	require.NoError(t, err)
	r.Extent = []string{"bound reached: --window"}
	b := openTab(t, browser, r, "#t=1")
	assert.Equal(t, "bound reached: --window\nNo rule was broken.", b.Text("#notes li, #findings li"))
	assert.False(t, b.MustElement("#replay").MustVisible())

	r.AddOthers([]invariants.Finding{{Rule: "client-failed", Level: invariants.Error, Message: "it exited"}}, "acreplay fuzz")
	b = openTab(t, browser, r, "#finding=1.1")
	assert.Equal(t, "acreplay fuzz", b.Text(".command"))
	assert.Contains(t, b.Text("#evidence"), "A client answers every step.")
}

func testRace(t *testing.T, browser *rod.Browser) {
	newCore := func() (sim.Client, error) { return sim.New(sim.Config{}) }
	found, err := fuzz.Races(t.Context(), scenario(t, "ace-1755"), fuzz.RacesConfig{NewClient: newCore})
	require.NoError(t, err)
	core, err := newCore()
	require.NoError(t, err)
	race := found.Races[0]
	r, err := New("races", []Part{{Log: race.Logs[1], AsLogged: race.Logs[0], Findings: []invariants.Finding{race.Finding}}}, core, 0)
	require.NoError(t, err)
	b := openTab(t, browser, r, "")
	assert.Equal(t, []string{"once all is quiet: swapped", "once all is quiet: as logged"}, b.Texts("#evidence th[scope=col]"))
	assert.Contains(t, b.Texts("#evidence tr"), "known"+"unknown"+"known")
}

func testLanes(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, written(t, "",
		"1 in CreateObject guid=0x80000001 name=Ring cell=0x01D90108 origin=21,-30,0",
		"2 in DeleteObject guid=0x80000001",
		"3 in CreateObject guid=0x80000001 name=Ring container=player",
		"3 in CreateObject guid=0x80000002 name=Ring container=player",
		"4 in DeleteObject guid=0x80000001")), "")
	assert.Equal(t, []string{"Ring (…0001)", "Ring (…0002)"}, b.Texts(".lane"))
	assert.Equal(t, "ground gone carried gone", b.MustEval(`() => [...document.querySelector(".track").children].map(i => i.className).join(" ")`).Str())
	assert.Equal(t, []string{"1 item", "2 items"}, b.Texts("#inventory-count, #lanes-count"))
	assert.Contains(t, b.Text("#map-caption"), "in the dungeon of landblock 01D9")
	assert.Empty(t, b.Texts("#map .edge"))
}

func testKeyboard(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, reportOn(t, scenario(t, "bow"), "stale-wielder"), "#record=2")
	b.Keyboard.MustType('j', 'j', 'k')
	assert.Equal(t, "0.10 s, after #3", b.Text("#now"))
	b.Keyboard.MustType(input.Tab, input.Enter)
	assert.Equal(t, "2.10 s, after #24", b.Text("#now"), "the first stop is the finding")

	b.MustElement(`[data-id="5"]`).MustFocus()
	b.Keyboard.MustType(input.Enter, input.ArrowDown)
	assert.Contains(t, b.Text(selected+":focus"), "ViewContents")
	b.MustElement(`[data-item="0x80000012"] button`).MustFocus()
	b.Keyboard.MustType(input.ArrowRight, input.ArrowRight)
	assert.Contains(t, b.Text(selected), "WieldObject")
	b.Keyboard.MustType(input.Enter)
	assert.Equal(t, []string{"Yew Bow"}, b.Texts(".lane"))

	b.MustElement("#search").MustFocus()
	b.Keyboard.MustType(input.Tab, input.Tab, input.Tab) // the slider, the list, and then
	assert.Len(t, b.Texts("#inventory:focus"), 1)
}

func testHostile(t *testing.T, browser *rod.Browser) {
	b := openTab(t, browser, threeLogs(t), "")
	b.Click("#findings li:last-child button")
	assert.Equal(t, markupName, b.Text("h1"))
	assert.Contains(t, b.Text("#summary"), markupName)
	assert.Contains(t, b.Texts(".lane"), markupName)
	assert.Contains(t, b.Text("#inventory"), "[31mRed")
	assert.NotContains(t, b.Text("header, section, nav"), "\x1b")
	assert.Empty(t, b.Texts("img"))
	assert.Len(t, b.Texts("script"), 2)

	b.MustSetViewport(390, 800, 1, false)
	assert.LessOrEqual(t, b.MustEval(`() => document.documentElement.scrollWidth`).Int(), 390, "a phone scrolls sideways")
}

func testCapture(t *testing.T, browser *rod.Browser) {
	log, err := replay.Open(shareddata.Path(t, "captures/retail-academy.pcap"), replay.OpenOptions{})
	require.NoError(t, err)
	defer log.Close()
	b := openTab(t, browser, reportOn(t, log), "#q=rubber-band")
	assert.Equal(t, []string{"561.826", "671.528"}, b.Texts(".message > :nth-child(2)"))
	b.Enter("#search", "sold")
	assert.Contains(t, b.Text(selected), `"Sack", +58 pyreals`)
	assert.Contains(t, b.Text("#map-caption"), "dungeon of landblock 7303")
	b.Enter("#goto", "13m20s")
	assert.Contains(t, b.Text("#map-caption"), "over landblock 33D9")
}

func TestTheFileHoldsNoMarkupOrEscapeFromALog(t *testing.T) {
	text, err := threeLogs(t).HTML()
	require.NoError(t, err)
	assert.Contains(t, string(text), "onerror=alert(1)")
	assert.NotContains(t, string(text), "<img")
	assert.NotContains(t, string(text), "\x1b")
}
