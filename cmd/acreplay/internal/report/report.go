// Package report writes one HTML file that explains replays, and that needs no network.
package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	// scripts only declare things, so they can be joined in any order.
	//
	//go:embed script/*.js
	scripts embed.FS
)

// Part is one log of a report.
type Part struct {
	Title string
	Log   *replay.Log
	// Findings, if not nil, are shown in place of those of the log's replay.
	Findings []invariants.Finding
	// Case names the log's file, and Commands show its findings again.
	Case     string
	Commands []string
	// AsLogged, for the swapped log of a race, is the other order.
	AsLogged *replay.Log
}

// Report is what the page shows.
type Report struct {
	Title string `json:"title"`
	// Verdict is the line that the command has printed.
	Verdict string  `json:"verdict"`
	Logs    []*view `json:"logs"`
	// Others holds the findings that have no log.
	Others []*finding `json:"others"`
	// Extent says how far a search came.
	Extent []string `json:"extent"`
}

// AddOthers adds findings that have no log, with the command that shows them again, which may be "".
func (r *Report) AddOthers(findings []invariants.Finding, command string) {
	for _, f := range findings {
		described := describe(f)
		described.Commands = []string{command}
		r.Others = append(r.Others, described)
	}
}

// Judge has the page count, group and excuse its findings as the command does.
func (r *Report) Judge(findings present.Findings) {
	r.Verdict = findings.Verdict()
	for number, group := range findings.ByRoot() {
		for _, f := range r.all() {
			if at := slices.IndexFunc(group, f.isShownAs); at >= 0 {
				f.Group, f.Excuse, f.Finding.Count = number+1, group[at].Excuse(), max(f.Finding.Count, group[at].Count)
			}
		}
	}
}

func (r *Report) all() []*finding {
	var all []*finding
	for _, v := range r.Logs {
		all = append(all, v.Findings...)
	}
	return append(all, r.Others...)
}

// New replays each part on the client. The parts share the page's budget.
func New(title string, parts []Part, client sim.Client, player sim.GUID) (*Report, error) {
	r := &Report{Title: title, Logs: []*view{}, Others: []*finding{}, Extent: []string{}}
	for _, part := range parts {
		v, err := observe(part, client, player, len(parts))
		if err != nil {
			return nil, err
		}
		r.Logs = append(r.Logs, v)
	}
	return r, nil
}

// Findings returns those of all the parts.
func (r *Report) Findings() []invariants.Finding {
	var all []invariants.Finding
	for _, v := range r.Logs {
		for _, f := range v.Findings {
			all = append(all, f.Finding)
		}
	}
	return all
}

// HTML returns the page. All text from a log travels as JSON, in which < is
// escaped, and the script puts it only into text nodes. The policy then lets
// no other script run and nothing be fetched.
func (r *Report) HTML() ([]byte, error) {
	data, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	code := []byte(`"use strict";` + "\n")
	files, _ := fs.Glob(scripts, "script/*.js") // the pattern is sound
	for _, name := range files {
		script, _ := scripts.ReadFile(name) // it is embedded
		// A browser hashes the script with its line ends normalised.
		code = append(code, bytes.ReplaceAll(script, []byte("\r\n"), []byte("\n"))...)
	}
	code = append(code, "start();\n"...)
	sum := sha256.Sum256(code)
	return fmt.Appendf(nil, page, base64.StdEncoding.EncodeToString(sum[:]), html.EscapeString(r.Title), style, data, code), nil
}

// Save writes the page to a file, and returns its size.
func (r *Report) Save(path string) (size int, err error) {
	text, err := r.HTML()
	if err != nil {
		return 0, err
	}
	return len(text), atomicfile.WriteFile(path, text)
}
