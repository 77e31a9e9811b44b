// Package docs carries the rule reference into the program, for 'acreplay rules'.
package docs

import (
	_ "embed"
)

// Rules is the page rules.md.
//
//go:embed rules.md
var Rules string
