package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/output"
)

const jobsMax = 1024

// jobsFlag is how many clients a command runs at once.
type jobsFlag struct{ jobs int }

func (f *jobsFlag) register(cmd *cobra.Command, verb string) {
	cmd.Flags().IntVar(&f.jobs, "jobs", min(runtime.GOMAXPROCS(0), jobsMax), verb+" with `n` clients at once")
}

func (f *jobsFlag) check() error {
	if f.jobs < 1 || f.jobs > jobsMax {
		return fmt.Errorf("--jobs is %d: want 1 to %d", f.jobs, jobsMax)
	}
	return nil
}

// searchFlags are what fuzz and races share.
type searchFlags struct {
	*app
	logs    logFlags
	client  clientFlags
	report  reportFlag
	privacy privacyFlags
	shard   shardFlag
	jobsFlag
	dir string
}

// register takes the words for what a shard has a share of, and for what is saved.
func (f *searchFlags) register(cmd *cobra.Command, work, saved string) {
	f.logs.register(cmd)
	f.client.register(cmd)
	f.known.register(cmd)
	f.report.register(cmd)
	f.privacy.register(cmd)
	f.shard.register(cmd, work)
	f.jobsFlag.register(cmd, "search")
	cmd.Flags().StringVar(&f.dir, "out", "findings", "save "+saved+" in `dir`, which is made when there is one")
	markOutput(cmd.Flags(), "out", output.Directory)
	f.junit.register(cmd)
	f.addJSONFlag(cmd)
}
