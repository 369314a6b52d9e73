//go:build real

package agents

import (
	"testing"

	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// One note comes from an edit tool and one from a shell command, neither with an approval.
func (d *desk) bothKindsOfWriteAreUndone(t *testing.T) {
	shell := modeltest.Shell("Obsidian vault=japanese create name=by-shell content=written")
	rig.Contains(t, d.ask(t, d.owner, "keep both", d.writeFile("by-tool.md"), shell), "created by-shell.md, by-tool.md")
	rig.Contains(t, d.Ask(d.owner, "/undo").Text, "Removed: by-shell.md, by-tool.md")
	d.wantFile(t, "by-tool.md", false)
	d.wantFile(t, "by-shell.md", false)
}
