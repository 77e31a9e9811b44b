// Package determinism holds the tests that keep the core a pure function of its
// steps, with the same bits on every machine. `make determinism` runs them all,
// on four targets.
package determinism
