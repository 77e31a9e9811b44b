package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// A message waits until this much has followed it, so that one that was
	// overtaken can still get a lower packet sequence.
	windowMessages = 1 << 16
	windowBytes    = 16 << 20

	maxMessageBytes = transport.MaxPartialBytes
	maxPcapTime     = (math.MaxUint32+1)*time.Second - 1

	snapLength = 65535
	clientPort = 12345
	serverID   = 11 // as ACE's
	clientID   = 1
)

// The addresses are reserved for documentation and tests, or locally assigned.
var (
	clientIP     = net.IP{192, 0, 2, 1}
	liveClientIP = net.IP{192, 0, 2, 2}
	clientMAC    = net.HardwareAddr{2, 0, 0, 0, 0, 1}
	serverMAC    = net.HardwareAddr{2, 0, 0, 0, 0, 2}
)

func serverIP(connection int) net.IP { return net.IP{198, 18, byte(connection >> 8), byte(connection)} }

var errWriterClosed = errors.New("capture writer is closed")

// Writer writes messages as a pcap file with invented addresses and no
// handshake. Read gives back their bytes, order and times (to the microsecond),
// and from their keys the same emission order and repeats.
type Writer struct {
	// Clock holds the readings that are still to be written, as TimeSync headers.
	Clock []dupes.ClockReading
	// IsLive gives the client another address, so that IsConversion tells the file from one that can be made again.
	IsLive bool

	out     *bufio.Writer
	pcap    *pcapgo.Writer
	senders senders
	err     error
	// gaps holds, for each direction, those that are still to be left.
	gaps [2][]gap.Gap

	waiting      []*outgoing // in the order of Write
	waitingBytes int

	packet []byte
	frame  gopacket.SerializeBuffer
}

// NewWriter returns a Writer on w. Nothing is complete before Close.
func NewWriter(w io.Writer) *Writer {
	out := bufio.NewWriterSize(w, 64<<10)
	writer := &Writer{out: out, pcap: pcapgo.NewWriter(out), senders: newSenders(), frame: gopacket.NewSerializeBuffer()}
	writer.err = writer.pcap.WriteFileHeader(snapLength, layers.LinkTypeEthernet)
	return writer
}

// Keep has the file lack packets wherever the gaps say that some were lost. It returns the gaps that a pcap cannot show.
func (w *Writer) Keep(gaps []gap.Gap) (others []gap.Gap) {
	for _, g := range gaps {
		switch g.Kind {
		case gap.Packets, gap.Cut:
			w.gaps[direction(g.Out)] = append(w.gaps[direction(g.Out)], g)
		case gap.Pieces: // the packet that held the piece is a gap too
		default:
			others = append(others, g)
		}
	}
	return others
}

// leaveGaps skips the numbers of the packets that were lost before a message.
func (w *Writer) leaveGaps(o *outgoing) {
	const mostSkipped = 1 << 12
	gaps := &w.gaps[direction(o.Outbound)]
	for ; len(*gaps) > 0 && (*gaps)[0].Until <= o.Time && o.keys == nil && o.sender.nextPacket > transport.FirstNumbered; *gaps = (*gaps)[1:] {
		for range min((*gaps)[0].Count, mostSkipped) {
			o.sender.keys.Next()
			o.sender.nextPacket++
		}
	}
}

// Write adds a message, and copies its data. A Repeat is written as one only if
// the message it repeats was written before. After an error, every call fails.
func (w *Writer) Write(m Message) error {
	if w.err == nil {
		w.err = w.enqueue(m)
	}
	for w.err == nil && (len(w.waiting) > windowMessages || w.waitingBytes > windowBytes) {
		w.err = w.writeOldest()
	}
	return w.err
}

// Close writes what is waiting. It does not close the underlying writer.
func (w *Writer) Close() error {
	for w.err == nil && len(w.waiting) > 0 {
		w.err = w.writeOldest()
	}
	if w.err != nil {
		return w.err
	}
	w.err = errWriterClosed
	return w.out.Flush()
}

