package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
)

// outputAnnotation marks a flag that names an output, and holds its kind.
const outputAnnotation = "output"

// markOutput has a flag's path checked before the command does any work.
func markOutput(flags *pflag.FlagSet, name string, kind output.Kind) {
	_ = flags.SetAnnotation(name, outputAnnotation, []string{string(kind)}) // fails only for a missing flag
}

func checkOutputs(cmd *cobra.Command, args []string) error {
	var outputs []output.Path
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		isUnset := f.Value.String() == "" && f.DefValue == ""
		// A default directory that does not exist is needed only if something is found.
		if kind := f.Annotations[outputAnnotation]; kind != nil && !isUnset && (f.Changed || exists(f.DefValue)) {
			outputs = append(outputs, output.Path{Flag: "--" + f.Name, Name: f.Value.String(), Kind: output.Kind(kind[0])})
		}
	})
	if cmd.Name() == "convert" {
		outputs, args = append(outputs, output.Path{Flag: "OUT", Name: args[1], Kind: output.Log}), args[:1]
	}
	if len(outputs) == 0 {
		return nil
	}
	inputs := []string{flagText(cmd, "kit")}
	for _, arg := range append([]string{flagText(cmd, "dir")}, args...) {
		logs, _ := logsIn(arg) // the command reports what it cannot read
		cases, _ := casesIn(arg)
		inputs = slices.Concat(inputs, logs, cases)
	}
	return output.Check(outputs, inputs, flagText(cmd, "known"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil && flag.Value.Type() == "string" {
		return flag.Value.String()
	}
	return ""
}
