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
	{"message-sequence", fails, "zero", "its first message is 0", overUDP("message-numbers", "messages-from-zero")},
	{"message-sequence", fails, "skipped", "it skips a message number", overUDP("message-numbers", "skips-a-message-number")},
	{"response-port", fails, "lower", "it sends all to one port", overUDP("response-port", "responds-to-lower-port")},
	{"keyed-request", fails, "gap", "it keys its requests", overUDP("unkeyed-requests", "keys-requests")},
	{"client-version", fails, "version", "it gives 1801", overUDP("version", "wrong-version")},
	{"fragment-size", fails, "size", "it cuts no message", overUDP("fragment-size", "oversized-fragments")},
	{"refuses-resend", fails, "request", "it refuses each request", overUDP("resends", "refuses-resends")},
	{"never-acks", fails, "silent", "it acknowledges nothing", overUDP("acks", "never-acks")},
	{"misreads-headers", fails, "fragments", "it skips no optional header", overUDP("optional-headers", "misreads-headers")},
	{"idle-silence", warns, "lost", "it has no keep-alive", overUDP("idle", "silent-when-idle")},
	{"waits-for-ever", warns, "refusal", "it ignores a refusal", overUDP("refused-login", "waits-after-refusal")},
	{"waits-for-ever", warns, "silence", "it has no time limit", overUDP("silent-server", "waits-on-silence")},
	{"object-forgotten", fails, "known", "it drops a description", meddledOverUDP("keeps-objects", func(c *probetest.Client) {
		c.Handled = func(_ time.Duration, m *wire.Message) {
			if d := m.Description(); d != nil && d.Weenie.Name == "Chest" {
				*m = *wire.New(&wire.UpdateHealth{})
			}
		}
	})},
}
