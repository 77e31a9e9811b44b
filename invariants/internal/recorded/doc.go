// Package recorded holds the rules on what a log's own client sent. They go by the messages
// alone and simulate nothing, so the verdict is the same whichever client replays the log:
//
//	var judge recorded.Judge
//	for _, b := range judge.Take(wire.Entry{Message: m, At: at}) { ... }
package recorded
