package present

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQuote(t *testing.T) {
	for _, c := range []struct{ word, unix, windows string }{
		{"findings/a-1.jsonl", "findings/a-1.jsonl", "findings/a-1.jsonl"},
		{"", "''", `""`},
		{"my cases", "'my cases'", `"my cases"`},
		{"it's", `'it'\''s'`, `"it's"`},
		{`C:\cases`, `'C:\cases'`, `C:\cases`},
	} {
		assert.Equal(t, c.unix, quote(c.word, false))
		assert.Equal(t, c.windows, quote(c.word, true))
	}
}

func TestWrap(t *testing.T) {
	assert.Equal(t, []string{"a bow", "is", "wielded", "now"}, Wrap("a bow is  wielded now", 5))
	assert.Empty(t, Wrap(" ", 5))
}
