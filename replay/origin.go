package replay

import (
	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
	"github.com/acreplay/acreplay/replay/internal/source"
)

// Origin says where the contents of a file came from.
type Origin uint8

// The origins.
const (
	// NoLog is a file that is missing, empty, or neither a log nor a capture.
	NoLog Origin = iota
	// Copy is a log that was converted, generated, shrunk or written by hand.
	Copy
	// Original is a recorder's capture, or a log that was written as its session happened.
	Original
)

// OriginOf tells the origin of a regular file from its start.
func OriginOf(path string) Origin {
	data, release, err := source.Open(path)
	if err != nil {
		return NoLog
	}
	if release != nil {
		defer release() //nolint:errcheck // it was only read
	}
	src, head, err := source.Unwrap(data)
	if err != nil {
		return NoLog
	}
	if _, isCapture := container.Detect(head); isCapture && !acr.Detect(head) {
		if capture.IsConversion(head) {
			return Copy
		}
		return Original
	}
	l := &Log{file: &logFile{source: src}}
	switch err := l.identify(head, OpenOptions{}); {
	case err != nil:
		return NoLog
	case l.Header.Live:
		return Original
	}
	return Copy
}
