GO ?= go
GOLANGCI_LINT_VERSION := 2.15.0
ACTIONLINT_VERSION := 1.7.12
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
DIST ?= dist

.PHONY: dist install-check slurm actionlint rust build demo test docs race race-all determinism bench bugs pairs soak damage servers power bots protocol lint wine

build:
	$(GO) build -ldflags '-X main.stampedVersion=$(VERSION)' -o bin/ ./cmd/acreplay

# Release archives and their checksums. TARGETS='windows/amd64' builds only that.
dist:
	$(GO) run ./cmd/internal/dist -version '$(or $(VERSION),devel)' -out '$(DIST)' $(TARGETS)

# Uses acreplay from an archive, from a clone and from another module.
install-check:
	GO='$(GO)' .ci/install

demo: build
	@bin/acreplay demo

test:
	$(GO) test ./...

# Writes the reference pages that come from the program.
docs:
	$(GO) test ./cmd/acreplay -run TestTheReferenceIsCurrent -update-reference

race:
	$(GO) test -race -run 'ShareNothing' ./sim

# Every test under the race detector, which takes many minutes. Each child process would else sleep for a second as it ends.
race-all:
	GORACE=atexit_sleep_ms=0 $(GO) test -race -timeout 40m ./...

# STRICT=1 fails on a target that this machine cannot run.
determinism:
	GO='$(GO)' .ci/determinism $(if $(STRICT),--strict)

# Each speed target beside its baseline. ROWS='jobs idle' measures only those.
bench:
	@$(GO) run ./cmd/internal/bench targets $(ROWS)

# How soon the search finds each planted bug, and how small the cases are.
bugs:
	$(GO) run ./cmd/internal/bench bugs

# The gate of --baseline on every pair of planted bugs: on cores, and on cores that are judged as another client is.
pairs:
	$(GO) run ./cmd/internal/bench pairs
	$(GO) run ./cmd/internal/bench pairs -adapter

# 100,000 episodes of bots on the correct model server, which must give no finding, and a search for each of its bugs from 20 seeds.
EPISODES ?= 100000
SEEDS ?= 20
bots:
	$(GO) run ./cmd/internal/bench bots -episodes $(EPISODES) -seeds $(SEEDS) -cases bin/bots

# A million runs on the correct core in each order class, which must give no error.
soak:
	$(GO) run ./cmd/internal/bench soak -cases bin/soak

# Damages captures in thousands of ways, and starts each recorded one at every tenth packet. Nobody may be blamed.
damage:
	$(GO) test ./replay -timeout 2h -run 'BlamesNobody|OneMissingPacket' -thorough
	$(GO) test ./invariants/server -timeout 1h -run 'BlamesNobody' -episodes 5000

# 100,000 generated sessions of one player, and 10,000 of two whose requests overlap, which must trip no rule on servers.
servers:
	$(GO) test ./fuzz -timeout 1h -run 'TripsNoRule' -sessions 100000
	$(GO) test ./invariants/server -timeout 1h -run 'TripNoRule' -episodes 10000

# Changes one thing at a time that a healthy server said, and counts how often the ledger notices.
power:
	$(GO) test ./invariants/server -timeout 1h -v -run 'OneChangedMessage' -changes 5000

# Runs the Windows build. Needs Debian's wine, wine64 and binutils-mingw-w64-x86-64.
wine:
	GO='$(GO)' .ci/wine

# What batching gains in the client protocol, and how soon a slow client's findings shrink.
protocol:
	$(GO) run ./cmd/internal/bench protocol

lint:
	@bin/golangci-lint version 2>/dev/null | grep -qF 'version $(GOLANGCI_LINT_VERSION) ' || \
		GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
	bin/golangci-lint run ./...
	$(GO) vet ./...

# Lints the Rust example, and tests it with and without its mistake.
rust:
	GO='$(GO)' .ci/rust

# Checks the GitHub Actions recipes.
actionlint:
	@bin/actionlint -version 2>/dev/null | grep -qx 'v$(ACTIONLINT_VERSION)' || \
		GOBIN='$(CURDIR)/bin' $(GO) install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)
	bin/actionlint examples/github-actions/*.yml

# Runs the Slurm recipe on a private one-node cluster. Needs Debian's slurm-wlm, munge, iproute2 and jq.
slurm: build
	ACREPLAY='$(CURDIR)/bin/acreplay' examples/slurm/try-locally
