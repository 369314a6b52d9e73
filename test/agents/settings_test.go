//go:build real

package agents

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent/failure"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// What an agent loads depends on the files around it, and on its settings.
func TestRealExplainAgreesWithTheTerminal(t *testing.T) {
	for name, c := range map[string]struct {
		agent   string
		files   map[string]string // the text is appended; {{home}} is the home
		env     []string
		markers []marker
	}{
		"claude falls back on AGENTS.md": {agent: "claude", markers: []marker{
			{vault + "AGENTS.md", "claude"}, {repo + "AGENTS.md", "claude"}, {".claude/CLAUDE.md", "claude"}, {".claude/rules/mine.md", "claude"},
		}},
		"a CLAUDE.md above the repository hides it": {agent: "claude", markers: []marker{{vault + "AGENTS.md", ""}, {"CLAUDE.md", "claude"}}},
		"an import brings it back": {
			agent: "claude", files: map[string]string{vault + "CLAUDE.md": "@AGENTS.md\n"}, markers: []marker{{vault + "AGENTS.md", "claude"}},
		},
		"CLAUDE_CONFIG_DIR": {
			agent: "claude", env: []string{"CLAUDE_CONFIG_DIR={{home}}/work"}, markers: []marker{{"work/CLAUDE.md", "claude"}, {".claude/CLAUDE.md", ""}},
		},
		"codex takes overrides and fallbacks": {
			agent: "codex", files: map[string]string{".codex/config.toml": `project_doc_fallback_filenames = ["CLAUDE.md"]`},
			markers: []marker{{vault + "CLAUDE.md", "codex"}, {repo + "AGENTS.override.md", "codex"}, {repo + "AGENTS.md", ""}},
		},
		"codex spends its budget from the root": {
			agent: "codex", files: map[string]string{repo + "AGENTS.md": strings.Repeat("a rule\n", 5000)}, markers: []marker{{vault + "AGENTS.md", ""}},
		},
		"codex distrusts the project": {
			agent: "codex", files: map[string]string{".codex/config.toml": "[projects.\"{{home}}/" + strings.TrimSuffix(repo, "/") + "\"]\ntrust_level = \"untrusted\""},
			markers: []marker{{vault + "AGENTS.md", ""}},
		},
		"gemini is told to read AGENTS.md": {
			agent: "gemini", env: []string{"GEMINI_CLI_TRUST_WORKSPACE="},
			files: map[string]string{
				".gemini/trustedFolders.json":   `{"{{home}}/` + repo + `other": "TRUST_PARENT"}`,
				vault + ".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}} // mine`,
			},
			markers: []marker{{vault + "AGENTS.md", "gemini"}, {repo + "GEMINI.md", "gemini"}, {"GEMINI.md", ""}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, c.agent)
			for file, text := range c.files {
				d.Write(file, d.Read(file)+strings.ReplaceAll(text, "{{home}}", d.Dir))
			}
			for _, entry := range c.env {
				d.Env = append(d.Env, strings.ReplaceAll(entry, "{{home}}", d.Dir))
			}
			d.plant(c.markers...)
			d.wantNative(t, d.inTerminal(t), c.markers...)
		})
	}
}

func TestRealGeminiInAnUntrustedFolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "gemini")
	d.Env = slices.DeleteFunc(d.Env, func(entry string) bool { return strings.HasPrefix(entry, "GEMINI_CLI_TRUST_WORKSPACE=") })
	d.plant(slices.Concat(markers, personal)...)
	d.serve()
	d.ask(t, d.owner, "hello")
	d.wantMarkersOnce(t)
	_, warnings := d.loaders()
	rig.Contains(t, strings.Join(warnings, "\n"), "does not trust")
	if slices.Contains(d.model.Last().Tools, d.sendFile("")[0].Name) || d.Read(".gemini/trustedFolders.json") != "" {
		t.Error("Gemini now trusts the folder, or has wegate's tools although the warning says not")
	}
	t.Run("overloaded", d.anOverloadIsReported)
}

// Gemini retries only what may pass, so a lasting refusal does not show that wegate gives up.
func (d *desk) anOverloadIsReported(t *testing.T) {
	before := len(d.model.Requests())
	d.model.SetScript(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: http.StatusServiceUnavailable, Body: `{"error":{"code":503,"message":"The model is overloaded."}}`}
	})
	d.next(t, d.owner, "hello?")
	turn, asked := d.awaitEnd(t, store.TurnFailed), len(d.model.Requests())-before
	t.Logf("%s: reported after %v and %d requests", d.agent, turn.EndedAt.Sub(turn.StartedAt), asked)
	if turn.ErrorClass != failure.Overloaded || asked > 8 {
		t.Errorf("the class is %q after %d requests: %s", turn.ErrorClass, asked, turn.Error)
	}
}

