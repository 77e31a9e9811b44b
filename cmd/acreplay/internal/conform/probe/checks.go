// Package probe tests an unmodified client from outside. Each trial is a server that sets one trap, and each check reads one trial's outcome.
package probe

import (
	"github.com/acreplay/acreplay/invariants/rule"
)

// Unseen says what no check can tell.
const Unseen = "Inventory, the order of game events and other objects cannot be judged from outside. They need an adapter: see 'conform --client'."

// check is one row of the table.
type check struct {
	subject, name, title string
	trial                *plan
	// causes holds the starts of the causes that fail it.
	causes []string
	// isEverywhere says that it takes those from every trial, and needsControl that silence means nothing unless the plain interrogation is answered.
	isEverywhere, needsControl bool
}

var checks = []check{
	{subject: "connection", name: "login", title: "It logs in and enters the world (LIVE-2)", trial: plain},
	{subject: "connection", name: "version", title: "It logs in with the version 1802 (LIVE-36)", trial: plain, causes: []string{rule.ClientVersion}, isEverywhere: true},
	{subject: "connection", name: "response-port", title: "It sends its ConnectResponse to the upper port (LIVE-36)", trial: plain, causes: []string{rule.ResponsePort}, isEverywhere: true},
	{subject: "connection", name: "lost-connect-request", title: "It tries again if the ConnectRequest is lost (LIVE-24)", trial: lostConnectRequest, causes: []string{rule.HandshakeRetry}},
	{subject: "connection", name: "lost-connect-response", title: "It tries again if its ConnectResponse is lost (LIVE-24)", trial: lostConnectResponse, causes: []string{rule.HandshakeRetry}},
	{subject: "connection", name: "refused-login", title: "It gives up when its login is refused (LIVE-36)", trial: refusedLogin, causes: []string{rule.WaitsForEver}},
	{subject: "connection", name: "silent-server", title: "It gives up on a server that has gone silent (LIVE-36)", trial: silentServer, causes: []string{rule.WaitsForEver}},
	{subject: "packets", name: "checksums", title: "Its packets parse, with the right checksums and keys (LIVE-18)", trial: plain, causes: []string{rule.BadPacket}, isEverywhere: true},
	{subject: "packets", name: "sequence", title: "It skips no packet number, and reuses none (LIVE-19)", trial: plain, causes: []string{rule.PacketSequence}, isEverywhere: true},
	{subject: "packets", name: "address", title: "Its packets bear its id, and go to the right port (LIVE-20)", trial: plain, causes: []string{rule.PacketAddress}, isEverywhere: true},
	{subject: "packets", name: "message-numbers", title: "It numbers its messages from 1, and skips none (LIVE-36)", trial: plain, causes: []string{rule.MessageSequence}, isEverywhere: true},
	{subject: "packets", name: "fragment-size", title: "It cuts a long message into fragments of at most 464 bytes (LIVE-36)", trial: longAccount, causes: []string{rule.FragmentSize}, isEverywhere: true},
	{subject: "loss", name: "asks", title: "It asks for a lost packet (LIVE-21)", trial: gap, causes: []string{rule.NeverAsks}},
	{subject: "loss", name: "unkeyed-requests", title: "It asks in a packet with no key, as ACE needs (LIVE-36)", trial: ignoresKeyedRequests, causes: []string{rule.KeyedRequest, rule.NeverAsks}},
	{subject: "loss", name: "acks", title: "It acknowledges what it has, and nothing beyond a lost packet (LIVE-22, LIVE-36)", trial: gap, causes: []string{rule.AcksAGap, rule.NeverAcks}},
	{subject: "loss", name: "resends", title: "It resends a packet that the server asks for (LIVE-23)", trial: lostClientPacket, causes: []string{rule.NeverResends, rule.RefusesResend}},
	{subject: "loss", name: "idle", title: "It numbers packets while idle, so that ACE notices a lost one (LIVE-36)", trial: lostLastAction, causes: []string{rule.IdleSilence + "/CharacterEnterWorld"}},
	{subject: "handling", name: "plain", title: "It answers a DDDInterrogation once, which the next five rely on (LIVE-28)", trial: plain, causes: []string{rule.HandledOnce}},
	interrogationCheck("lost", "It handles a message whose packet was lost at first", lost),
	interrogationCheck("twice", "It handles a datagram that comes twice only once", twice),
	interrogationCheck("second-fragment", "It handles the second fragment of a packet", second),
	interrogationCheck("unaligned-fragment", "It handles a fragment that follows one of 13 bytes", unaligned),
	interrogationCheck("wrong-checksum", "It drops a packet with a wrong checksum, and asks for it again", corrupt),
	{subject: "handling", name: "optional-headers", title: "It handles fragments that follow optional headers (LIVE-36)", trial: withHeaders, causes: []string{rule.MisreadsHeaders}},
	{subject: "world", name: "alive", title: "It survives a generated session (LIVE-25)", trial: generated},
	{subject: "world", name: "login-complete", title: "It sends LoginComplete on entering the world (LIVE-26)", trial: portal, causes: []string{rule.LoginComplete + "/CharacterEnterWorld"}},
	{subject: "world", name: "teleport", title: "It sends LoginComplete after a teleport (LIVE-26)", trial: portal, causes: []string{rule.LoginComplete + "/PlayerTeleport"}},
	{subject: "world", name: "stale-stamp", title: "It does not go back to a stale teleport stamp (LIVE-27)", trial: staleStamp, causes: []string{rule.SentStampStale, rule.SentStampOrder}},
	{subject: "world", name: "keeps-objects", title: "It does not ask for an object that it was given (LIVE-28)", trial: objects, causes: []string{rule.ObjectForgotten}},
}

func interrogationCheck(name, title string, trial *plan) check {
	return check{subject: "handling", name: name, title: title + " (LIVE-28)", trial: trial, causes: []string{rule.HandledOnce}, needsControl: true}
}
