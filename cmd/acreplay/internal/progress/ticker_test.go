package progress

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// screen is output that a ticker and a test can share.
type screen struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(p)
}

func TestATickerSpeaksAfterTwoSecondsUntilItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out screen
		ticker := Start(&out, func() string { return "opening" })
		time.Sleep(3 * time.Second)
		ticker.Describe(func() string { return "reading" })
		time.Sleep(2 * time.Second)
		ticker.Stop()
		time.Sleep(time.Minute)
		assert.Equal(t, "acreplay: 2 s: opening\nacreplay: 4 s: reading\n", out.text.String())
	})
}

func TestOtherOutputErasesTheLineAndResultsEndIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out screen
		ticker := start(&Line{out: &out, next: redrawInterval, width: func() int { return 80 }}, func() string { return "x" })
		time.Sleep(150 * time.Millisecond)
		_, _ = fmt.Fprintln(ticker, "warning")
		time.Sleep(100 * time.Millisecond)
		_, _ = fmt.Fprintln(ticker.Until(&out), "result")
		time.Sleep(time.Minute)
		const erase = "\r        \r"
		assert.Equal(t, "\r0.1 s: x"+erase+"warning\n\r0.2 s: x"+erase+"result\n", out.text.String())
	})
}
