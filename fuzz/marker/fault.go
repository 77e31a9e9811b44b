package marker

import (
	"fmt"
	"strings"

	"github.com/acreplay/acreplay/invariants/rule"
)

// how is the way in which a parser goes wrong.
type how string

const (
	shifted       how = "shifted"
	narrow        how = "narrow"
	wrongType     how = "wrong type"
	lost          how = "lost"
	swapped       how = "swapped"
	wrongEncoding how = "wrong encoding"
	wrongEnvelope how = "wrong envelope"
	refused       how = "refused"
	failed        how = "failed"
)

// fault is one thing that a parser does wrong with a message.
type fault struct {
	how    how
	detail string
	// leaf is the field that goes wrong, or nil if none can be named.
	leaf    *leaf
	message []byte
	// parts names the optional parts without which nothing goes wrong.
	parts []string
	// unpadded is what the parser does with the message, if the field was named with zeros after it.
	unpadded string
}

func refusal(message []byte, a answer) *fault {
	if a.hasFailed {
		return &fault{how: failed, detail: a.String(), message: message}
	}
	return &fault{how: refused, detail: a.String(), message: message}
}

func (f *fault) field() string {
	switch {
	case f.leaf != nil:
		return f.leaf.general
	case f.how == wrongEnvelope:
		return "envelope"
	case len(f.parts) > 0:
		return f.parts[0]
	}
	return "any"
}

// finding words a fault. roots holds the root of each mistake so far, which is the cause of its first kind.
func (f *fault) finding(kind string, roots map[string]string) rule.Finding {
	cause := rule.Cause{Rule: rule.FieldMisread, Kind: kind, Field: f.field()}
	switch f.how {
	case wrongEnvelope:
		cause.Rule = rule.EnvelopeMisread
	case refused:
		cause.Rule = rule.Unparsed
	case failed:
		cause.Rule = rule.ClientFailed
	}
	finding := rule.NewFinding(cause, 0, 0, f.text(kind))
	switch mistake := fmt.Sprint(f.how, f.field(), f.parts, f.detail); {
	case f.how == wrongEncoding:
		finding.Root = "wrong-text-encoding"
	case f.how == wrongEnvelope:
		finding.Root = "wrong-envelope"
	case roots[mistake] != "":
		finding.Root = roots[mistake]
	case f.field() != "any": // two kinds that are turned down as a whole need have nothing in common
		roots[mistake] = finding.Root
	}
	return finding
}

func (f *fault) text(kind string) string {
	text := kind
	if len(f.parts) > 0 {
		text += " with " + strings.Join(f.parts, " and ")
	}
	if f.leaf != nil {
		text += fmt.Sprintf(": %s, at byte %d: %s", f.leaf.path, f.leaf.Offset, f.how)
	}
	text += ": " + f.detail
	if f.unpadded != "" {
		text += "\nThat shows with zeros after the message. Without them, " + f.unpadded
	}
	return fmt.Sprintf("%s\nbytes: %x", text, f.message)
}
