//go:build real

package agents

import (
	"os"
	"slices"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestRealDoctorFindsWhoIsNotLoggedIn(t *testing.T) {
	// opencode is missing, because it has models that need no login.
	for name, remedy := range map[string]string{
		"claude": "`claude auth login`", "codex": "`codex login`", "qwen": "`qwen` in a terminal", "gemini": "`gemini` in a terminal", "hermes": "`hermes model`",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, name)
			if name == "claude" || name == "codex" { // for the others, opening a session is the whole check
				out, _, _ := d.Try("doctor")
				rig.Lacks(t, out, remedy)
			}
			d.Env = slices.DeleteFunc(d.Env, func(entry string) bool {
				return strings.Contains(entry, "_API_KEY=") || strings.Contains(entry, "_BASE_URL=")
			})
			if err := os.RemoveAll(d.Path("." + name)); err != nil {
				t.Fatal(err)
			}
			out, _, _ := d.Try("doctor")
			rig.Contains(t, out, remedy)
			if n := len(d.model.Requests()); n > 0 {
				t.Errorf("the check made %d requests to the model", n)
			}
		})
	}
}
