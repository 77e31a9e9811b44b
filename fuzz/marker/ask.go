package marker

import (
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/replay/process/protocol"
)

// answer is what the parser made of one message.
type answer struct {
	protocol.Parsed
	// hasFailed says that it crashed or hung. Text then tells how.
	hasFailed bool
}

func (a answer) isDump() bool { return a.Outcome == protocol.Dumped }

func (a answer) isUnknown() bool { return a.Outcome == protocol.Unknown }

// String tells of an answer as what the parser does with the message.
func (a answer) String() string {
	switch {
	case a.hasFailed:
		return "the client fails: " + a.Text
	case a.isUnknown():
		return "the parser does not know the message"
	case a.isDump():
		return "the parser gives " + excerpt(a.Text)
	}
	return "the parser turns the message down with " + excerpt(a.Text)
}

// batchMax keeps an answer small, and the search for the message that ends a program short.
const batchMax = 128

// asker gives messages to a parser. After an error that is not the parser's failure, every answer is "unknown".
type asker struct {
	parser Parser
	asked  int
	err    error
}

// ask returns an answer for each message. After one that ends the program, the rest are not sent, and get the same answer.
func (a *asker) ask(messages ...[]byte) []answer {
	answers := make([]answer, 0, len(messages))
	for size := batchMax; len(answers) < len(messages) && a.err == nil; {
		batch := messages[len(answers):min(len(answers)+size, len(messages))]
		parsed, err := a.parser.Parse(batch)
		a.asked += len(batch)
		switch failure := drive.AsFailure(err); {
		case failure == nil:
			a.err = err
			for _, p := range parsed {
				answers = append(answers, answer{Parsed: p})
			}
		case len(batch) > 1:
			size = 1
		default:
			for len(answers) < len(messages) {
				answers = append(answers, answer{protocol.Parsed{Outcome: protocol.Refused, Text: failure.Err.Error()}, true})
			}
		}
	}
	return answers[:len(messages)]
}
