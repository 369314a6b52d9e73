package safefs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestUpdateKeepsWhatIsSavedMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.md")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("one")
	err := Update(path, func(old []byte) ([]byte, error) {
		if string(old) == "one" {
			save("one two")
		}
		return append([]byte("new "), old...), nil
	})
	if got, _ := os.ReadFile(path); err != nil || string(got) != "new one two" {
		t.Errorf("the file holds %q (%v)", got, err)
	}

	err = Update(path, func(old []byte) ([]byte, error) {
		save(string(old) + "!")
		return nil, nil
	})
	got, _ := os.ReadFile(path)
	if err == nil || string(got) != "new one two"+strings.Repeat("!", maxUpdateTries) {
		t.Errorf("a file that is never still holds %q (%v)", got, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestUpdateWaitsForASaveThatHasBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "note.md")
		editor, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(saveTime/2, func() {
			_, _ = editor.WriteString("the whole note")
			_ = editor.Close()
		})
		err = Update(path, func(old []byte) ([]byte, error) { return append([]byte("new, "), old...), nil })
		if got, _ := os.ReadFile(path); err != nil || string(got) != "new, the whole note" {
			t.Errorf("the file holds %q (%v)", got, err)
		}
	})
}
