package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/internal/atomicfile"
)

const caseExtension = ".case"

// casesIn returns the cases that an argument stands for: those of a directory, or else the file itself.
func casesIn(arg string) (paths []string, err error) {
	if !isDir(arg) {
		return []string{arg}, nil
	}
	entries, err := os.ReadDir(arg)
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), caseExtension) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(arg, entry.Name()))
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: no file in this directory ends in %s", arg, caseExtension)
	}
	return paths, err
}

// botFiles saves what bots find.
type botFiles struct {
	dir   string
	saved map[*bots.Finding]present.BotsFiles
	// made holds the files that were not there before this run.
	made []string
}

// save writes a finding's case, unless that is one of those given, and its recordings. It replaces no case, which a user may have edited.
func (b *botFiles) save(found *bots.Finding, given []string) (files present.BotsFiles, err error) {
	if files, isSaved := b.saved[found]; isSaved && len(files.Suspects) == len(found.Suspects) {
		return files, nil
	}
	text := found.Case.Text(found.Cause + "\n" + found.Message)
	stem := filepath.Join(b.dir, caseStem(found.Cause, []byte(found.Case.Text(""))))
	files.Case = stem + caseExtension
	err = os.MkdirAll(b.dir, 0o777)
	if len(given) > 0 {
		files.Case = given[found.CaseNumber]
	} else {
		err = cmp.Or(err, b.writeCase(files.Case, text))
	}
	for i, log := range found.Recordings {
		path := fmt.Sprintf("%s-%s.acr", stem, script.Bots[i])
		if len(given) > 0 && exists(path) && !slices.Contains(b.made, path) {
			path = fmt.Sprintf("%s-again-%s.acr", stem, script.Bots[i]) // the search's own recording is the evidence, and stays
		}
		b.noteIfNew(path)
		_, saveErr := log.Save(path)
		files.Recordings, err = append(files.Recordings, path), cmp.Or(err, saveErr)
	}
	for i, suspect := range found.Suspects {
		path := fmt.Sprintf("%s-suspect-%d%s", stem, i+1, caseExtension)
		files.Suspects, err = append(files.Suspects, path), cmp.Or(err, b.writeCase(path, suspect.Text("This was under way when the server stopped.")))
	}
	if err == nil {
		if b.saved == nil {
			b.saved = map[*bots.Finding]present.BotsFiles{}
		}
		b.saved[found] = files
	}
	return files, err
}

func (b *botFiles) writeCase(path, text string) error {
	if exists(path) {
		return nil
	}
	b.noteIfNew(path)
	return atomicfile.WriteFile(path, []byte(text))
}

func (b *botFiles) noteIfNew(path string) {
	if !exists(path) {
		b.made = append(b.made, path)
	}
}

// removeSuperseded deletes the files that this run made for findings which it has since found a better case for.
func (b *botFiles) removeSuperseded(final []*bots.Finding) {
	var kept []string
	for _, found := range final {
		files, isSaved := b.saved[found]
		if !isSaved {
			return
		}
		kept = slices.Concat(kept, []string{files.Case}, files.Recordings, files.Suspects)
	}
	for _, path := range b.made {
		if !slices.Contains(kept, path) {
			_ = os.Remove(path) // one that stays does no harm
		}
	}
}

// caseStem returns a file name, with no extension, from what a case shows and what it holds.
func caseStem(root string, content []byte) string {
	words := strings.FieldsFunc(root, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%.*s-%x", caseStemMax, strings.Join(words, "-"), sum[:4])
}
