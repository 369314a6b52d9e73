package briefing

import (
	"os"
	"path/filepath"
	"testing"

	"wegate/context/internal/filetest"
)

func TestFrozenSessionHearsOfItsOwnFiles(t *testing.T) {
	_, in := setUp(t, filetest.Files{"p/AGENTS.md": "M-first", "p/own/notes.md": "M-notes"})
	rules, soul := filepath.Join(in.Dir, "AGENTS.md"), filepath.Join(in.Dir, "own", "soul.md")
	in.Native = Native{Frozen: true, Files: []NativeFile{{Path: rules}, {Path: soul}, {Path: filepath.Join(in.Dir, "own", "notes.md")}}}
	s := new(Loader).Load(in)
	if text := s.Since("") + s.Since(s.Digest()); text != "" {
		t.Errorf("a session that loaded everything is told %q", text)
	}
	for _, step := range []struct {
		do              func() error
		present, absent string
	}{
		{do: func() error { return os.WriteFile(rules, []byte("M-second"), 0o600) }, present: "M-second", absent: "M-notes listed"},
		{do: func() error { return os.WriteFile(soul, []byte("M-soul"), 0o600) }, present: "M-soul listed", absent: "M-second"},
		{do: func() error { return os.Remove(rules) }, present: "listed soul.md", absent: "AGENTS.md Disregard"},
	} {
		if err := step.do(); err != nil {
			t.Fatal(err)
		}
		told := s.Digest()
		s = new(Loader).Load(in)
		wantMarkers(t, s.Since(told), step.present, step.absent)
	}
}
