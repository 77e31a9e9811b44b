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
      # Imports point one way: cmd, fuzz, corpus, replay, invariants, sim, internal.
      # The upper tier of internal, named below, may also import sim and invariants.
      rules:
        internal-lower-tier:
          files:
            - "${base-path}/internal/**"
            - "!$test"
            - "!${base-path}/internal/{conduct,drive,dupes,faulty,inside,known,link,logtools,mirror,process,record,saved,transport}/**"
          deny:
            - {pkg: github.com/acreplay/acreplay/sim, desc: sim builds on the lower tier of internal}
            - {pkg: github.com/acreplay/acreplay/invariants, desc: invariants builds on the lower tier of internal}
        internal:
          files: ["${base-path}/internal/**", "!$test", "!${base-path}/internal/logtools/**"]
          deny:
            - {pkg: github.com/acreplay/acreplay/replay, desc: replay builds on internal}
            - {pkg: github.com/acreplay/acreplay/corpus, desc: corpus builds on internal}
            - {pkg: github.com/acreplay/acreplay/fuzz, desc: fuzz builds on internal}
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on internal}
        sim:
          files: ["${base-path}/sim/**", "!$test"]
          deny:
            - {pkg: github.com/acreplay/acreplay/invariants, desc: invariants builds on sim}
            - {pkg: github.com/acreplay/acreplay/replay, desc: replay builds on sim}
            - {pkg: github.com/acreplay/acreplay/corpus, desc: corpus builds on sim}
            - {pkg: github.com/acreplay/acreplay/fuzz, desc: fuzz builds on sim}
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on sim}
            - {pkg: os, desc: the core is a pure function of its steps}
            - {pkg: net, desc: the core is a pure function of its steps}
            - {pkg: math/rand, desc: the core is a pure function of its steps}
        invariants:
          files: ["${base-path}/invariants/**", "!$test"]
          deny:
            - {pkg: github.com/acreplay/acreplay/replay, desc: replay builds on invariants}
            - {pkg: github.com/acreplay/acreplay/corpus, desc: corpus builds on invariants}
            - {pkg: github.com/acreplay/acreplay/fuzz, desc: fuzz builds on invariants}
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on invariants}
        replay:
          files: ["${base-path}/replay/**", "!$test"]
          deny:
            - {pkg: github.com/acreplay/acreplay/corpus, desc: corpus builds on replay}
            - {pkg: github.com/acreplay/acreplay/fuzz, desc: fuzz builds on replay}
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on replay}
        corpus:
          files: ["${base-path}/corpus/**", "!$test"]
          deny:
            - {pkg: github.com/acreplay/acreplay/fuzz, desc: fuzz builds on corpus}
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on corpus}
        fuzz:
          files: ["${base-path}/fuzz/**", "!$test"]
          deny:
            - {pkg: github.com/acreplay/acreplay/cmd, desc: cmd builds on fuzz}
        cmd:
          files: ["${base-path}/cmd/acreplay/**"]
          deny:
            - {pkg: github.com/acreplay/acreplay/cmd/internal, desc: the benchmarks are no part of the program}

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
