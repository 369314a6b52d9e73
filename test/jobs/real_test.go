//go:build real

package jobs

import (
	"os/exec"
	"strings"
	"testing"

	"wegate/internal/store"
)

// realPython returns the interpreter itself, since a shim would need more of a PATH.
func realPython(t *testing.T) string {
	path, err := exec.Command("python3", "-c", "import os, sys; print(os.path.realpath(sys.executable))").Output()
	must(t, err)
	return strings.TrimSpace(string(path))
}

func TestRealRecap(t *testing.T)  { recapStory(t, realPython(t)) }
func TestRealReview(t *testing.T) { reviewStory(t, realPython(t)) }

func TestRealSampleFeeds(t *testing.T) {
	m, model := example(t, "recap", realPython(t))
	sample := exec.Command(m.Path("bin/python3"), "sample_feeds.py")
	sample.Dir, sample.Env = m.Path("recap"), m.Env
	must(t, sample.Run())
	model.SetScript(analyst("3100.5", "3100.5", false))
	m.run(store.RunPassed, "recap")
}

// Python on a Chinese Windows takes its standard input for GBK.
func TestRealStockServerReadsUTF8(t *testing.T) {
	server := exec.Command(realPython(t), "-B", "../../configs/recap/stock_server.py")
	server.Env = []string{"PYTHONIOENCODING=gbk"}
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":"价","method":"ping"}` + "\n")
	if out, err := server.CombinedOutput(); err != nil || !strings.Contains(string(out), `"id": "\u4ef7"`) {
		t.Errorf("%v: %s", err, out)
	}
}
