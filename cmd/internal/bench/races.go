package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// racesRow measures races against replay on the academy, if it is there, and on each shape at each size.
func racesRow(l *lab) ([]line, error) {
	var logs []string
	if capture, err := academy(); err == nil {
		logs = append(logs, capture)
	}
	for _, s := range shapes {
		for _, scale := range shapeScales {
			log, err := l.shapeLog(s, scale)
			if err != nil {
				return nil, err
			}
			logs = append(logs, log)
		}
	}
	var lines []line
	var megabytes []float64
	for _, log := range logs {
		// A lossy log has races that are errors. Listing them as known lets the measured runs succeed.
		races := []string{l.acreplay, "races", log, "--out", l.path("findings")}
		known := l.path(filepath.Base(log) + ".known")
		_, _ = l.run(slices.Concat(races, []string{"--write-known", known})...) // any other failure comes again
		ours, replayed, err := l.compare(l.weigh, append(races, "--known", known), []string{l.acreplay, "replay", log})
		if err != nil {
			return nil, err
		}
		work := fmt.Sprintf("`races %s` against `replay`: CPU time", filepath.Base(log))
		lines = append(lines, line{work, span(ours.cpu), span(replayed.cpu), ours.cpu / replayed.cpu, "", atMost(20)})
		megabytes = append(megabytes, ours.megabytes)
	}
	most := slices.Max(megabytes)
	return append(lines, line{"The same: the highest peak memory", size(most), "", most, " MB", atMost(300)}), nil
}
