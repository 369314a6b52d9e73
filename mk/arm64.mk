# Runs the build for Linux on arm64 under qemu-user: the demo, and the packages
# whose code depends on the processor. Those are SQLite, which is translated for
# each one, the ciphers and hashes, which are assembly, and direct system calls.
# A test that starts its own binary cannot be here: that would need binfmt_misc.
ARM64_PACKAGES := ./internal/store ./internal/changes ./ilink ./wecom ./context/briefing
ARM64_DIR := $(CURDIR)/bin/test/arm64
FOR_ARM64 := GOOS=linux GOARCH=arm64

.PHONY: test-arm64

test-arm64:
	@command -v qemu-aarch64 >/dev/null || { echo 'qemu-aarch64 is missing: install qemu-user' >&2; exit 1; }
	$(FOR_ARM64) $(BUILD) -o '$(ARM64_DIR)/wegate' ./cmd/wegate
	printf '#!/bin/sh\nexec "%s" "%s" "$$@"\n' "$$(command -v qemu-aarch64)" '$(ARM64_DIR)/wegate' >'$(ARM64_DIR)/emulated'
	chmod +x '$(ARM64_DIR)/emulated'
	'$(ARM64_DIR)/emulated' version | grep linux/arm64
	WEGATE_BINARY='$(ARM64_DIR)/emulated' go test -count=1 -run '^TestDemo$$' ./test/cli
	$(FOR_ARM64) CGO_ENABLED=0 go test -trimpath -count=1 -exec qemu-aarch64 $(ARM64_PACKAGES)
