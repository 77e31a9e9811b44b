package invariants

// NewJudge is for the tests that feed a judge with no log behind it.
var NewJudge = newJudge
