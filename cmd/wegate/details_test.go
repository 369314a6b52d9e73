package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

// A reason that is reworded where it is made would silently stay English on a terminal.
func TestKnownDetailsAreStillSaid(t *testing.T) {
	var source strings.Builder
	internal := os.DirFS("../../internal")
	err := fs.WalkDir(internal, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(internal, path)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, known := range knownDetails {
		if !strings.Contains(source.String(), known.EN) {
			t.Errorf("nothing says %q any more", known.EN)
		}
	}
}
