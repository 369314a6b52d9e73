# Tests of the Windows build under Wine. They need Linux on x86-64, and the
# commands wine, ld, unshare and ip.
WINE_GO := CACHE='$(CACHE)' test/wine/go
WINDOWS_RUN ?= .
WINDOWS_PACKAGES ?= ./internal/daemon/control ./internal/util/proc

.PHONY: test-windows

test-windows:
	$(WINE_GO) build -ldflags '-s -w' -o bin/test/wegate.exe ./cmd/wegate
	$(WINE_GO) run ./tools/demo bin/test/wegate.exe >/dev/null
	$(WINE_GO) test -count=1 -run '$(WINDOWS_RUN)' $(WINDOWS_PACKAGES)
