//go:build unix && !linux

package child

import "syscall"

// dieWithParent has no means here; if we are killed, the program sees its input end.
func dieWithParent(*syscall.SysProcAttr) {}
