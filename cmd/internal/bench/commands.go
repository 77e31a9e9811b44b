package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// mostMegabytes bounds the memory of every command that explains a log.
const mostMegabytes = 300

// commandLine is a way to look at a log, with the most CPU time that it may take, in replays of that log.
type commandLine struct {
	name  string
	args  func(log string) []string
	bound float64
}

func onLog(command string, rest ...string) func(string) []string {
	return func(log string) []string { return slices.Concat([]string{command, log}, rest) }
}

func diffRow(l *lab) ([]line, error) {
	return l.onEveryLog(commandLine{"diff --all", func(log string) []string { return []string{"diff", log, log, "--all"} }, 3})
}

func reportRow(l *lab) ([]line, error) {
	return l.onEveryLog(commandLine{"report", onLog("report", "-o", l.path("report.html")), 4})
}

func whyRow(l *lab) ([]line, error) {
	return l.onEveryLog(commandLine{"why", onLog("why", "player"), 2})
}

func showRow(l *lab) ([]line, error) {
	return l.onEveryLog(
		commandLine{"show", onLog("show"), 2},
		commandLine{"show --json", onLog("show", "--json"), 2},
		commandLine{"show --emission", onLog("show", "--emission"), 2},
	)
}

// firstSecondRow looks at the start of each long log.
func firstSecondRow(l *lab) ([]line, error) {
	logs, err := l.logsOfShapes(slices.Max(shapeScales))
	if err != nil {
		return nil, err
	}
	return l.againstReplay(logs, commandLine{"show --to 1", onLog("show", "--to", "1"), 0.3}, commandLine{"state --at 1", onLog("state", "--at", "1"), 0.3})
}

func wholeStatesRow(l *lab) ([]line, error) {
	log, err := l.shapeLog(shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == "packs" })], 1)
	if err != nil {
		return nil, err
	}
	client := quoted(l.acreplay) + " client --plain"
	lines, err := l.againstReplay([]string{log}, commandLine{"replay --client", onLog("replay", "--client", client), 15})
	if err != nil {
		return lines, err
	}
	ours, theirs, err := l.splitCPU(client, l.acreplay, "replay", log)
	share := lines[0]
	share.work, share.ours, share.figure = "The same, less the client's own CPU time", span(ours), share.figure*ours/(ours+theirs)
	return append(lines, share), err
}

func (l *lab) logsOfShapes(scales ...int) (logs []string, err error) {
	for _, s := range shapes {
		for _, scale := range scales {
			log, err := l.shapeLog(s, scale)
			if err != nil {
				return nil, err
			}
			logs = append(logs, log)
		}
	}
	return logs, nil
}

// onEveryLog measures commands on each shape at each size, and on the retail capture if that is there.
func (l *lab) onEveryLog(commands ...commandLine) ([]line, error) {
	logs, err := l.logsOfShapes(shapeScales...)
	if err != nil {
		return nil, err
	}
	if capture, err := academy(); err == nil {
		logs = append([]string{capture}, logs...)
	}
	return l.againstReplay(logs, commands...)
}

// againstReplay gives each command a line for its time on each log, and one for the most memory that it took.
func (l *lab) againstReplay(logs []string, commands ...commandLine) (lines []line, err error) {
	for _, c := range commands {
		peak := 0.0
		for _, log := range logs {
			ours, replayed, err := l.compare(l.weigh, append([]string{l.acreplay}, c.args(log)...), []string{l.acreplay, "replay", log})
			if err != nil {
				return lines, err
			}
			work := fmt.Sprintf("`%s` of %s against `replay`: CPU time", c.name, filepath.Base(log))
			lines = append(lines, line{work, span(ours.cpu), span(replayed.cpu), ours.cpu / replayed.cpu, "", atMost(c.bound)})
			peak = max(peak, ours.megabytes)
		}
		lines = append(lines, line{fmt.Sprintf("`%s` of any of them: peak memory", c.name), size(peak), "", peak, " MB", atMost(mostMegabytes)})
	}
	return lines, nil
}
