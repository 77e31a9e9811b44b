package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/acreplay/acreplay/replay/internal/acr"
	"github.com/acreplay/acreplay/replay/internal/capture/container"
)

const wantedFormats = "want an acreplay log (.jsonl, .acr) or a capture (pcap, pcapng, holtburger, Dereth, ACE packet log)"

// textLogKey also matches records, so that a log without its header line is
// told just that.
var textLogKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"acreplay"\s*:|^[^\n]*"(in|out|input)"\s*:`)
})

// otherKinds lists files that get mistaken for logs, by what they hold at an offset.
var otherKinds = []struct {
	offset      int
	magic, what string
}{
	{0, "\x89PNG", "a PNG image"},
	{0, "\xff\xd8\xff", "a JPEG image"},
	{0, "GIF8", "a GIF image"},
	{0, "%PDF-", "a PDF document"},
	{0, "\x7fELF", "a program"},
	{0, "MZ\x90", "a Windows program"},
	{0, "SQLite format 3", "an SQLite database"},
	{0, "7z\xbc\xaf", "a 7z archive, which must be unpacked first"},
	{0, "Rar!", "a RAR archive, which must be unpacked first"},
	{0, "\xfd7zXZ", "xz data, which must be unpacked first"},
	{4, "1AY&SY", "bzip2 data, which must be unpacked first"},
	{257, "ustar", "a tar archive, which must be unpacked first"},
	{0, "PK\x03\x04", "a zip archive within another wrapping, which must be unpacked first"},
	{0, "GMBU", "a Network Monitor capture, which Wireshark can save as pcapng"},
	{0, "version https://git-lfs", `a Git LFS pointer, whose file "git lfs pull" fetches`},
}

func trimTextStart(head []byte) []byte {
	return bytes.TrimLeft(head, "\ufeff \t\r\n")
}

// IsTextLog reports whether a file that starts with head is a text log.
func IsTextLog(head []byte) bool {
	text := trimTextStart(head)
	return bytes.HasPrefix(text, []byte("{")) && textLogKey().Match(text)
}

func isLog(head []byte) bool {
	_, isCapture := container.Detect(head)
	return isCapture || acr.Detect(head) || IsTextLog(head)
}

// mayBeLog is isLog for a file that has not been unwrapped.
func mayBeLog(head []byte) bool {
	undo, _ := layerOf(head)
	return undo != nil || isZip(head) || isLog(head)
}

// maxPreambleBytes is how far into a text the first packet of an ACE log is looked for.
const maxPreambleBytes = 64 << 20

// findPacketHeading returns the first line of a text that opens an entry of
// ACE's packet log, or nil. It gives up on binary data.
func findPacketHeading(in io.Reader) []byte {
	lines := bufio.NewReaderSize(io.LimitReader(in, maxPreambleBytes), HeadBytes)
	for {
		line, err := lines.ReadSlice('\n')
		if bytes.Contains(line, []byte(" Packet (Len: ")) {
			if format, ok := container.Detect(line); ok && format == container.ACELog {
				return line
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) || bytes.IndexByte(line, 0) >= 0 {
			return nil
		}
	}
}

// NotALog says what a file is instead. It quotes none of it.
func NotALog(head []byte) error {
	if len(head) == 0 {
		return errors.New("the file is empty")
	}
	return fmt.Errorf("not a log but %s: %s", describeFile(head), wantedFormats)
}

func describeFile(head []byte) string {
	for _, kind := range otherKinds {
		if bytes.HasPrefix(head[min(kind.offset, len(head)):], []byte(kind.magic)) {
			return kind.what
		}
	}
	text := trimTextStart(head)
	switch {
	case len(text) == 0:
		return "only blank space"
	case bytes.ContainsFunc(text, func(c rune) bool { return c < '\a' }):
		return "binary data of an unknown kind"
	case text[0] == '{' || text[0] == '[' && bytes.IndexAny(trimTextStart(text[1:]), `{"]`) == 0:
		return `JSON that does not start with the line {"acreplay": 1}`
	case text[0] == '<':
		return "HTML or XML"
	}
	return "plain text"
}
