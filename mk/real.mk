# Tests with real agents and vendor SDKs. They need Linux on x86-64, npm,
# Python 3.11 to 3.13 with venv, and the commands unshare and ip.
REAL := $(CACHE)/wegate-real
REAL_RUN ?= TestReal
REAL_PACKAGES ?= $(sort $(dir $(shell grep -rl --include='*_test.go' '^func TestReal' .)))

.PHONY: test-real install-real

install-real:
	test/real/install '$(REAL)'

test-real: install-real
	go mod download
	WEGATE_REAL='$(REAL)' test/real/offline go test -tags real -count=1 -p 1 -timeout 40m -run '$(REAL_RUN)' $(REAL_PACKAGES)
