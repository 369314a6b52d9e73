package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/config"
)

func TestBadSandboxKeys(t *testing.T) {
	for line, want := range map[string]string{
		`sandbox = "guest"`:        "guests",
		`sandbox_paths = ["data"]`: `write one such as "~/data"`,
		`guest_tools = ["list_["]`: `a pattern such as "list_*"`,
	} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, config.FileName), []byte("[projects.p]\ndir = '~/p'\n"+line), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(home, config.Env{UserHome: home}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
