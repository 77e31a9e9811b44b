// Package logtools gives this module's own folders what they need of a log beyond the exported API.
package logtools

import (
	"github.com/acreplay/acreplay/internal/inside"
	"github.com/acreplay/acreplay/replay"
)

var tools = inside.Open(replay.Tools())

// Each is described where package replay defines it.
var (
	Meter        = tools.Meter
	CheckLimits  = tools.CheckLimits
	TextRedactor = tools.TextRedactor
	Follow       = tools.Follow
	Journal      = tools.Journal
	Lacks        = tools.Lacks
	Load         = tools.Load
	OpenWhole    = tools.OpenWhole
	PlayFor      = tools.PlayFor
	Recording    = tools.Recording
	ScanSaving   = tools.ScanSaving
)
