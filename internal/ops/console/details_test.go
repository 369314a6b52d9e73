package console

import (
	"io/fs"
	"net/url"
	"os"
	"strings"
	"testing"

	"wegate/internal/store"
)

// A reason that is reworded where it is made would silently stay English.
func TestKnownDetailsAreStillSaid(t *testing.T) {
	var source strings.Builder
	internal := os.DirFS("../..")
	err := fs.WalkDir(internal, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || path == "ops/console/details.go" {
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

func TestWhyASendWaitsIsSaidInChinese(t *testing.T) {
	w := newWorld(t)
	x := turn("hello", store.TurnAnswered)
	x.Post = "p"
	w.addTurns(x)
	w.record(func(tx *store.Tx) error {
		if err := tx.Enqueue([]store.Send{{To: terminal, Post: "p", Text: "piece"}}); err != nil {
			return err
		}
		sends, err := tx.WaitingSends(terminal)
		if err != nil {
			return err
		}
		sends[0].Detail = "the channel takes no more until the user next writes"
		return tx.SetSends(sends)
	})
	w.post("/look", url.Values{"language": {"zh"}})
	for _, path := range []string{"/", "/turns/1"} {
		w.get(path).says("要等对方再发一条消息").lacks("takes no more")
	}
}
