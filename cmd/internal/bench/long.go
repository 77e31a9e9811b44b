package main

import (
	"cmp"
	"time"
)

// hunts returns captures of one session of hunting and looting, at six hours and at 36 minutes.
func (l *lab) hunts() (long, short string, err error) {
	long, longErr := l.huntLog("six-hours.pcap", 6*time.Hour)
	short, err = l.huntLog("36-minutes.pcap", 36*time.Minute)
	return long, short, cmp.Or(longErr, err)
}

func longRacesRow(l *lab) ([]line, error) {
	longLog, shortLog, err := l.hunts()
	if err != nil {
		return nil, err
	}
	races := func(log string) []string { return []string{l.acreplay, "races", log, "--out", l.path("findings")} }
	long, short, err := l.compare(l.weigh, races(longLog), races(shortLog))
	if err != nil {
		return nil, err
	}
	return []line{
		{"`races` on six hours of hunting against 36 minutes: time", span(long.wall), span(short.wall), long.wall / short.wall, "", atMost(12)},
		{"The same: peak memory", size(long.megabytes), size(short.megabytes), long.megabytes, " MB", atMost(300)},
	}, nil
}

func longFuzzRow(l *lab) ([]line, error) {
	longLog, shortLog, err := l.hunts()
	if err != nil {
		return nil, err
	}
	fuzz := func(log string, bound ...string) []string {
		return append([]string{l.acreplay, "fuzz", log, "--out", l.path("findings")}, bound...)
	}
	long, short, err := l.compare(l.run, fuzz(longLog, "--runs", "200"), fuzz(shortLog, "--runs", "200"))
	if err != nil {
		return nil, err
	}
	timed, replayed, err := l.compare(l.run, fuzz(longLog, "--time", "5s"), []string{l.acreplay, "replay", longLog})
	if err != nil {
		return nil, err
	}
	extra := long.wall - short.wall
	return []line{
		{"200 runs of `fuzz` on the six hours, less those on the 36 minutes, against one `replay` of the six hours: time", span(extra), span(replayed.wall), extra / replayed.wall, "", atMost(1)},
		{"`fuzz --time 5s` on the six hours: time", span(timed.wall), "", timed.wall, " s", atMost(8)},
	}, nil
}
