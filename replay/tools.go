package replay

import (
	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/replay/internal/source"
)

// tools has as its methods what only this module's own commands need.
type tools struct{}

// Tools serves this module's own commands. Other modules cannot open its result.
func Tools() inside.Sealed[tools] { return inside.Seal(tools{}) }

// Meter starts measuring the log's scans. Call it before any is under way.
func (t tools) Meter(l *Log) *source.Meter {
	if l.base != nil {
		return t.Meter(l.base)
	}
	m := &source.Meter{}
	if l.file != nil {
		l.file.source.Measure(m)
	}
	return m
}
