version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Diagnostics have nowhere else to go, and closing what was only read loses nothing.
        - fmt.Fprintf
        - (*os.File).Close
        - (*github.com/acreplay/acreplay/replay.Log).Close
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Of this module, a folder may import only itself and the folders above it here. Tests may import any.
      rules:
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal]
          deny: &module [{pkg: github.com/acreplay/acreplay, desc: imports between the folders run one way}]
        sim:
          files: ["${base-path}/sim/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal, github.com/acreplay/acreplay/sim]
          deny: *module
        invariants:
          files: ["${base-path}/invariants/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal, github.com/acreplay/acreplay/sim, github.com/acreplay/acreplay/invariants]
          deny: *module
        replay:
          files: ["${base-path}/replay/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal, github.com/acreplay/acreplay/sim, github.com/acreplay/acreplay/invariants, github.com/acreplay/acreplay/replay]
          deny: *module
        corpus:
          files: ["${base-path}/corpus/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal, github.com/acreplay/acreplay/sim, github.com/acreplay/acreplay/invariants, github.com/acreplay/acreplay/replay, github.com/acreplay/acreplay/corpus]
          deny: *module
        fuzz:
          files: ["${base-path}/fuzz/**", "!$test"]
          list-mode: lax
          allow: [github.com/acreplay/acreplay/internal, github.com/acreplay/acreplay/sim, github.com/acreplay/acreplay/invariants, github.com/acreplay/acreplay/replay, github.com/acreplay/acreplay/corpus, github.com/acreplay/acreplay/fuzz]
          deny: *module

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/acreplay/acreplay

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
