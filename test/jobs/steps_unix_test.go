//go:build unix

package jobs

import (
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

// On Windows an argument is UTF-16, whatever the code page.
func TestAnArgumentInGBK(t *testing.T) {
	m := newMachine(t, `[jobs.j]
steps = [{ name = "s", run = ["do", "say=saw {{event.id}}"] }]`)
	rig.Contains(t, m.run(store.RunPassed, "j", "{\"id\":\"\xd6\xd0\xce\xc4\"}").Report, "saw 中文")
}
