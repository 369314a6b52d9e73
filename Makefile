VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
# Not every shell expands the ~ in PREFIX=~/x.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
# Tools and real agents are installed here, outside the checkout.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)

GOLANGCI_VERSION := v2.12.2
GOLANGCI_DIR := $(CACHE)/wegate-tools/golangci-lint-$(GOLANGCI_VERSION)
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT_DIR := $(CACHE)/wegate-tools/actionlint-$(ACTIONLINT_VERSION)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
TEST_BINARY := $(CURDIR)/bin/test/wegate$(shell go env GOEXE)
# The race detector leaves out SQLite. That is C translated to Go: it keeps its
# data outside Go's heap, where no race is seen, and is very slow when watched.
RACE := $(if $(filter -race,$(TESTFLAGS)),-race -gcflags='modernc.org/sqlite/lib=-race=false -dwarf=false')
# macOS reaches its temporary folder through a link, and by a path that leaves no room for a socket's name.
TEST_ENV := $(if $(filter darwin,$(shell go env GOHOSTOS)),TMPDIR=/private/tmp)

.PHONY: build run demo test test-binary compile-tests soak bench lint install-lint install clean

build:
	$(BUILD) -o bin/wegate ./cmd/wegate

run: build
	bin/wegate start

demo: build
	go run ./tools/demo bin/wegate

# TESTFLAGS=-race adds the race detector, which needs a C compiler.
test: test-binary
	$(TEST_ENV) WEGATE_BINARY='$(TEST_BINARY)' go test -count=1 $(RACE) $(TESTFLAGS) ./...

# One binary serves the end-to-end tests of every package.
test-binary:
	go build $(RACE) -ldflags '-s -w' -o '$(TEST_BINARY)' ./cmd/wegate

# Compiles what `make lint` and `make test-real` share, so that they can run side by side.
compile-tests:
	go list -export -test -tags real ./... >/dev/null

# `make test` runs the same with a few kills.
soak:
	go test -count=1 -v -timeout 60m ./test/soak -kills 1000 -seed $(or $(SEED),1)

# The figures of docs/performance.md that need no other gateway.
bench:
	go test -run '^$$' -bench 'Turn' -benchtime 1500x -timeout 30m ./test/bench
	go test -run '^$$' -bench 'LargeAnswer' -benchtime 3x ./test/bench
	go test -run '^$$' -bench 'Cost' -benchtime 10x ./internal/agent/acp
	go test -run '^$$' -bench 'Find|Clip' -benchtime 10x ./test/bench
	go test -run '^$$' -bench 'ConfinedStart' -benchtime 200x ./test/bench
	go test -run '^$$' -bench 'Check' -benchtime 1x ./internal/figures
	go test -run '^$$' -bench 'LongRun|Record' -benchtime 1x -timeout 30m ./test/bench
	go test -run '^$$' -bench . -timeout 30m ./internal/changes ./internal/notes/document

lint: install-lint
	'$(GOLANGCI_DIR)/bin/golangci-lint' run ./...
	go vet -tags real ./...
	'$(ACTIONLINT_DIR)/bin/actionlint'

install-lint: $(GOLANGCI_DIR)/bin/golangci-lint $(ACTIONLINT_DIR)/bin/actionlint

# conda-forge has it ready-made; building it takes minutes.
$(GOLANGCI_DIR)/bin/golangci-lint:
	{ command -v micromamba && micromamba create -q -y -p $(GOLANGCI_DIR) -c conda-forge golangci-lint=$(GOLANGCI_VERSION:v%=%); } || \
		GOBIN=$(GOLANGCI_DIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(ACTIONLINT_DIR)/bin/actionlint:
	{ command -v micromamba && micromamba create -q -y -p $(ACTIONLINT_DIR) -c conda-forge actionlint=$(ACTIONLINT_VERSION:v%=%); } || \
		GOBIN=$(ACTIONLINT_DIR)/bin go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/wegate '$(DESTDIR)$(PREFIX)/bin/wegate'

clean:
	rm -rf bin dist

include $(wildcard mk/*.mk)
