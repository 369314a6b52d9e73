package inbox

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatIsStillOpenIsWaitedFor(t *testing.T) {
	f := newFixture(t, "*")
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(f.dir, name))
		if err == nil {
			_, err = file.WriteString(name)
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	slow := create("slow")
	create("forgotten")
	f.after(0, "")
	f.after(patience, "")
	_ = slow.Close()
	f.after(quiet, "slow")
	f.after(whileOpen, "slow forgotten")
}
