package safefs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
