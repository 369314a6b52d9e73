package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAScriptWithoutItsInterpreterIsExplained(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "fetch.py"), []byte("print(1)\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Run(t.Context(), Launch{Command: []string{"./fetch.py"}, Dir: dir}, "", 100)
	if err == nil || !strings.Contains(err.Error(), "put its interpreter first") {
		t.Errorf("got %v", err)
	}
}
