//go:build unix

package briefing

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wegate/context/internal/filetest"
)

// Only the time of the last change of status shows such an edit.
func TestEditWithTheSameSizeAndTime(t *testing.T) {
	var l Loader
	base, in := setUp(t, filetest.Files{"p/AGENTS.md": "M-0"})
	for i := range 10 {
		filetest.Write(t, base, filetest.Files{"p/AGENTS.md": fmt.Sprint("M-", i)})
		if err := os.Chtimes(filepath.Join(in.Dir, "AGENTS.md"), time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
		wantMarkers(t, l.Load(in).Text, fmt.Sprint("M-", i), "")
		if i == 5 {
			settle(t, &l, in)
		}
	}
}
