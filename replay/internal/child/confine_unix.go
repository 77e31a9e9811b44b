//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// startConfined starts a program in a process group of its own. That keeps
// Ctrl-C from it, and lets killAll reach whatever it starts in turn.
func startConfined(cmd *exec.Cmd) (killAll func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, nil
}
