//go:build !linux

package child

// LimitMemory has no means here.
func (p *Process) LimitMemory(uint64) {}
