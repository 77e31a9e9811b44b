package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/transport"
)

const (
	// worldTick is how often the server sends to each client, and worldMessages how many messages it sends then.
	worldTick     = 500 * time.Millisecond
	worldMessages = 4
	giftEvery     = time.Minute
)

func dupesRow(l *lab) ([]line, error) {
	var commands [2][]string
	for i, clients := range []int{200, 20} {
		path := l.path(fmt.Sprintf("world-%d.pcap", clients))
		if err := writeWorld(l.ctx, path, clients, time.Hour); err != nil {
			return nil, err
		}
		commands[i] = []string{l.acreplay, "dupes", path, "--json"}
	}
	many, few, err := l.compare(l.weigh, commands[0], commands[1])
	if err != nil {
		return nil, err
	}
	var seen struct{ Clients, Transfers int }
	if err := json.Unmarshal(many.output, &seen); err != nil || seen.Clients != 200 || seen.Transfers < 200*50 {
		return nil, fmt.Errorf("dupes did not follow every client's gifts: %.300s", many.output)
	}
	return []line{
		{"`dupes` on an hour of 200 clients against 20: time", span(many.wall), span(few.wall), many.wall / few.wall, "", atMost(12)},
		{"The same: peak memory", size(many.megabytes), size(few.megabytes), many.megabytes, " MB", atMost(500)},
	}, nil
}

// citizen is one client of a world, with the numbers of its two streams.
type citizen struct {
	*town
	port               layers.UDPPort
	packets, fragments [2]uint32
}

// writeWorld writes a capture as if taken at a server. Every player hunts and loots, and gives the next one an item each minute.
func writeWorld(ctx context.Context, path string, clients int, length time.Duration) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	out := pcapgo.NewWriter(buffered)
	err = out.WriteFileHeader(65535, layers.LinkTypeRaw)
	citizens := make([]*citizen, clients)
	for i := range citizens {
		citizens[i] = &citizen{town: newTownOf(i, 100), port: layers.UDPPort(20000 + i), packets: [2]uint32{1, 1}}
		citizens[i].loots = true
	}
	for at := time.Duration(0); at < length && err == nil; at, err = at+worldTick, cmp.Or(err, ctx.Err()) {
		for i, c := range citizens {
			if at%giftEvery == 0 && len(c.carried) > 0 {
				c.give(citizens[(i+1)%clients].town)
			}
		}
		for _, c := range citizens {
			for sent := 0; (sent < worldMessages || len(c.queue) > 0) && err == nil; sent++ {
				err = c.write(out, at, c.next())
			}
		}
	}
	return errors.Join(err, buffered.Flush(), file.Close())
}

// give hands the newest item over, as ACE tells it.
func (t *town) give(to *town) {
	item := t.carried[len(t.carried)-1]
	t.carried = t.carried[:len(t.carried)-1]
	t.send(&wire.InventoryRemoveObject{Item: item})
	t.event(&wire.PutObjInContainer{Item: item, Container: to.player})
	t.send(&wire.DeleteObject{Object: item})
	to.send(&wire.CreateObject{Description: wire.Description{Object: item, Weenie: wire.WeenieDesc{Name: "Ring", Container: to.player}}})
	to.event(&wire.PutObjInContainer{Item: item, Container: to.player})
	to.carried = slices.Insert(to.carried, 0, item)
}

// write adds a packet with one message, which must fit in it.
func (c *citizen) write(out *pcapgo.Writer, at time.Duration, m *wire.Message) error {
	const serverID, serverPort, numbered = 11, 9000, 0x80000000
	c.packets[m.Dir]++
	c.fragments[m.Dir]++
	p := transport.Packet{
		Sequence: c.packets[m.Dir], Flags: transport.FlagFragments, ID: serverID, Time: uint16(at/time.Second) + 1,
		Fragments: []transport.Fragment{{Sequence: c.fragments[m.Dir], ID: numbered, Count: 1, Data: m.Bytes()}},
	}
	ip := layers.IPv4{Version: 4, TTL: 64, Protocol: layers.IPProtocolUDP, SrcIP: net.IP{198, 18, 0, 1}, DstIP: net.IP{192, 0, 2, 1}}
	udp := layers.UDP{SrcPort: serverPort + 1, DstPort: c.port}
	if m.Dir == wire.Out {
		ip.SrcIP, ip.DstIP, udp.SrcPort, udp.DstPort = ip.DstIP, ip.SrcIP, c.port, serverPort
	}
	frame := gopacket.NewSerializeBuffer()
	if err := gopacket.SerializeLayers(frame, gopacket.SerializeOptions{FixLengths: true}, &ip, &udp, gopacket.Payload(p.Append(nil, 0))); err != nil {
		return err
	}
	length := len(frame.Bytes())
	return out.WritePacket(gopacket.CaptureInfo{Timestamp: time.Unix(1, 0).Add(at), CaptureLength: length, Length: length}, frame.Bytes())
}
