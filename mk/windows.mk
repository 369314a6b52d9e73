# Runs the Windows build under Wine: the demo, and the packages that have code
# for Windows. It needs Linux on x86-64, and the commands wine, ld, unshare and ip.
WINDOWS_PACKAGES := ./test/platform ./internal/util/fswatch ./internal/util/proc ./internal/util/safefs ./internal/ops/service ./internal/daemon/control
# Files are slow under Wine, where all of internal/changes would take minutes.
WINDOWS_CHANGES := ^Test(ReceiptNames|LeftOut|Eviction|UndoLeavesLater|UndoByName|NamedFiles|KilledRunIsRolled)
WINE_GO := CACHE='$(CACHE)' test/wine/go

.PHONY: test-windows compile-windows install-wine

test-windows: install-wine
	$(WINE_GO) build -ldflags '-s -w' -o bin/test/wegate.exe ./cmd/wegate
	$(WINE_GO) run ./tools/demo bin/test/wegate.exe >/dev/null
	$(WINE_GO) test -count=1 -skip "^($$(grep '^Test' test/wine/skipped | paste -sd'|'))$$" $(WINDOWS_PACKAGES)
	$(WINE_GO) test -count=1 -run '$(WINDOWS_CHANGES)' ./internal/changes

compile-windows:
	$(WINE_GO) list -export -deps -test ./tools/demo ./internal/changes $(WINDOWS_PACKAGES) >/dev/null

install-wine:
	@command -v wine >/dev/null || { echo 'wine is missing: install wine and wine64' >&2; exit 1; }
	test/wine/prefix '$(CACHE)/wegate-wine/prefix'
