package invariants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
)

// passingLoot is ten minutes in which enough items come and go for the checks to forget the first of them.
func passingLoot() string {
	var b strings.Builder
	for g := 0x80001000; g < 0x80001000+1200; g++ {
		fmt.Fprintf(&b, "CreateObject guid=%#x container=chest\nDeleteObject guid=%#x\nwait 340ms\n", g, g)
	}
	return b.String()
}

func TestAnItemThatWasLostLongAgoKeepsItsReason(t *testing.T) { // SND-19
	const openChest = "CreateObject guid=chest item_capacity=10 cell=0xA9B4001F origin=84,7,94\n"
	for reason, story := range map[string]string{
		"came before any description": `
			DeleteObject guid=ring
			CreateObject guid=ring container=chest
			PutObjInContainer item=ring container=player`,
		"it lost the item on DeleteObject": `
			CreateObject guid=ring container=chest
			DeleteObject guid=ring
			wait 1s
			PutObjInContainer item=ring container=player`,
	} {
		findings := play(t, script(t, login+openChest+story+"\n"+passingLoot()), newCore(t)).Findings
		at := slices.IndexFunc(findings, func(f invariants.Finding) bool { return f.Rule == "client-can-keep" })
		require.GreaterOrEqual(t, at, 0, "%s: %v", reason, findings)
		assert.Equal(t, ring, findings[at].GUID)
		assert.Contains(t, findings[at].Message, reason)
	}
}
