//go:build unix

package cli

import (
	"testing"

	"wegate/internal/testkit/rig"
)

func TestErrorsFollowTheLanguageOnATerminal(t *testing.T) {
	r := rig.New(t)
	screen, code := r.OnTerminal("projects")
	if code != 1 {
		t.Errorf("exit status %d", code)
	}
	rig.Contains(t, screen, "还没有配置")

	_, piped, _ := r.Try("projects")
	rig.Contains(t, piped, "there is no config")
	screen, _ = r.OnTerminal("projects", "--json")
	rig.Contains(t, screen, "there is no config")

	r.Env = append(r.Env, "LANG=en_GB.UTF-8")
	screen, _ = r.OnTerminal("projects")
	rig.Contains(t, screen, "there is no config")
}
