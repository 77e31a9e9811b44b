package jobs

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Panic is a fault in this program that Guard has caught.
type Panic struct {
	// What names the work that it struck.
	What  string
	Value any
	// Place is the function and line that panicked.
	Place string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("a bug in acreplay itself struck %s: %v, in %s; please report it", p.What, p.Value, p.Place)
}

// Guard calls do, and returns its panic, if any, with no What yet.
func Guard(do func()) (caught *Panic) {
	defer func() {
		if value := recover(); value != nil {
			caught = &Panic{Value: value, Place: panickingPlace()}
		}
	}()
	do()
	return nil
}

func panickingPlace() string {
	const belowGuard = 3 // runtime.Callers, this function, and the deferred one
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(belowGuard, callers[:])])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
