//go:build !unix && !windows

package child

import "os/exec"

func startConfined(cmd *exec.Cmd) (killAll func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = cmd.Process.Kill() }, nil
}
