// Package browsertest drives headless Chromium, for the tests of the HTML report.
package browsertest

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// browserTimeMax ends a browser that hangs.
const browserTimeMax = 90 * time.Second

// Tab is a page in headless Chromium, with what it asked for and complained of.
type Tab struct {
	*rod.Page
	url                  string
	mutex                sync.Mutex
	requests, complaints []string
}

// Start starts the browser that ACREPLAY_CHROMIUM names, or else chromium.
func Start(t *testing.T) *rod.Browser {
	program, err := exec.LookPath(cmp.Or(os.Getenv("ACREPLAY_CHROMIUM"), "chromium"))
	if err != nil {
		require.NotEqual(t, "1", os.Getenv("ACREPLAY_REQUIRE_TOOLS"), "the report's test needs chromium: %v", err)
		t.Skipf("the report's test needs chromium, on PATH or in ACREPLAY_CHROMIUM: %v", err)
	}
	// The browser's helpers may still write here as it ends, which would fail a t.TempDir.
	profile, err := os.MkdirTemp("", "acreplay-chromium")
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--remote-debugging-port=0", "--user-data-dir=" + profile,
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(context.Background(), browserTimeMax)
	cmd := exec.CommandContext(ctx, program, append(args, "about:blank")...)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait()
		_ = os.RemoveAll(profile)
	})
	require.NoError(t, cmd.Start())
	var said []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said = append(said, lines.Text()) {
		if address, ok := strings.CutPrefix(lines.Text(), "DevTools listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			browser := rod.New().Context(ctx).ControlURL(address)
			require.NoError(t, browser.Connect())
			t.Cleanup(func() { _ = browser.Close() })
			return browser
		}
	}
	require.FailNow(t, "chromium did not start", strings.Join(said, "\n"))
	return nil
}

// Open opens a file at an address, in a window of 1280 by 800. A script's error or any request fails the test.
func Open(t *testing.T, browser *rod.Browser, path, address string) *Tab {
	page, err := browser.Page(proto.TargetCreateTarget{})
	require.NoError(t, err)
	page.MustSetViewport(1280, 800, 1, false)
	b := &Tab{Page: page, url: "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	note := func(list *[]string, text string) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		*list = append(*list, text)
	}
	go page.EachEvent(
		func(e *proto.NetworkRequestWillBeSent) {
			if !strings.HasPrefix(e.Request.URL, "data:") {
				note(&b.requests, e.Request.URL)
			}
		},
		func(e *proto.RuntimeExceptionThrown) { note(&b.complaints, e.ExceptionDetails.Exception.Description) },
		func(e *proto.RuntimeConsoleAPICalled) { note(&b.complaints, "console."+string(e.Type)) },
		// What the page's policy blocks is told here.
		func(e *proto.LogEntryAdded) { note(&b.complaints, e.Entry.Text) },
		func(e *proto.PageJavascriptDialogOpening) { note(&b.complaints, "dialog: "+e.Message) },
	)()
	require.NoError(t, page.Navigate(b.url+address))
	require.NoError(t, page.WaitLoad())
	t.Cleanup(func() {
		b.MustEval(`() => 0`) // events come in order, so all of the test's have come by its answer
		b.mutex.Lock()
		defer b.mutex.Unlock()
		assert.Equal(t, []string{b.url}, slices.Compact(b.requests))
		assert.Empty(t, b.complaints)
		_ = page.Close() // the browser ends anyway
	})
	return b
}

// Enter replaces the text of a field, and presses Enter.
func (b *Tab) Enter(selector, text string) {
	b.MustElement(selector).MustSelectAllText().MustInput(text).MustType(input.Enter)
}

// Search types into the search field.
func (b *Tab) Search(text string) { b.MustElement("#search").MustSelectAllText().MustInput(text) }

// Click presses an element, wherever it lies.
func (b *Tab) Click(selector string) {
	b.MustElement(selector).MustEval(`function () { this.click() }`)
}

// Address returns the part of the address that follows the file.
func (b *Tab) Address() string { return b.MustEval(`() => location.hash`).Str() }

// Texts returns the text of each element that a selector matches.
func (b *Tab) Texts(selector string) []string {
	var texts []string
	for _, text := range b.MustEval(`s => [...document.querySelectorAll(s)].map(e => e.textContent)`, selector).Arr() {
		texts = append(texts, text.Str())
	}
	return texts
}

// Text returns the same as lines.
func (b *Tab) Text(selector string) string { return strings.Join(b.Texts(selector), "\n") }

// Slide drags the time slider to a time.
func (b *Tab) Slide(seconds float64) {
	b.MustElement("#time").MustEval(`function (t) { this.value = t; this.dispatchEvent(new Event("input")) }`, seconds)
}

// IsInSight reports whether the top of the first element that a selector matches is on the screen, with nothing over it.
func (b *Tab) IsInSight(selector string) bool {
	return b.MustEval(`s => {
		const element = document.querySelector(s), box = element?.getBoundingClientRect();
		return Boolean(element?.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 5)));
	}`, selector).Bool()
}

// Back presses the browser's Back button, and waits until the page has seen that.
func (b *Tab) Back() {
	b.MustEval(`() => new Promise((done) => { addEventListener("hashchange", () => done(), { once: true }); history.back(); })`)
}
