package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/acreplay/acreplay/internal/shareddata"
)

const (
	week = 7 * 24 * time.Hour
	// gigabyteLength is how long the town takes to fill a capture of 1 GB, with gigabyteGap between messages.
	gigabyteLength = 270 * time.Minute
	gigabyteGap    = 2 * time.Millisecond
)

// academy returns the path of the retail capture.
func academy() (string, error) {
	capture := filepath.Join(shareddata.Dir("."), "captures", "retail-academy.pcap")
	if _, err := os.Stat(capture); err != nil {
		return "", skipped("needs `captures/retail-academy.pcap` in the directory that `ACREPLAY_DATA` names")
	}
	return capture, nil
}

// againstTshark replays a capture, and has tshark list it.
func (l *lab) againstTshark(run func(...string) (cost, error), capture string) (ours, tshark cost, err error) {
	if _, err := exec.LookPath("tshark"); err != nil {
		return ours, tshark, skipped("needs `tshark`")
	}
	return l.compare(run, []string{l.acreplay, "replay", capture}, []string{"tshark", "-n", "-r", capture})
}

func captureRow(l *lab) ([]line, error) {
	capture, err := academy()
	if err != nil {
		return nil, err
	}
	ours, tshark, err := l.againstTshark(l.weigh, capture)
	if err != nil {
		return nil, err
	}
	return []line{
		{"`replay retail-academy.pcap` against `tshark -n -r`: time", span(ours.wall), span(tshark.wall), ours.wall / tshark.wall, "", atMost(0.08)},
		{"The same: peak memory", size(ours.megabytes), size(tshark.megabytes), ours.megabytes / tshark.megabytes, "", atMost(1.0 / 4)},
	}, nil
}

func crowdedRow(l *lab) ([]line, error) {
	capture, err := l.crowdLog("crowded.pcap")
	if err != nil {
		return nil, err
	}
	ours, tshark, err := l.againstTshark(l.run, capture)
	if err != nil {
		return nil, err
	}
	return []line{{"`replay` of a crowded capture against `tshark -n -r`: time", span(ours.wall), span(tshark.wall), ours.wall / tshark.wall, "", atMost(0.125)}}, nil
}

func jobsRow(l *lab) ([]line, error) {
	if runtime.NumCPU() < 2 {
		return nil, skipped("needs 2 cores")
	}
	search := func(jobs string) []string {
		return []string{l.acreplay, "fuzz", "--runs", "20000", "--out", l.path("findings"), "--jobs", jobs}
	}
	two, one, err := l.compare(l.run, search("2"), search("1"))
	if err != nil {
		return nil, err
	}
	return []line{{"`fuzz --jobs 2` against `--jobs 1`: speed-up", span(two.wall), span(one.wall), one.wall / two.wall, "", atLeast(1.8)}}, nil
}

func checkpointsRow(l *lab) ([]line, error) {
	log, err := l.townLog("ten-hours.acr", 10*time.Hour, townGap, 0)
	if err != nil {
		return nil, err
	}
	// Checkpoints are not used when the player is named.
	state := []string{l.acreplay, "state", log, "--at", "9h57m"}
	cached, whole, err := l.compare(l.run, state, append(state, "--player", townPlayer.String()))
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(cached.output, whole.output) {
		return nil, errors.New("the state from a checkpoint differs from that of a replay from the start")
	}
	return []line{{"`state --at 9h57m` from a checkpoint against from the start: speed-up", span(cached.wall), span(whole.wall), whole.wall / cached.wall, "", atLeast(20)}}, nil
}

func lengthRow(l *lab) ([]line, error) {
	longLog, longErr := l.townLog("ten-hours.acr", 10*time.Hour, townGap, 0)
	usualLog, err := l.townLog("one-hour.acr", time.Hour, townGap, 0)
	if err = cmp.Or(longErr, err); err != nil {
		return nil, err
	}
	long, usual, err := l.compare(l.weigh, []string{l.acreplay, "replay", longLog}, []string{l.acreplay, "replay", usualLog})
	if err != nil {
		return nil, err
	}
	return []line{
		{"`replay` of ten hours against one: CPU time", span(long.cpu), span(usual.cpu), long.cpu / usual.cpu, "", atMost(11)},
		{"The same: peak memory", size(long.megabytes), size(usual.megabytes), long.megabytes / usual.megabytes, "", atMost(1.5)},
	}, nil
}

func idleRow(l *lab) ([]line, error) {
	pausedLog, pausedErr := l.townLog("paused.acr", 5*time.Minute, townGap, week)
	plainLog, err := l.townLog("unpaused.acr", 5*time.Minute, townGap, 0)
	if err = cmp.Or(pausedErr, err); err != nil {
		return nil, err
	}
	paused, plain, err := l.compare(l.run, []string{l.acreplay, "replay", pausedLog}, []string{l.acreplay, "replay", plainLog})
	if err != nil {
		return nil, err
	}
	return []line{{"`replay` with an idle week against without: CPU time added", span(paused.cpu), span(plain.cpu), 1000 * (paused.cpu - plain.cpu), " ms", atMost(100)}}, nil
}

func gigabyteRow(l *lab) ([]line, error) {
	capture, err := l.townLog("gigabyte.pcap", gigabyteLength, gigabyteGap, 0)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(capture)
	if err != nil {
		return nil, err
	}
	if info.Size() < 1e9 {
		return nil, fmt.Errorf("the capture has %d bytes: want 1 GB", info.Size())
	}
	var lines []line
	for _, command := range [][]string{{l.acreplay, "convert", capture, l.path("gigabyte.acr")}, {l.acreplay, "replay", capture}} {
		c, err := l.weigh(command...)
		if err != nil {
			return lines, err
		}
		work := fmt.Sprintf("`%s` of a %.2f GB capture: peak memory", command[1], float64(info.Size())/1e9)
		lines = append(lines, line{work, span(c.cpu) + " of CPU", "", c.megabytes, " MB", atMost(150)})
	}
	return lines, nil
}
