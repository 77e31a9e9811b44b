package wire

// Blanks returns an empty message of each modelled code.
func Blanks() (blanks []*Message) {
	for _, blank := range makers {
		blanks = append(blanks, new(Build(blank().Body, 0, 0)))
	}
	return blanks
}
