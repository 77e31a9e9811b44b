GO ?= go
GOLANGCI_LINT_VERSION := 2.15.0

.PHONY: build demo test lint

build:
	$(GO) build -o bin/ ./cmd/acreplay

demo: build
	@bin/acreplay demo

test:
	$(GO) test ./...

lint:
	@bin/golangci-lint version 2>/dev/null | grep -qF 'version $(GOLANGCI_LINT_VERSION) ' || \
		GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
	bin/golangci-lint run ./...
	$(GO) vet ./...
