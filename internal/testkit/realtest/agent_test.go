//go:build real

package realtest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/testkit/modeltest"
)

// Each recipe lets its agent run a scripted command from a terminal, with no
// request of the agent's own reaching the script.
func TestRealRecipes(t *testing.T) {
	const words = "PROMPT-MARK"
	for name, args := range map[string][]string{
		"claude":   {"-p", words, "--allowedTools", "Bash"},
		"codex":    {"exec", "--skip-git-repo-check", "-s", "danger-full-access", words},
		"qwen":     {"--yolo", "-p", words},
		"gemini":   {"--yolo", "-p", words},
		"opencode": {"run", words},
	} {
		t.Run(name, func(t *testing.T) {
			model := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
				if len(r.Results) == 0 {
					return modeltest.Reply{Calls: []modeltest.Call{modeltest.Shell("expr 1200 + 34")}}
				}
				return modeltest.Reply{Text: "ANSWER-MARK"}
			})
			home := t.TempDir()
			env := Agent(t, name, home, model.URL)
			cmd := exec.CommandContext(t.Context(), Program(home, name), args...)
			cmd.Env, cmd.Dir = env, filepath.Dir(makeRoom(t, filepath.Join(t.TempDir(), "notes", "note.md")))
			out, err := cmd.CombinedOutput()
			if err != nil || !strings.Contains(string(out), "ANSWER-MARK") {
				t.Fatalf("%v: %s", err, out)
			}
			last := model.Last()
			if n := len(model.Requests()); n != 2 || !strings.Contains(last.LastUser, words) || !strings.Contains(last.Results[0], "1234") {
				t.Errorf("%d requests; the last has the words %q and the results %q", n, last.LastUser, last.Results)
			}
		})
	}
}
