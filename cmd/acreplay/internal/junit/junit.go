// Package junit writes results in the JUnit XML that CI servers display.
//
//	err := junit.Write(w, "acreplay replay", []junit.Case{{Name: "bow.jsonl"}})
package junit

import (
	"encoding/xml"
	"io"
)

// Case is one test. With neither Failure nor Error it has passed.
type Case struct {
	Name string `xml:"name,attr"`
	// Failure is a broken rule, and Error says why the test could not run.
	Failure *Problem `xml:"failure"`
	Error   *Problem `xml:"error"`
	// Skipped says why the test does not count.
	Skipped *Problem `xml:"skipped"`
	// Output is anything else worth reading.
	Output string `xml:"system-out,omitempty"`
}

// Problem is one line for a list, and the whole story.
type Problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type classedCase struct {
	Case
	Class string `xml:"classname,attr"`
}

type suite struct {
	counts
	Skipped int           `xml:"skipped,attr"`
	Cases   []classedCase `xml:"testcase"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suite suite `xml:"testsuite"`
}

// Write writes one suite. It holds no times, so equal results give equal
// bytes. A character that XML forbids becomes U+FFFD.
func Write(w io.Writer, name string, cases []Case) error {
	s := suite{counts: counts{Name: name, Tests: len(cases)}}
	for _, c := range cases {
		switch {
		case c.Error != nil:
			s.Errors++
		case c.Failure != nil:
			s.Failures++
		case c.Skipped != nil:
			s.Skipped++
		}
		s.Cases = append(s.Cases, classedCase{c, name})
	}
	text, err := xml.MarshalIndent(document{counts: s.counts, Suite: s}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

// Edited returns a copy of cases in which edit has had its way with every text.
func Edited(cases []Case, edit func(string) string) []Case {
	edited := make([]Case, len(cases))
	for i, c := range cases {
		c.Name, c.Output = edit(c.Name), edit(c.Output)
		for _, p := range []**Problem{&c.Failure, &c.Error, &c.Skipped} {
			if *p != nil {
				*p = &Problem{Message: edit((*p).Message), Type: (*p).Type, Text: edit((*p).Text)}
			}
		}
		edited[i] = c
	}
	return edited
}
