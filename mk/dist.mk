# Release files: an archive for each target, a .deb for each Linux, and their
# checksums. They need only Go. For one: make dist TARGETS=linux/amd64
ALL_TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
TARGETS ?= $(ALL_TARGETS)
DIST ?= dist
STAGE = $(DIST)/.stage

.PHONY: dist cross-check

dist: build
	rm -rf '$(STAGE)'
	mkdir -p '$(STAGE)/completions'
	for shell in bash zsh fish powershell; do \
		bin/wegate completion $$shell >'$(STAGE)/completions/'$$shell || exit; \
	done
	for target in $(TARGETS); do \
		GOOS=$${target%/*} GOARCH=$${target#*/} $(BUILD) -o '$(STAGE)/'$$target/wegate ./cmd/wegate || exit; \
	done
	go run ./tools/pack -version '$(VERSION)' -stage '$(STAGE)' -out '$(DIST)' $(TARGETS)
	rm -rf '$(STAGE)'

# Builds and packs for the systems that `make test-real` cannot install. No source
# file of wegate depends on the processor, so one target of each compiles all of
# them. They are not optimised, which saves a quarter of the time, so they are not kept.
# With the flags of test/wine/go, `make test-windows` reuses what is compiled here.
CROSS_TARGETS ?= darwin/arm64 windows/amd64
cross-check: build
	out=$$(mktemp -d) && trap 'rm -rf "$$out"' EXIT && test/wine/overlay "$$out" && \
	GOMAXPROCS=1 $(MAKE) --assume-old=build dist DIST="$$out/dist" TARGETS='$(CROSS_TARGETS)' \
		BUILD="$(BUILD) -p $$(getconf _NPROCESSORS_ONLN) -overlay $$out/overlay.json -gcflags='all=-N -l -dwarf=false'" && \
	ls "$$out/dist"
