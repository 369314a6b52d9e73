package platform

import (
	"os/exec"
	"testing"
)

// linkFolder makes a junction.
func linkFolder(t *testing.T, target, link string) {
	if out, err := exec.Command("cmd", "/c", "mklink", "/J", link, target).CombinedOutput(); err != nil {
		t.Fatalf("mklink: %v: %s", err, out)
	}
}
