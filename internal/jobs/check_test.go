package jobs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/config"
)

func TestCheckNamesWhatIsMissing(t *testing.T) {
	home := t.TempDir()
	self, _ := os.Executable()
	err := os.WriteFile(filepath.Join(home, config.FileName), []byte(`
projects.notes = { dir = "~/notes", agent = "capture" }
mcp.stock.command = ["no-server"]
notifiers.mail.command = ["no-mail"]
jobs.good.steps = [{ name = "a", run = ['`+self+`'] }]
[jobs.bad]
notify_fallback = "mail"
steps = [
  { name = "a", run = ["no-script"], schema = "no.json" },
  { name = "b", mcp = { server = "stock", tool = "t" } },
  { name = "c", prompt = "write" },
]`), 0o600)
	cfg, loadErr := config.Load(home, config.Env{UserHome: home})
	if err := errors.Join(err, loadErr); err != nil {
		t.Fatal(err)
	}
	wants := []string{"step a: the schema", "step a: the program no-script", "step b: the program no-server", "step c: capture", "notifier mail: the program no-mail"}
	problems := append(Check(cfg, cfg.Job("good")), Check(cfg, cfg.Job("bad"))...)
	if len(problems) != len(wants) {
		t.Fatalf("got %q", problems)
	}
	for i, want := range wants {
		if !strings.HasPrefix(problems[i].Error(), "job bad, "+want) {
			t.Errorf("got %q, want %q", problems[i], want)
		}
	}
}
