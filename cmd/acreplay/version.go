package main

import "runtime/debug"

// stampedVersion is set by make, through the linker.
var stampedVersion string

// version names this build, for --version and in the results of shards.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
