package rule

import "slices"

// The rules on a client's packets, and on what a server sees of it.
var (
	BadPacket = define(Rule{"bad-packet", "LIVE-18", RecordedFault, Error, 0,
		"Each of a client's packets parses, and has the right checksum and an unused key.",
		"Optional headers are out of flag order, fragments are padded, or a key is used twice."})
	PacketSequence = define(Rule{"packet-sequence", "LIVE-19", RecordedFault, Error, 0,
		"A client numbers its packets from 2, skips no number, and uses none twice.",
		"A repeated LoginRequest or a bare acknowledgement uses up a number."})
	PacketAddress = define(Rule{"packet-address", "LIVE-20", RecordedFault, Error, 0,
		"After the handshake a client's packets bear its id, and go to the lower port.",
		"One kind of packet is built without the id, or replies go wherever the last datagram came from."})
	NeverAsks = define(Rule{"never-asks", "LIVE-21", RecordedFault, Error, 0,
		"A client asks for a missing packet within 5 s.",
		"It keeps only the highest number that it has seen, so it notices no gap."})
	AcksAGap = define(Rule{"acks-a-gap", "LIVE-22", RecordedFault, Error, 0,
		"A client acknowledges only as far as it has every packet.",
		"It acknowledges the latest packet, or the highest."})
	NeverResends = define(Rule{"never-resends", "LIVE-23", RecordedFault, Error, 0,
		"A client resends a packet, or refuses to, within 5 s of a request.",
		"Sent packets are not kept, or the RequestRetransmit header is skipped."})
	HandshakeRetry = define(Rule{"handshake-retry", "LIVE-24", ClientFault, Error, 0,
		"A client tries again within 5 s if a packet of the handshake is lost. 'conform --udp' checks it.",
		"LoginRequest and ConnectResponse are sent once, with no timer."})
	ClientDead = define(Rule{"client-dead", "LIVE-25", ClientFault, Error, 0,
		"A client logs in, enters the world, and goes on answering. 'serve' and 'conform --udp' check it.",
		"A message that it cannot parse ends its network task, perhaps without ending the process."})
	LoginComplete = define(Rule{"login-complete", "LIVE-26", ClientFault, Error, 0,
		"A client sends LoginComplete within 30 s of entering the world, and of each teleport. 'serve' and 'conform --udp' check it.",
		"It is sent at login only, which on ACE leaves the player hidden after a portal."})
	HandledOnce = define(Rule{"handled-once", "LIVE-28", ClientFault, Error, 0,
		"A client handles each message exactly once, however the packets bring it. 'conform --udp' checks it.",
		"A missing packet is not asked for, repeats are not dropped, only a packet's first fragment is read, or fragments are taken to be aligned."})
	ObjectForgotten = define(Rule{"object-forgotten", "LIVE-28", ClientFault, Error, 0,
		"A client does not ask for the description of an object that it was given. 'conform --udp' checks it.",
		"The CreateObject was dropped, or the object expired while it was in view."})
	MessageSequence = define(Rule{"message-sequence", "LIVE-36", RecordedFault, Error, 0,
		"A client numbers its messages from 1, skips no number, and uses none twice.",
		"The counter starts at 0, is shared with the packets, or rises for each piece of a message."})
	ResponsePort = define(Rule{"response-port", "LIVE-36", RecordedFault, Error, 0,
		"A client sends its ConnectResponse to the upper port. 'serve', 'proxy' and 'conform --udp' check it.",
		"All packets go to the one address that the user gave."})
	KeyedRequest = define(Rule{"keyed-request", "LIVE-36", RecordedFault, Error, 0,
		"A client that goes on lacking a packet asks for it in a packet with no key.",
		"Every packet after the handshake is keyed, or requests ride on other packets."})
	ClientVersion = define(Rule{"client-version", "LIVE-36", RecordedFault, Error, 0,
		"A client's LoginRequest gives the version 1802.",
		"It gives a version of its own."})
	FragmentSize = define(Rule{"fragment-size", "LIVE-36", RecordedFault, Error, 0,
		"A client's fragments have at most 464 bytes, of which 16 are the header.",
		"Long messages are not cut into pieces, or the header is not counted."})
	RefusesResend = define(Rule{"refuses-resend", "LIVE-36", RecordedFault, Error, 0,
		"A client does not refuse to resend a packet that the server has not acknowledged.",
		"Sent packets are not kept, and each request is answered with RejectRetransmit."})
	NeverAcks = define(Rule{"never-acks", "LIVE-36", RecordedFault, Error, 0,
		"A client that lacks no packet acknowledges new ones within 10 s.",
		"It sends no AckSequence header, or always the same number."})
	MisreadsHeaders = define(Rule{"misreads-headers", "LIVE-36", ClientFault, Error, 0,
		"A client reads the fragments that follow optional headers. 'conform --udp' checks it.",
		"TimeSync, EchoResponse or Flow is not skipped, or is skipped by the wrong length."})
	IdleSilence = define(Rule{"idle-silence", "LIVE-36", RecordedFault, Warning, 0,
		"A client numbers two more packets within 15 s of a message, so that ACE would notice its loss.",
		"It sends no TimeSync or EchoRequest while it is idle."})
	WaitsForEver = define(Rule{"waits-for-ever", "LIVE-36", RecordedFault, Warning, 0,
		"A client gives up after a refused login, and on a server that has gone silent. 'conform --udp' and 'proxy' check it.",
		"CharacterError has no handler, or the connection has no time limit."})
)

// IsOfConnection reports whether a rule's findings rest on a connection's packets, which no log of messages can show again.
func IsOfConnection(name string) bool {
	return slices.Contains([]string{
		BadPacket, PacketSequence, PacketAddress, NeverAsks, AcksAGap, NeverResends, ClientDead, LoginComplete,
		MessageSequence, ResponsePort, KeyedRequest, ClientVersion, FragmentSize, RefusesResend, NeverAcks, IdleSilence, WaitsForEver,
	}, name)
}
