package rule

import "github.com/acreplay/acreplay/sim"

// Tally is the count behind a finding of the ledger: how the stacks of one class changed, and by how much they should have in all.
type Tally struct {
	Class   uint32
	Stacks  []StackChange
	Allowed int64
}

// StackChange is the size of a stack before and after. A stack that came or went has 0 on one side.
type StackChange struct {
	GUID          sim.GUID
	Before, After int64
}
