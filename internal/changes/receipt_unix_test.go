//go:build unix

package changes

import (
	"os"
	"testing"
	"time"
)

// Only the time of the last change of status shows such an edit.
func TestEditThatKeepsSizeAndTime(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "one")
	then := time.Now().Add(-time.Hour)
	p.must(os.Chtimes(p.path("a.md"), then, then))
	p.settle()
	p.wantFiles(p.turn(func() {
		p.write("a.md", "two")
		p.must(os.Chtimes(p.path("a.md"), then, then))
	}), "changed a.md")
}
