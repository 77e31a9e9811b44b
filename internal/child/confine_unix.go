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
	group := cmd.Process.Pid
	dismiss := postGuard(group)
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = cmd.Process.Kill() // it may have left the group
		dismiss()
	}, nil
}

// postGuard adds to a group a process that kills it once a pipe from us closes,
// as it does even if we are killed. It is for the program's own children, such
// as the client behind a build tool or a script. Where it cannot be started,
// those see their input end.
func postGuard(group int) (dismiss func()) {
	guard := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	guard.SysProcAttr, guard.Env = &syscall.SysProcAttr{Setpgid: true, Pgid: group}, []string{}
	lifeline, err := guard.StdinPipe()
	if err != nil || guard.Start() != nil {
		return func() {}
	}
	return func() {
		_ = lifeline.Close()
		_ = guard.Wait() // it always ends by a signal
	}
}
