package container

import (
	"bufio"
	"bytes"
	"errors"
)

var byteOrderMark = []byte("\xEF\xBB\xBF")

// nextLine returns the next line without its ending, valid until the next
// read, and whether it had an ending. A line over the limit comes back empty.
func (s *scanner) nextLine() (line []byte, ended bool, err error) {
	s.start = s.offset
	s.line++
	line, err = s.in.ReadSlice('\n')
	s.offset += int64(len(line))
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.finishLongLine(line)
	}
	if err != nil && (!isEnd(err) || s.offset == s.start) {
		return nil, false, s.readError(err)
	}
	if s.line == 1 {
		line = bytes.TrimPrefix(line, byteOrderMark)
	}
	return bytes.TrimRight(line, "\r\n"), err == nil, nil
}

func (s *scanner) finishLongLine(part []byte) ([]byte, error) {
	s.large = append(s.large[:0], part...)
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = s.in.ReadSlice('\n')
		s.offset += int64(len(part))
		if s.offset-s.start <= maxLineBytes {
			s.large = append(s.large, part...)
		}
	}
	if length := s.offset - s.start; length > maxLineBytes {
		s.warn("line %d at byte %d is skipped: length %d exceeds limit %d", s.line, s.start, length, maxLineBytes)
		return nil, err
	}
	return s.large, err
}
