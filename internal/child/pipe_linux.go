package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen makes a pipe hold pipeSize bytes, if the system allows it. A narrow one is only slower.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}
