package conduct

import (
	"fmt"
	"strings"
	"time"

	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// version is the only one that ACE lets in.
	version = "1802"
	// secondPortLimit is how long a client that has sent its ConnectResponse to the lower port has to send it to the upper too.
	secondPortLimit = time.Second
)

// HasWrongVersion reports whether a client's packet is a LoginRequest that ACE would boot for its version.
func HasWrongVersion(p *transport.Packet) bool { return versionOf(p) != version }

// versionOf returns the right version for any packet but a LoginRequest that can be read.
func versionOf(p *transport.Packet) string {
	if p.Flags&transport.FlagLoginRequest != 0 {
		if login, err := wire.DecodeLogin(p.Header(transport.FlagLoginRequest)); err == nil {
			return login.Version
		}
	}
	return version
}

// checkVersion flags a LoginRequest that ACE would boot (LIVE-36). It comes before there is any connection.
func (c *Client) checkVersion(d Datagram) {
	given := versionOf(d.Packet)
	if given == version || d.Packet.Key(d.Data) != 0 {
		return
	}
	// Text that looks like no version may be a misplaced account or password.
	const longest = 8
	shown := "another version"
	if len(given) <= longest && strings.Trim(given, "0123456789.") == "" {
		shown = fmt.Sprintf("the version %q", given)
	}
	cause := rule.Cause{Rule: rule.ClientVersion, Kind: "LoginRequest", Field: "version"}
	message := fmt.Sprintf("the LoginRequest gives %s, and ACE boots a client that does not give %q", shown, version)
	c.ended.Findings = rule.Merge(c.ended.Findings, rule.NewFinding(cause, c.now, 0, message))
}

// responses follows where a client sends its ConnectResponse.
type responses struct {
	// isMisdirected says that all so far went to the lower port, the first at misdirectedAt, and that this is still to be judged.
	isMisdirected bool
	misdirectedAt time.Duration
}

func (c *connection) takeResponse(d Datagram) {
	isUpper := d.Server.Port() == c.server.Port()+1
	// Some recorders show the wrong port of a pair, so it takes both to tell them apart.
	if c.isLowerPort = c.isLowerPort || isUpper; !c.isAnswered && c.vantage != Capture {
		c.isMisdirected, c.misdirectedAt = true, c.now
	}
	c.isAnswered, c.isMisdirected = true, c.isMisdirected && !isUpper
}

// checkResponsePort flags a handshake that ACE would never finish (LIVE-36).
func (c *connection) checkResponsePort() {
	if c.isMisdirected && c.now-c.misdirectedAt > secondPortLimit {
		c.isMisdirected = false
		c.blame(c.finding(rule.ResponsePort, "lower", "the ConnectResponse goes to the server's lower port, and ACE connects only a client that sends it to the port above"))
	}
}
