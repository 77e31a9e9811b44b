// Package script holds what users write and keep for bots: the kit of classes to play with, and cases.
//
// A case is the requests of one episode, with items named by their roles:
//
//	acreplay-case 1
//	a drop a.darts
//	wait
//	a merge a.darts a.darts2 all
//	b put a.darts b
//
// The requests up to each "wait" are one step. They are sent together, and so overlap.
package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/textfile"
	"github.com/acreplay/acreplay/internal/words"
)

// Verb is what a request asks for.
type Verb string

// The verbs.
const (
	Put        Verb = "put"
	Drop       Verb = "drop"
	Wield      Verb = "wield"
	OffHand    Verb = "wield-off-hand"
	Give       Verb = "give"
	Split      Verb = "split"
	SplitDrop  Verb = "split-drop"
	SplitWield Verb = "split-wield"
	Merge      Verb = "merge"
	Use        Verb = "use"
	Close      Verb = "close"
	Buy        Verb = "buy"
	Sell       Verb = "sell"
	SellBoth   Verb = "sell-both"
	Trade      Verb = "trade"
	Offer      Verb = "offer"
	Accept     Verb = "accept"
	Decline    Verb = "decline"
	Reset      Verb = "reset-trade"
	EndTrade   Verb = "end-trade"
	// Relog logs a bot out and in again, and LogOff leaves it out until the census.
	Relog  Verb = "relog"
	LogOff Verb = "logoff"
)

// arguments holds those of each verb, as its usage has them.
var arguments = map[Verb]string{
	Put: "ITEM CONTAINER", Drop: "ITEM", Wield: "ITEM", OffHand: "ITEM", Give: "ITEM RECEIVER AMOUNT",
	Split: "STACK CONTAINER AMOUNT", SplitDrop: "STACK AMOUNT", SplitWield: "STACK AMOUNT", Merge: "STACK STACK AMOUNT",
	Use: "CONTAINER", Close: "CONTAINER", Buy: "WARE AMOUNT", Sell: "ITEM", SellBoth: "ITEM ITEM",
	Trade: "", Offer: "ITEM", Accept: "", Decline: "", Reset: "", EndTrade: "", Relog: "", LogOff: "",
}

// TakesItem reports whether a verb has any argument.
func TakesItem(verb Verb) bool { return arguments[verb] != "" }

// Request is one line of a case. A field that its verb does not take is empty.
type Request struct {
	// Bot is 0 for a, and 1 for b.
	Bot          int
	Verb         Verb
	Item, Target Role
	Amount       Amount
}

// String returns its line.
func (r Request) String() string {
	return strings.Join(strings.Fields(fmt.Sprint(Bots[r.Bot], " ", r.Verb, " ", r.Item, " ", r.Target, " ", r.Amount)), " ")
}

// Step holds requests that are sent together. Each bot's go in one packet.
type Step []Request

// Case is the steps of an episode. After each the bots wait until the server is quiet.
type Case []Step

// Requests counts them.
func (c Case) Requests() (n int) {
	for _, step := range c {
		n += len(step)
	}
	return n
}

// Lines returns one for each request and each wait.
func (c Case) Lines() (lines []string) {
	for i, step := range c {
		if i > 0 {
			lines = append(lines, wait)
		}
		for _, r := range step {
			lines = append(lines, r.String())
		}
	}
	return lines
}

const (
	header, version = "acreplay-case", "1"
	wait            = "wait"
	// A step must fit into one packet, and a case into the time for which a chest keeps its contents.
	maxStep, maxSteps = 8, 40
)

// Text returns the case's file, with a comment at its head.
func (c Case) Text(comment string) string {
	lines := []string{header + " " + version}
	for _, line := range splitLines(comment) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "# "+line)
		}
	}
	return strings.Join(slices.Concat(lines, c.Lines()), "\n") + "\n"
}

// splitLines takes every kind of line end, since a comment would else swallow the requests after it.
func splitLines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// ReadCase reads one from a file.
func ReadCase(path string) (Case, error) {
	text, err := textfile.Read(path, "a case", 1<<18)
	if err != nil {
		return nil, err
	}
	c, err := ParseCase(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// ParseCase reads what Text returns.
func ParseCase(text string) (Case, error) {
	c, hasHeader := Case{nil}, false
	for i, line := range splitLines(text) {
		line, _, _ = strings.Cut(line, "#")
		fields, step := strings.Fields(line), &c[len(c)-1]
		var err error
		switch {
		case len(fields) == 0:
		case !hasHeader:
			hasHeader, err = true, checkHeader(fields)
		case len(fields) == 1 && fields[0] == wait:
			if len(*step) > 0 {
				c = append(c, nil)
			}
		case len(c) > maxSteps || len(*step) == maxStep:
			err = fmt.Errorf("a case may have %d steps, of %d requests each", maxSteps, maxStep)
		default:
			var r Request
			r, err = parseRequest(fields)
			*step = append(*step, r)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if !hasHeader {
		return nil, checkHeader([]string{""})
	}
	return slices.DeleteFunc(c, func(step Step) bool { return len(step) == 0 }), nil
}

func checkHeader(fields []string) error {
	switch {
	case fields[0] != header || len(fields) != 2:
		return fmt.Errorf("this is no case of bots, which begins with %q", header+" "+version)
	case fields[1] != version:
		return fmt.Errorf("this case has version %.20s, and this acreplay reads version %s", fields[1], version)
	}
	return nil
}

func parseRequest(fields []string) (r Request, err error) {
	if r.Bot = slices.Index(Bots[:], Role(fields[0])); r.Bot < 0 || len(fields) < 2 {
		return r, fmt.Errorf("%.60q is neither %q nor a request, which begins with a or b and a verb", strings.Join(fields, " "), wait)
	}
	r.Verb, fields = Verb(fields[1]), fields[2:]
	usage, isVerb := arguments[r.Verb]
	if !isVerb {
		return r, words.Unknown("verb", string(r.Verb), Verbs())
	}
	if len(fields) != len(strings.Fields(usage)) {
		return r, fmt.Errorf("want %q", strings.TrimSpace(fmt.Sprint(Bots[r.Bot], " ", r.Verb, " ", usage)))
	}
	for i := 0; i < len(fields) && err == nil; i++ {
		switch {
		case strings.Fields(usage)[i] == "AMOUNT":
			r.Amount, err = parseAmount(fields[i])
		case i == 0:
			r.Item, err = parseRole(fields[i])
		default:
			r.Target, err = parseRole(fields[i])
		}
	}
	if r.Verb == Give && r.Target == TheVendor {
		return r, errors.New("a gift to the vendor cannot be counted, since she may keep it or not")
	}
	return r, err
}

// Verbs lists them all.
func Verbs() (verbs []string) {
	for verb := range arguments {
		verbs = append(verbs, string(verb))
	}
	slices.Sort(verbs)
	return verbs
}
