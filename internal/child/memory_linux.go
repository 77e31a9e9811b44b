package child

import "golang.org/x/sys/unix"

// LimitMemory has the program's allocations fail beyond so many bytes, and those of the programs that it starts from now on.
// It limits data and not address space, of which Go, .NET and Java reserve far more than they use.
func (p *Process) LimitMemory(bytes uint64) {
	_ = unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil) // it has ended, or has a lower limit
}
