package replay

import "github.com/acreplay/acreplay/internal/inside"

// tools has as its methods what only this module's own commands and searches need.
type tools struct{}

// Tools serves this module's own commands and searches. Other modules cannot open its result.
func Tools() inside.Sealed[tools] { return inside.Seal(tools{}) }
