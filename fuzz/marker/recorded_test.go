package marker

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

var update = flag.Bool("update", false, "write recorded.txt anew from the captures")

const recordedHead = `# The values that real servers have put into each enum, mask and boolean, by kind and field.
# To write it anew: go test ./fuzz/marker -run Recorded -update
`

func TestRecordedValuesAreThoseOfTheCaptures(t *testing.T) {
	root := filepath.Dir(shareddata.Path(t, "captures"))
	seen := map[string]map[uint64]bool{}
	note := func(r *replay.Record) {
		if r.Message == nil || r.Message.Dir != wire.In || r.Assumed {
			return
		}
		fields, _ := r.Message.Fields() // a stub has none
		if fields == nil {
			return
		}
		var s sample
		s.collect(leaf{Value: fields})
		for _, l := range s.leaves {
			key := enumKey(r.Message.Kind, &l)
			if seen[key] == nil && valuesOf(r.Message.Kind, &l) != nil {
				seen[key] = map[uint64]bool{}
			}
			if seen[key] != nil {
				seen[key][l.Number] = true
			}
		}
	}
	for _, pattern := range []string{"captures/*.pcap", "dereth/*.jsonl"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			log, err := replay.Open(path, replay.OpenOptions{AllMessages: true})
			require.NoError(t, err)
			_, err = log.Scan(func(r *replay.Record) error {
				note(r)
				return nil
			})
			require.NoError(t, err)
			require.NoError(t, log.Close())
		}
	}
	text := recordedHead
	for _, key := range slices.Sorted(maps.Keys(seen)) {
		text += key + " " + strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(seen[key]))), "[]") + "\n"
	}
	if *update {
		require.NoError(t, os.WriteFile("recorded.txt", []byte(text), 0o600))
		return
	}
	for key, values := range recordedValues() {
		assert.Subset(t, slices.Collect(maps.Keys(seen[key])), values, key)
	}
}
