package presets

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent/acp"
	"wegate/internal/util/i18n"
)

// qwenTail is how many bytes are read from the end of a session's record.
const qwenTail = 32 << 10

// qwenACP makes Qwen ask about every command. It would run those that it takes
// for reads unasked, whatever file they show.
func qwenACP(e *Entry) ([]string, acp.Options, error) {
	options := acp.Options{Stuck: e.qwenStuck, ShellReads: true, Shell: qwenShell(runtime.GOOS, e.getenv)}
	env := []string{"QWEN_CODE_DISABLE_CRON=1"} // reminders are wegate's, and outlive the process
	if e.qwenDefaults() != "" {
		return env, options, nil
	}
	path, err := e.provide("system-defaults.json", `{"$version": 4, "permissions": {"ask": ["Bash"]}}`)
	return append(env, "QWEN_CODE_SYSTEM_DEFAULTS_PATH="+path), options, err
}

// qwenDefaults returns an administrator's file of defaults, if there is one.
// wegate's own must not take its place.
func (e *Entry) qwenDefaults() string {
	dir := "/etc/qwen-code"
	switch settings := e.getenv("QWEN_CODE_SYSTEM_SETTINGS_PATH"); {
	case settings != "":
		dir = filepath.Dir(settings)
	case runtime.GOOS == "darwin":
		dir = "/Library/Application Support/QwenCode"
	case runtime.GOOS == "windows":
		dir = `C:\ProgramData\qwen-code`
	}
	return cmp.Or(e.getenv("QWEN_CODE_SYSTEM_DEFAULTS_PATH"), firstIn(dir, "system-defaults.json"))
}

func (e *Entry) qwenView() geminiView {
	v := geminiView{home: e.place("QWEN_HOME", ".qwen")}
	v.trustFile = cmp.Or(e.getenv("QWEN_CODE_TRUSTED_FOLDERS_PATH"), filepath.Join(v.home, "trustedFolders.json"))
	return e.newGeminiView(v, ".qwen", func(enabled *bool) bool {
		if enabled == nil || !*enabled {
			return true
		}
		trusted, ruled := e.trustIn(v.trustFile)
		return trusted || !ruled
	})
}

func qwenNative(e *Entry) briefing.Native {
	v := e.qwenView()
	names := v.fileNames()
	if len(names) == 0 {
		names = []string{"QWEN.md", "AGENTS.md"}
	}
	paths := lineage{v.home}.paths(names...)
	skills := []string{filepath.Join(v.home, "skills"), filepath.Join(e.userHome(), ".agents", "skills")}
	if v.trusted {
		// It climbs to just above the git root, or without one to just above the home.
		dirs := e.lineage()
		last := slices.Index(dirs, filepath.Dir(e.userHome()))
		if repo, found := dirs.upTo(".git"); found {
			last = len(repo)
		}
		if last >= 0 && last < len(dirs) {
			dirs = dirs[:last+1]
		}
		paths, skills = append(paths, dirs.paths(names...)...), append(skills, dirs[:1].paths(".qwen/skills", ".agents/skills")...)
	}
	return briefing.Native{
		Files: files(briefing.NativeFile{Imports: true}, paths...), Skills: skillFolders(briefing.NativeSkills{}, skills...),
		Other: append(v.configs, v.trustFile),
	}
}

func qwenWarnings(e *Entry, u Use) []error {
	v := e.qwenView()
	warnings := v.warnings(e, u, "QWEN_SANDBOX")
	if path := e.qwenDefaults(); path != "" && !slices.Contains(load(e, path, fromJSON[geminiSettings]).Permissions.Ask, "Bash") {
		warnings = append(warnings, e.unheld(u, i18n.Advise, sayRunsReads.With(), sayAskForBash.With(path))...)
	}
	if !v.trusted {
		warnings = append(warnings, e.untrusted())
	}
	return warnings
}

// qwenStuck looks into Qwen's record of the session, the only place where it
// notes the refusals that it goes on retrying for a quarter of an hour and more.
func (e *Entry) qwenStuck(s acp.Silence) error {
	return qwenRefusal(tailOf(qwenRecords(e).fileOf(s.Session)), s)
}

// qwenRefusal judges the failed requests of a silence. Each stands for four tries.
func qwenRefusal(record []byte, s acp.Silence) error {
	var causes []string
	for line := range bytes.Lines(record) {
		var entry struct {
			Timestamp     time.Time
			SystemPayload struct {
				UIEvent struct {
					Name    string `json:"event.name"`
					Prompt  string `json:"prompt_id"`
					Message string `json:"error_message"`
				}
			}
		}
		event := &entry.SystemPayload.UIEvent
		switch {
		case !bytes.Contains(line, []byte(`"qwen-code.api_`)), json.Unmarshal(line, &entry) != nil:
		case entry.Timestamp.Before(s.Since), !strings.HasPrefix(event.Prompt, s.Session+"########"): // not this turn's own
		case event.Name == "qwen-code.api_error":
			causes = append(causes, event.Message)
		case event.Name == "qwen-code.api_response":
			causes = nil
		}
	}
	if len(causes) == 0 {
		return nil
	}
	return giveUp(causes[len(causes)-1], len(causes) >= 2)
}

func tailOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-qwenTail, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, qwenTail))
	return tail
}
