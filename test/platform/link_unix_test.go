//go:build unix

package platform

import (
	"debug/buildinfo"
	"os"
	"testing"

	"wegate/internal/testkit/rig"
)

func linkFolder(t *testing.T, target, link string) { must(t, os.Symlink(target, link)) }

// With this setting, what the tests show of a symlink here holds for a junction on Windows.
func TestTheBinaryTakesAJunctionForASymlink(t *testing.T) {
	info, err := buildinfo.ReadFile(rig.Binary(t))
	must(t, err)
	rig.Contains(t, info.String(), "winsymlink=0")
}