func (w *Writer) enqueue(m Message) error {
	number := w.senders.messages + 1
	if len(m.Data) > maxMessageBytes {
		return fmt.Errorf("message %d: length %d exceeds limit %d", number, len(m.Data), maxMessageBytes)
	}
	if m.Time < 0 || m.Time > maxPcapTime {
		return fmt.Errorf("message %d: time %v is outside the range of a pcap file", number, m.Time)
	}
	m.Data = bytes.Clone(m.Data)
	o, err := w.senders.accept(m)
	if err != nil {
		return fmt.Errorf("message %d: %w", number, err)
	}
	w.waiting = append(w.waiting, o)
	w.waitingBytes += len(m.Data)
	return nil
}

// writeOldest writes one packet for each piece of the first waiting message.
func (w *Writer) writeOldest() error {
	o := w.waiting[0]
	w.waiting[0], w.waiting = nil, w.waiting[1:]
	w.waitingBytes -= len(o.Data)
	w.leaveGaps(o)
	o.sender.numberThrough(o)

	id := uint16(serverID)
	if o.Outbound {
		id = clientID
	}
	label := transport.Label(o.Data, o.Outbound, o.sequence)
	label.ID = o.id
	for i, f := range transport.Pieces(label, o.Data) {
		// The sender's clock starts at 1, since 0 is the mark of a sender that has none.
		p := transport.Packet{
			Sequence: o.firstPacket + uint32(i), Flags: transport.FlagKeyed | transport.FlagFragments,
			ID: id, Time: uint16(o.Time/time.Second) + 1, Fragments: []transport.Fragment{f},
		}
		if !o.Outbound && len(w.Clock) > 0 && w.Clock[0].At <= o.Time {
			p.Flags, p.TimeSync = p.Flags|transport.FlagTimeSync, (o.Time - w.Clock[0].Offset).Seconds()
			w.Clock = w.Clock[1:]
		}
		w.packet = p.Append(w.packet[:0], o.keys[i])
		if err := w.writeFrame(o); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) writeFrame(o *outgoing) error {
	link := layers.Ethernet{SrcMAC: serverMAC, DstMAC: clientMAC, EthernetType: layers.EthernetTypeIPv4}
	ip := layers.IPv4{Version: 4, TTL: 64, Protocol: layers.IPProtocolUDP, SrcIP: o.sender.server, DstIP: clientIP}
	if w.IsLive {
		ip.DstIP = liveClientIP
	}
	udp := layers.UDP{SrcPort: firstServerPort + 1, DstPort: clientPort}
	if o.Outbound {
		link.SrcMAC, link.DstMAC = link.DstMAC, link.SrcMAC
		ip.SrcIP, ip.DstIP = ip.DstIP, ip.SrcIP
		udp.SrcPort, udp.DstPort = clientPort, firstServerPort
	}
	if err := udp.SetNetworkLayerForChecksum(&ip); err != nil {
		return err
	}
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	if err := gopacket.SerializeLayers(w.frame, options, &link, &ip, &udp, gopacket.Payload(w.packet)); err != nil {
		return err
	}
	frame := w.frame.Bytes()
	info := gopacket.CaptureInfo{Timestamp: time.Unix(0, int64(o.Time)), CaptureLength: len(frame), Length: len(frame)}
	return w.pcap.WritePacket(info, frame)
}

// IsConversion reports whether a capture that begins with these bytes is a Writer's copy of some log.
func IsConversion(head []byte) bool {
	const addressesAt = 24 + 16 + 14 + 12 // after the headers of the file, the record and Ethernet, and within that of IP
	if len(head) < addressesAt+2*net.IPv4len {
		return false
	}
	from, to := net.IP(head[addressesAt:][:net.IPv4len]), net.IP(head[addressesAt+net.IPv4len:][:net.IPv4len])
	return from.Equal(clientIP) && to.Equal(serverIP(1)) || from.Equal(serverIP(1)) && to.Equal(clientIP)
}
