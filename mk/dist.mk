# Release files: an archive for each target, a .deb for each Linux, and their
# checksums. They need only Go. For one: make dist TARGETS=linux/amd64
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
STAGE = $(DIST)/.stage

.PHONY: dist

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
