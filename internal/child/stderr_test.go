package child

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLineThatHeadsABacktraceIsKept(t *testing.T) {
	for runtime, c := range map[string]struct{ head, frame string }{
		"Go":           {"panic: runtime error: index out of range [3] with length 2", "main.handle(...)\n\t/src/main.go:12 +0x1d"},
		"Go, fatally":  {"fatal error: concurrent map writes", "goroutine 7 [select]:\nmain.run()\n\t/src/main.go:12 +0x1d\n"},
		"Rust":         {"thread 'main' (41) panicked at src/world.rs:88:14:\ncalled `Option::unwrap()` on a `None` value", "   3: client::handle\n             at ./src/main.rs:9:5"},
		".NET":         {"Unhandled exception. System.NullReferenceException: Object reference not set\r", "   at Client.Handle() in C:\\Client.cs:line 9\r\n--- End of stack trace from previous location ---\r"},
		".NET, caught": {"System.IO.InvalidDataException: no such slot", "   at Client.Handle()"},
		"Java":         {`Exception in thread "main" java.lang.IllegalStateException: no slot`, "\tat Client.handle(Client.java:9)"},
		"Node":         {"TypeError: Cannot read properties of undefined", "    at handle (/src/client.js:9:5)"},
	} {
		text := strings.Repeat("a line of its log\n", 500) + c.head + "\n" + strings.Repeat(c.frame+"\n", 500) + "last words"
		for _, chunk := range []int{1, len(text)} {
			var log stderrLog
			for at := 0; at < len(text); at += chunk {
				_, _ = log.Write([]byte(text[at : at+chunk]))
			}
			kept := log.lines()
			assert.True(t, strings.HasPrefix(strings.Join(kept, "\n"), strings.TrimSpace(c.head)+"\n"), "%s: %q", runtime, kept)
			assert.Contains(t, kept, "...", runtime)
			assert.Equal(t, "last words", kept[len(kept)-1], runtime)
			assert.Less(t, len(kept), 16, runtime)
		}
	}
}

func TestAShortLogIsKeptAsItIs(t *testing.T) {
	var log stderrLog
	_, _ = log.Write([]byte("starting\npanic: boom\n\ngoroutine 1 [running]:\n"))
	assert.Equal(t, []string{"starting", "panic: boom", "goroutine 1 [running]:"}, log.lines())
}
