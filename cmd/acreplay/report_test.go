package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/browsertest"
)

// seen is all that tells a reader where in a page they are.
const seen = "#findings [aria-current=true], #evidence, #replay:not([hidden]) :is(#now, .message.selected, #inventory, #map-caption)"

func TestTheAddressOfEveryFindingShowsWhatItsSenderSaw(t *testing.T) {
	browser, dir := browsertest.Start(t), t.TempDir()
	capture, out := filepath.Join(dir, "session.pcap"), filepath.Join(dir, "findings")
	answer(t, 3, "convert", "ace-3345", capture)
	for name, args := range map[string][]string{
		"a capture": {"report", capture, "--bug", "stale-wielder", "-o"},
		"a search":  {"fuzz", "--bug", "drops-early-messages", "--bug", "stale-wielder", "--runs", "400", "--out", out, "--report"},
		"a race":    {"races", "ace-1755", "--out", out, "--report"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(dir, args[0]+".html")
			status, printed, stderr := acreplay(append(args, path)...)
			require.Equal(t, exitViolation, status, stderr)
			sender := browsertest.Open(t, browser, path, "")
			verdict, _, _ := strings.Cut(printed, "\n")
			assert.Equal(t, verdict, sender.Text("#result"))
			assert.Regexp(t, fmt.Sprintf(`^FAIL: %d errors?`, len(sender.Texts("#findings button.error"))), verdict)
			if name == "a search" {
				assert.NotEmpty(t, sender.Texts("#findings button.info"), "its races")
			}
			for i := range sender.Texts("#findings li") {
				sender.Click(fmt.Sprintf("#findings li:nth-child(%d) button", i+1))
				for form := range max(len(sender.Texts("#forms button")), 1) {
					if form > 0 {
						sender.Click(fmt.Sprintf("#form-%d", form))
					}
					t.Run(sender.Address(), func(t *testing.T) {
						receiver := browsertest.Open(t, browser, path, sender.Address())
						assert.Equal(t, sender.Text(seen), receiver.Text(seen))
						assert.NotEmpty(t, receiver.Text("#case"))
						assert.Contains(t, receiver.Text(".command"), "acreplay ")
						assert.True(t, receiver.IsInSight("#evidence h2"))
						assert.True(t, receiver.IsInSight(".message.selected") || receiver.Text(".message.selected") == "")
					})
				}
			}
		})
	}
}
