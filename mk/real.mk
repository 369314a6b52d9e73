# Tests with real agents and vendor SDKs. They need Linux on x86-64, npm,
# Python 3.11 to 3.13 with venv, and the commands unshare and ip.
REAL := $(CACHE)/wegate-real
REAL_RUN ?= TestReal
# The longest go first, so that the others run beside them.
REAL_LONGEST := ./test/agents/ ./internal/agent/stdio/
REAL_PACKAGES ?= $(REAL_LONGEST) $(filter-out $(REAL_LONGEST),$(sort $(dir $(shell grep -rl --include='*_test.go' '^func TestReal' .))))

.PHONY: test-real install-real

install-real:
	test/real/install '$(REAL)'

test-real: install-real test-binary
	go mod download
	WEGATE_REAL='$(REAL)' WEGATE_BINARY='$(TEST_BINARY)' test/real/offline \
		go test -tags real -count=1 -p 2 -timeout 40m -run '$(REAL_RUN)' $(REAL_PACKAGES)
