package udpclient

import (
	"slices"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay/live/link"
)

// Bugs is a set of planted bugs. The zero value has none.
type Bugs struct {
	link                                                     link.Bugs
	isSilentAtLogin, isSilentAfterTeleport, takesStaleStamps bool
	waitsAfterRefusal, waitsOnSilence                        bool
}

// Bug is one that can be planted.
type Bug struct {
	Name, Fault string
	plant       func(*Bugs)
}

func inLink(bug link.Bugs) func(*Bugs) { return func(b *Bugs) { b.link |= bug } }

// All lists the bugs.
var All = []Bug{
	{"never-asks", "does not ask for a missing packet", inLink(link.NeverAsks)},
	{"acks-across-gap", "acknowledges the highest packet, whatever is missing", inLink(link.AcksAcrossGap)},
	{"handles-repeats", "handles a packet again when it comes twice", inLink(link.HandlesRepeats)},
	{"never-resends", "ignores requests for its own packets", inLink(link.NeverResends)},
	{"reads-one-fragment", "reads only the first fragment of a packet", inLink(link.ReadsOneFragment)},
	{"aligns-fragments", "looks for each fragment at a multiple of 4 bytes", inLink(link.AlignsFragments)},
	{"no-login-complete-after-teleport", "sends LoginComplete at login only", func(b *Bugs) { b.isSilentAfterTeleport = true }},
	{"no-login-complete-at-login", "sends none on entering the world", func(b *Bugs) { b.isSilentAtLogin = true }},
	{"takes-stale-stamps", "reports the teleport stamp that came last, not the newest", func(b *Bugs) { b.takesStaleStamps = true }},
	{"ignores-checksums", "handles a packet whose checksum is wrong", inLink(link.IgnoresChecksums)},
	{"never-retries", "sends each packet of the handshake once", inLink(link.NeverRetries)},
	{"wrong-keys", "keys every packet with the first word", inLink(link.WrongKeys)},
	{"skips-a-number", "numbers its packets from 3", inLink(link.SkipsANumber)},
	{"counts-repeated-login", "numbers them from 3 if it had to repeat its LoginRequest", inLink(link.CountsLogins)},
	{"wrong-id", "sends client id 0", inLink(link.WrongID)},
	{"messages-from-zero", "numbers its messages from 0", inLink(link.CountsMessagesFromZero)},
	{"skips-a-message-number", "gives no message the number 3", inLink(link.SkipsAMessageNumber)},
	{"responds-to-lower-port", "sends its ConnectResponse to the lower port", inLink(link.RespondsToLowerPort)},
	{"keys-requests", "keys its requests for a resend", inLink(link.KeysRequests)},
	{"wrong-version", "logs in with the version 1801", inLink(link.WrongVersion)},
	{"oversized-fragments", "cuts no message into pieces, and pads one to 600 bytes", inLink(link.NeverCuts)},
	{"refuses-resends", "refuses each request for one of its packets", inLink(link.RefusesResends)},
	{"never-acks", "acknowledges nothing", inLink(link.NeverAcks)},
	{"misreads-headers", "finds no fragment after a TimeSync, EchoResponse or Flow", inLink(link.MisreadsHeaders)},
	{"silent-when-idle", "numbers only the packets that have a message", inLink(link.IsSilentWhenIdle)},
	{"waits-after-refusal", "waits for ever once its login is refused", func(b *Bugs) { b.waitsAfterRefusal = true }},
	{"waits-on-silence", "waits for ever on a server that has gone silent", func(b *Bugs) { b.waitsOnSilence = true }},
}

// Plant returns the set of the named bugs.
func Plant(names ...string) (Bugs, error) {
	var bugs Bugs
	for _, name := range names {
		at := slices.IndexFunc(All, func(b Bug) bool { return b.Name == name })
		if at < 0 {
			return Bugs{}, words.Unknown("bug", name, Names())
		}
		All[at].plant(&bugs)
	}
	return bugs, nil
}

// Names returns those of all the bugs.
func Names() (names []string) {
	for _, bug := range All {
		names = append(names, bug.Name)
	}
	return names
}
