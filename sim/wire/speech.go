package wire

// Speech is what a message of the chat says. No log keeps it unless it is unredacted.
type Speech struct{ From, To, Text string }

// turbineEvent and turbineRequest are the kinds of TurbineChat that carry a line, inbound and outbound.
const turbineEvent, turbineRequest = 1, 3

// Speech reads a whole message of the chat, which is a stub to everything else. It reports false for any other.
func (m *Message) Speech() (s Speech, ok bool) {
	c := newCoder(reading, m.Bytes())
	defer c.release()
	head := Message{Dir: m.Dir}
	head.walkEnvelope(c)
	skip := func(words int) (last uint32) {
		for range words {
			u32(c, &last)
		}
		return last
	}
	wide := func() string {
		var t WideText
		wideText(c, &t)
		return t.String()
	}
	switch name := m.Name(); {
	case name == "Tell" && m.Dir == Out:
		text(c, &s.Text)
		text(c, &s.To)
	case name == "Tell", name == "HearSpeech", name == "HearRangedSpeech":
		text(c, &s.Text)
		text(c, &s.From)
	case m.Dir == In && (name == "EmoteText" || name == "SoulEmote" || name == "ChannelBroadcast"):
		skip(1)
		text(c, &s.From)
		text(c, &s.Text)
	case name == "ChatChannel":
		skip(1)
		text(c, &s.Text)
	case name == "Talk", name == "TalkDirect", name == "Emote", name == "SoulEmote", name == "ServerMessage", name == "CommunicationTransientString", name == "PopupString",
		name == "AccountBoot":
		text(c, &s.Text)
	case name != "TurbineChat":
		return s, false
	default:
		switch skip(2) {
		case turbineEvent:
			skip(8)
			s.From = wide()
		case turbineRequest:
			skip(11)
		default:
			return s, false
		}
		s.Text = wide()
	}
	return s, c.err == nil
}
