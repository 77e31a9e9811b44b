package episode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// A bot reads the server's lines of text, which may quote other players.
func TestABotRecordsNoPrivateText(t *testing.T) {
	var b bot
	b.keep(record.In, 0, wire.New(&wire.ServerMessage{Text: "qzchat", Type: 3}))
	assert.Equal(t, &wire.ServerMessage{Type: 3}, b.records[0].Message.Body)
}
