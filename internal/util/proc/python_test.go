package proc

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPython3OnWindowsIsThePythonThatIsInstalled(t *testing.T) {
	const stubs = "WindowsApps/python3 WindowsApps/python "
	for files, want := range map[string]string{
		stubs:                    "",
		stubs + "Python/python":  "Python/python",
		stubs + "Python/py":      "Python/py",
		stubs + "Python/python3": "Python/python3",
		stubs + "Python/python WindowsApps/PythonSoftwareFoundation.Python.3.13_x/python": "WindowsApps/python3",
	} {
		dir, ending := t.TempDir(), map[string]string{"windows": ".exe"}[runtime.GOOS]
		programs := fstest.MapFS{}
		for _, name := range strings.Fields(files) {
			programs[name+ending] = &fstest.MapFile{Mode: 0o755}
		}
		if err := os.CopyFS(dir, programs); err != nil {
			t.Fatal(err)
		}
		got := search([]string{filepath.Join(dir, "WindowsApps"), filepath.Join(dir, "Python")}, windowsNames("python3"))
		if want == "" && got != "" || want != "" && got != filepath.Join(dir, want+ending) {
			t.Errorf("among %s it is %q, want %q", files, got, want)
		}
	}
}
