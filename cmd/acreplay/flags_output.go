package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// outputFlags name a file that a command writes, or a directory that it writes in.
var outputFlags = []string{"out", "report", "junit", "record", "write-known"}

// checkOutputFlags refuses, before any work is done, a command line on which
// an output would replace an input or another output.
func checkOutputFlags(cmd *cobra.Command, args []string) error {
	taken := map[string]string{}
	for _, name := range outputFlags {
		out := flagText(cmd, name)
		if info, err := os.Stat(out); out == "" || err == nil && !info.Mode().IsRegular() {
			continue
		}
		inputs := inputFiles(append([]string{flagText(cmd, "dir")}, args...))
		if name != "write-known" { // which only adds to a list
			inputs = append(inputs, flagText(cmd, "known"))
		}
		for _, in := range inputs {
			if err := checkOutput(in, out); err != nil {
				return err
			}
		}
		target := resolved(out)
		if other, ok := taken[target]; ok {
			return fmt.Errorf("%s: both --%s and --%s would write it; choose another name", out, other, name)
		}
		taken[target] = name
	}
	return nil
}

func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil && flag.Value.Type() == "string" {
		return flag.Value.String()
	}
	return ""
}

func inputFiles(args []string) []string {
	var files []string
	for _, arg := range args {
		logs, _ := logsIn(arg) // the command reports what it cannot read
		files = append(files, logs...)
	}
	return files
}

// resolved spells a path one way, as far as it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
