package corpus_test

import (
	"fmt"
	"os"

	"github.com/acreplay/acreplay/corpus"
)

func ExampleDir_Add() {
	dir, err := os.MkdirTemp("", "corpus")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	log, err := corpus.OpenScenario("bow")
	if err != nil {
		panic(err)
	}
	if log, err = corpus.Expect(log, log.Header.Names["bow"]); err != nil {
		panic(err)
	}
	for range 2 {
		change, err := corpus.Dir(dir).Add(log)
		fmt.Println(change.Action, err)
	}
	// Output:
	// added <nil>
	// kept <nil>
}