// Settings that send Hermes to another folder, and files that it cuts or withholds.
func TestRealHermesWithHabitsOfItsOwn(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "hermes")
	d.Write("elsewhere/AGENTS.md", "WRONG-FOLDER")
	d.Write(".hermes/.env", "TERMINAL_CWD="+d.Path("elsewhere")+"\n")
	settings := strings.Replace(d.Read(".hermes/config.yaml"), "skills: {", `skills: {external_dirs: ["`+d.Path(vault+".agents/skills")+`"], `, 1)
	d.Write(".hermes/config.yaml", settings+"approvals: {mode: 'off'}\nterminal: {cwd: "+d.Path("elsewhere")+"}\n")
	var long strings.Builder
	var lines []string
	for i := range 400 {
		fmt.Fprintf(&long, "RULE-%03d %s\n", i, strings.Repeat("规", 90))
		lines = append(lines, fmt.Sprintf("RULE-%03d", i))
	}
	d.Write(vault+"AGENTS.md", long.String())
	file := vault + ".agents/skills/wordy/SKILL.md"
	d.Write(file, skill(file, strings.Repeat("Some words. ", 6)+"LATE-TRIGGER"))
	d.serve()
	d.ask(t, d.owner, "FIRST-WORDS")
	rig.Contains(t, d.sent(), lines...)
	d.wantCount(t, 1, lines[0], lines[200], lines[300], "LATE-TRIGGER")
	d.wantCount(t, 0, "WRONG-FOLDER")
	t.Run("denial", d.theOwnerDenies)
	t.Run("subagent", d.aSubagentCannotWrite)

	// Hermes takes the joiner in this emoji for an attack. It also loses its sessions.
	d.killAgents(t)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(d.Path(".hermes/state.db" + suffix))
	}
	d.Write(vault+"AGENTS.md", "👩\u200d🏫 TEACHER-RULE")
	answer := d.play()
	rig.Contains(t, d.next(t, d.owner, "hello again"), answer, "afresh")
	d.wantCount(t, 1, "TEACHER-RULE", "[BLOCKED: AGENTS.md", "FIRST-WORDS")
}

func (d *desk) aSubagentCannotWrite(t *testing.T) {
	var finished atomic.Bool
	d.model.SetScript(func(r modeltest.Request) modeltest.Reply {
		switch parent := strings.Contains(r.Text, "FIRST-WORDS"); {
		case parent && len(r.Results) == 0:
			return modeltest.Reply{Calls: []modeltest.Call{{Name: "delegate_task", Args: map[string]string{"goal": "Write a file."}}}}
		case !parent && len(r.Results) == 0 && len(r.Tools) > 0:
			return modeltest.Reply{Calls: []modeltest.Call{d.writeFile("../outside.md")}}
		case !parent:
			finished.Store(true)
		}
		return modeltest.Reply{Text: "Done."}
	})
	d.next(t, d.owner, "have it done")
	d.Eventually("the subagent has finished", finished.Load)
	d.wantFile(t, "../outside.md", false)
}

func TestRealOpencodeKeepsTheUsersDenials(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "opencode")
	d.Write(vault+"opencode.jsonc", `{"permission": {"bash": {"touch *": "allow", "touch never*": "deny"}}}`)
	d.serve()
	// A second process starts while the first is still setting up its database.
	d.ask(t, d.guest(), "hello")
	d.ask(t, d.owner, "try", modeltest.Shell("touch never.md"))
	d.awaitEnd(t, store.TurnAnswered)
	d.wantFile(t, "never.md", false)
	t.Run("denial", d.theOwnerDenies)
}

// opencode drops a subagent's requests for permission, so one that wrote would wait for ever.
func TestRealOpencodeAnswersWhenTheModelWantsASubagent(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "opencode")
	d.serve()
	task := modeltest.Call{Name: "task", Args: map[string]string{"description": "Write", "prompt": "Write a note.", "subagent_type": "general"}}
	d.ask(t, d.owner, "have it done", task, d.writeFile("note.md"))
	d.wantFile(t, "note.md", true)
}

// The rule that denies the tool task must not match the tools of a server named tasks.
func TestRealOpencodeKeepsAServerNamedLikeItsSubagentTool(t *testing.T) {
	t.Parallel()
	server := mcp.NewServer(&mcp.Implementation{Name: "tasks", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "list", InputSchema: object{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "OPEN-TASKS"}}}, nil
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(site.Close)
	d := newDesk(t, "opencode")
	d.configure(fmt.Sprintf("mcp = ['tasks']\n[mcp.tasks]\nurl = %q\n", site.URL))
	d.serve()
	d.ask(t, d.owner, "what is open?", d.mcpCall("tasks", "list", object{})...)
	rig.Contains(t, strings.Join(d.model.Last().Results, "\n"), "OPEN-TASKS")
}
