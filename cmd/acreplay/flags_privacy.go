package main

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/internal/atomicfile"
	"github.com/acreplay/acreplay/replay"
)

// privacyFlags say what may stay in the files that a command writes to be shared.
type privacyFlags struct {
	keepNames, unredacted bool
	// warned says that the user was told what the files hold or lack.
	warned bool
}

func (f *privacyFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.keepNames, "keep-names", false, "do not replace the names of players in what is written")
	cmd.Flags().BoolVar(&f.unredacted, "unredacted", false, "keep names, and with --all-messages chat too, in what is written")
}

// input returns the log to work on. Names are replaced first, while the whole
// log can still tell a player's corpse from a creature's.
func (f *privacyFlags) input(log *replay.Log) (*replay.Log, error) {
	return log.Redacted(replay.Redaction{Names: !f.keepNames && !f.unredacted, Whole: true})
}

// output returns a log made from an input, as it may be written.
func (f *privacyFlags) output(a *app, log *replay.Log) (*replay.Log, error) {
	if log.Header.Unredacted && !f.warned {
		if f.warned = true; f.unredacted {
			a.notef("warning: what is written is unredacted: it may hold chat and names, so read it before you share it")
		} else {
			a.notef("what is written lacks the private text that --all-messages kept; if a case needs that, add --unredacted")
		}
	}
	return log.Redacted(replay.Redaction{Whole: f.unredacted})
}

// caseStemMax bounds the part of a case's file name that spells its root.
const caseStemMax = 100

// save writes a case in a directory as a text log, and returns its path. The name
// tells the root and the content, so saving twice changes nothing and no case
// replaces another.
func (f *privacyFlags) save(a *app, dir, root string, log *replay.Log) (string, error) {
	log, err := f.output(a, log)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	if err := log.WriteText(&text); err != nil {
		return "", err
	}
	path := filepath.Join(dir, caseStem(root, text.Bytes())+".jsonl")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := atomicfile.WriteFile(path, text.Bytes()); err != nil {
		return "", err
	}
	return path, nil
}
