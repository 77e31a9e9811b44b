package canary_test

import (
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/conform/probe/probetest"
	"github.com/acreplay/acreplay/sim/wire"
)

// liveCanaries are for the rules on a client's packets.
var liveCanaries = []canary{
	{"bad-packet", fails, "key", "every packet has the first key", overUDP("checksums", "wrong-keys")},
	{"packet-sequence", fails, "skipped", "it numbers from 3", overUDP("sequence", "skips-a-number")},
	{"packet-address", fails, "id", "it sends the id 0", overUDP("address", "wrong-id")},
	{"never-asks", fails, "gap", "it notices no gap", overUDP("asks", "never-asks")},
	{"acks-a-gap", fails, "gap", "it acknowledges the highest packet", overUDP("acks", "acks-across-gap")},
	{"never-resends", fails, "request", "it keeps no packet", overUDP("resends", "never-resends")},
	{"handshake-retry", fails, "lost", "it asks to log in once", overUDP("lost-connect-request", "never-retries")},
	{"client-dead", fails, "silent", "it falls silent in play", meddledOverUDP("alive", func(c *probetest.Client) {
		c.World.Wait(time.Second)
		c.Host.Kill()
	})},
	{"login-complete", fails, "missing", "it sends none after a teleport", overUDP("teleport", "no-login-complete-after-teleport")},
	{"handled-once", fails, "twice", "it handles a repeated datagram again", overUDP("twice", "handles-repeats")},
	{"object-forgotten", fails, "known", "it drops a description", meddledOverUDP("keeps-objects", func(c *probetest.Client) {
		c.Handled = func(_ time.Duration, m *wire.Message) {
			if d := m.Description(); d != nil && d.Weenie.Name == "Chest" {
				*m = *wire.New(&wire.UpdateHealth{})
			}
		}
	})},
}
