//go:build !linux

package child

import "os"

// widen has no means here.
func widen(*os.File) {}
