package junit_test

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/junit"
)

func TestEachKindOfCaseIsCounted(t *testing.T) {
	var out strings.Builder
	require.NoError(t, junit.Write(&out, "s", []junit.Case{
		{Name: "a"},
		{Name: "b", Failure: &junit.Problem{Message: "m", Type: "rule", Text: "story"}},
		{Name: "c", Error: &junit.Problem{Message: "cut"}},
		{Name: "d", Skipped: &junit.Problem{Message: "known"}},
	}))
	assert.Contains(t, out.String(), `<testsuite name="s" tests="4" failures="1" errors="1" skipped="1">`)
	assert.Contains(t, out.String(), `<testcase name="a" classname="s"></testcase>`)
	assert.Contains(t, out.String(), `<failure message="m" type="rule">story</failure>`)
}

func TestAnyTextGivesValidXML(t *testing.T) {
	const given, want = "<&\"']]>\x00\x1b\xff\uffff\n\té", "<&\"']]>\ufffd\ufffd\ufffd\ufffd\n\té"
	var out bytes.Buffer
	require.NoError(t, junit.Write(&out, given, []junit.Case{{Name: given, Output: given, Failure: &junit.Problem{Message: given, Text: given}}}))
	var read struct {
		Cases []junit.Case `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(out.Bytes(), &read))
	assert.Equal(t, []junit.Case{{Name: want, Output: want, Failure: &junit.Problem{Message: want, Text: want}}}, read.Cases)
}
