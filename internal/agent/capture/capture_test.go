package capture_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/capture"
	"wegate/internal/agent/failure"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

var lateEvening = time.Date(2026, 6, 2, 23, 59, 0, 0, time.FixedZone("CST", 8*3600))

func TestSuite(t *testing.T) {
	agenttest.Run(t, agenttest.Fixture{New: func(_ *testing.T, dir string) agent.Agent { return capture.New(dir, i18n.Chinese) }})
}

func newVault(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "notes")
	files[".obsidian/daily-notes.json"] = &fstest.MapFile{Data: []byte(`{"folder": "日记"}`)}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func ask(t *testing.T, dir string, level agent.Level, messages ...agent.Message) (*agenttest.Recorder, error) {
	t.Helper()
	s, err := capture.New(dir, i18n.English).Open(t.Context(), agent.Setup{})
	if err != nil || s.ID() != "" {
		t.Fatalf("Open = %v, %v", s, err)
	}
	r := new(agenttest.Recorder)
	_, err = s.Ask(t.Context(), agent.Prompt{Header: "header", Briefing: "rules", Messages: messages, Permissions: level}, r)
	return r, err
}

func TestEachMessageGoesToItsOwnDay(t *testing.T) {
	dir := newVault(t, fstest.MapFS{"photo.jpg": {}})
	r, err := ask(t, dir, agent.Ask,
		agent.Message{Text: "买牛奶", SentAt: lateEvening},
		agent.Message{Files: []string{filepath.Join(dir, "photo.jpg")}, SentAt: lateEvening},
		agent.Message{Text: "早安", SentAt: lateEvening.Add(time.Minute)})
	if want := "Added to 日记/2026-06-02.md in notes.\nAdded to 日记/2026-06-03.md in notes."; err != nil || r.Answer() != want {
		t.Errorf("answer %q, %v", r.Answer(), err)
	}
	for name, want := range map[string]string{"2026-06-02.md": "买牛奶\n\n![[photo.jpg]]\n", "2026-06-03.md": "早安\n"} {
		if got, err := os.ReadFile(filepath.Join(dir, "日记", name)); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
	calls := r.Calls()
	if len(calls) != 3 || len(r.Requests()) != 0 {
		t.Fatalf("calls %+v, requests %+v", calls, r.Requests())
	}
	if c := calls[2]; c.Kind != agent.Edit || c.Status != agent.Completed || c.Paths[0] != filepath.Join(dir, "日记", "2026-06-03.md") {
		t.Errorf("the last call is %+v", c)
	}
	if c := calls[2]; c.Arguments != `{"text":"早安"}` || c.StartedAt.IsZero() || c.EndedAt.Before(c.StartedAt) {
		t.Errorf("the last call lacks its arguments or times: %+v", c)
	}
}

func TestSaysWhyNothingWasWritten(t *testing.T) {
	for _, c := range []struct {
		level      agent.Level
		text, want string
	}{{agent.ReadOnly, "hi", "read-only"}, {agent.Edits, " \n", "empty"}} {
		dir := newVault(t, fstest.MapFS{})
		r, err := ask(t, dir, c.level, agent.Message{Text: c.text, SentAt: lateEvening})
		if names, _ := os.ReadDir(dir); err != nil || !strings.Contains(r.Answer(), c.want) || len(names) != 1 || len(r.Calls()) != 0 {
			t.Errorf("%+v: answer %q, %v, files %v", c, r.Answer(), err, names)
		}
	}
}

func TestFailureClaimsNoSave(t *testing.T) {
	dir := newVault(t, fstest.MapFS{"日记/.2026-06-02.md.icloud": {}})
	r, err := ask(t, dir, agent.Edits, agent.Message{Text: "hi", SentAt: lateEvening})
	if !errors.Is(err, textfile.ErrNotDownloaded) || r.Answer() != "" || r.Calls()[0].MayHaveActed() {
		t.Errorf("answer %q, %v, calls %+v", r.Answer(), err, r.Calls())
	}
	if said := failure.Explain(i18n.English, "capture", err, nil); !strings.Contains(said, "not downloaded") {
		t.Errorf("the user is told %q", said)
	}
}

func TestNoteOutsideIsRefused(t *testing.T) {
	dir := newVault(t, fstest.MapFS{})
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "日记")); err != nil {
		t.Fatal(err)
	}
	_, err := ask(t, dir, agent.Edits, agent.Message{Text: "hi", SentAt: lateEvening})
	if said := failure.Explain(i18n.English, "capture", err, nil); !strings.Contains(said, "outside the project") {
		t.Errorf("%v: the user is told %q", err, said)
	}
}

func TestAResumedTurnDoesNotWriteTwice(t *testing.T) {
	dir := newVault(t, fstest.MapFS{"日记/2026-06-02.md": {Data: []byte("早安\n\n买牛奶\n")}})
	s, err := capture.New(dir, i18n.English).Open(t.Context(), agent.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"买牛奶", "牛奶"} {
		p := agent.Prompt{Resumed: true, Messages: []agent.Message{{Text: text, SentAt: lateEvening}}}
		if _, err := s.Ask(t.Context(), p, new(agenttest.Recorder)); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := textfile.Read(filepath.Join(dir, "日记", "2026-06-02.md")); got != "早安\n\n买牛奶\n\n牛奶\n" {
		t.Errorf("the note holds %q", got)
	}
}
