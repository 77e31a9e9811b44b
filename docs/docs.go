// Package docs carries the rule reference into the program, for 'acreplay rules'.
package docs

import (
	_ "embed"

	"github.com/acreplay/acreplay/internal/inside"
)

//go:embed rules.md
var rules string

// Rules serves this module's own commands. Other modules cannot open its result.
func Rules() inside.Sealed[string] { return inside.Seal(rules) }
