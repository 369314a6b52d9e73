package realtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recipe is how to run one agent against a scripted model. In env and files,
// {{model}} stands for the model's URL.
type recipe struct {
	program string // below the installation
	env     []string
	files   map[string]string // settings, below the home
}

const quietSettings = `"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false},"general":{"enableAutoUpdate":false}`

// The packages are installed without their scripts, so the native agents are
// taken from their platform packages.
var recipes = map[string]recipe{
	"claude": {
		program: "node_modules/@anthropic-ai/claude-code-linux-x64/claude",
		env: []string{
			"ANTHROPIC_BASE_URL={{model}}", "ANTHROPIC_API_KEY=x", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
		},
	},
	"codex": {
		program: "node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
		env:     []string{"MOCK_API_KEY=x"},
		files: map[string]string{".codex/config.toml": `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
model_providers.mock = { name = "mock", base_url = "{{model}}/v1", wire_api = "responses", env_key = "MOCK_API_KEY" }
`},
	},
	"qwen": {
		program: "node_modules/@qwen-code/qwen-code/cli-entry.js",
		env:     []string{"OPENAI_BASE_URL={{model}}/v1", "OPENAI_API_KEY=x", "OPENAI_MODEL=mock-model"},
		files: map[string]string{".qwen/settings.json": `{"security":{"auth":{"selectedType":"openai"}},` + quietSettings +
			`,"memory":{"enableManagedAutoMemory":false},"ui":{"enableFollowupSuggestions":false},
"modelProviders":{"openai":[{"id":"other-model","baseUrl":"{{model}}/v1","envKey":"OPENAI_API_KEY"}]}}`},
	},
	"gemini": {
		program: "node_modules/@google/gemini-cli/bundle/gemini.js",
		env: []string{
			"GOOGLE_GEMINI_BASE_URL={{model}}", "GEMINI_API_KEY=x", "GEMINI_MODEL=gemini-2.5-flash", "GEMINI_CLI_TRUST_WORKSPACE=true",
		},
		files: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},` + quietSettings + `}`},
	},
	"hermes": hermes,
	"opencode": {
		program: "node_modules/opencode-linux-x64/bin/opencode",
		env: []string{
			"npm_config_offline=true", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		},
		files: map[string]string{".config/opencode/opencode.json": `{"model":"mock/m","autoupdate":false,"share":"disabled",
"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"{{model}}/v1","apiKey":"x"},
"models":{"other":{"limit":{"context":200000,"output":8000},"attachment":true,"modalities":{"input":["text","image"],"output":["text"]}},
"m":{"attachment":true,"modalities":{"input":["text","image"],"output":["text"]}}}}}}`},
	},
}

// Agent sets up the named agent in a scratch home, to talk to the scripted model
// at modelURL, and returns the whole environment to run it in. The program is
// Program(home, name), whose folder comes first on the PATH.
func Agent(t testing.TB, name, home, modelURL string) []string {
	t.Helper()
	r, ok := recipes[name]
	if !ok {
		t.Fatalf("there is no recipe for the agent %q", name)
	}
	fill := strings.NewReplacer("{{model}}", modelURL).Replace
	for file, text := range r.files {
		if err := os.WriteFile(makeRoom(t, filepath.Join(home, file)), []byte(fill(text)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	link := makeRoom(t, Program(home, name))
	if err := os.Symlink(Path(t, r.program), link); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	env := Env(t, home)
	for i, entry := range env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			env[i] = "PATH=" + filepath.Dir(link) + ":" + path
		}
	}
	for _, entry := range r.env {
		env = append(env, fill(entry))
	}
	return env
}

// Program returns where Agent puts an agent's program. A test starts it by this
// path, because os/exec would look for a bare name on the test's own PATH.
func Program(home, name string) string { return filepath.Join(home, "bin", name) }

// makeRoom makes the folder for path, and returns path.
func makeRoom(t testing.TB, path string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
