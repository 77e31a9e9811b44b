package words

// Quotes finds the strings in double quotes of one text, from left to right, in linear time.
type Quotes struct {
	Text string
	// openUntil is where the last string that was never closed broke off. None that starts before it is closed either.
	openUntil int
}

// LengthAt returns the length of the string that starts at an index, or 0 if none starts there and ends in the same line.
func (q *Quotes) LengthAt(start int) int {
	if start >= len(q.Text) || q.Text[start] != '"' || start < q.openUntil {
		return 0
	}
	at, isEscaped := start+1, false
	for ; at < len(q.Text) && q.Text[at] != '\n'; at++ {
		if q.Text[at] == '"' && !isEscaped {
			return at + 1 - start
		}
		isEscaped = !isEscaped && q.Text[at] == '\\'
	}
	q.openUntil = at
	return 0
}
