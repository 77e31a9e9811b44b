package bots_test

import (
	"context"
	"fmt"
	"log"

	"github.com/acreplay/acreplay/fuzz/bots"
	"github.com/acreplay/acreplay/fuzz/bots/script"
)

// The bots find a fault in the model server, and its case passes once the fault is gone.
func Example() {
	ctx := context.Background()
	search, err := bots.Run(ctx, bots.Config{Episodes: 20, Bugs: []string{"sale-overpaid"}})
	if err != nil {
		log.Fatal(err)
	}
	found := search.Findings[0]
	fmt.Println(found.Rule, "in", found.Case.Requests(), "request:", found.Case[0][0].Verb)

	again, err := bots.Run(ctx, bots.Config{Cases: []script.Case{found.Case}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(again.Passed), "passed,", len(again.Findings), "failed")
	// Output:
	// price-paid in 1 request: sell
	// 1 passed, 0 failed
}
