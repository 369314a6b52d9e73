package config

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestATildeInAnArgumentTakesTheSystemsSeparator(t *testing.T) {
	const config = "projects.notes.dir = '~'\nmcp.stock.command = ['python3', %q]"
	home, env := newHome(t, fmt.Sprintf(config, filepath.Join("~", "stock.py")), "")
	want := []string{"python3", filepath.Join(env.UserHome, "stock.py")}
	equal(t, mustLoad(t, home, env).MCP["stock"].Command, want)
}
