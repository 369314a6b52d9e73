package source

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wegate/internal/util/safefs"
)

// maxJobs bounds the jobs that are read.
const maxJobs = 500

func (h *hermes) jobs() {
	h.Scripts = h.path("scripts")
	list := h.json("cron/jobs.json")
	if list.isMap() { // else it is a bare list, which Hermes accepts too
		list = list.get("jobs")
	}
	for i, t := range list.items() {
		if i == maxJobs {
			h.lose("job", "cron/jobs.json", "only its first %d jobs are read", maxJobs)
			break
		}
		name := cmp.Or(t.first("name", "id"), "job "+strconv.Itoa(i+1))
		if j, err := h.job(t, name); err != nil {
			h.lose("job", name, "%v", err)
		} else {
			h.Jobs = append(h.Jobs, j)
		}
	}
}

func (h *hermes) job(t tree, name string) (j Job, err error) {
	j = Job{ID: t.first("id"), Name: name, Prompt: t.first("prompt")}
	if j.ID == "" {
		j.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(name+"\n"+j.Prompt)))
	}
	if t.first("state") == "completed" {
		return j, errors.New("it has finished")
	}
	if dir := t.first("workdir"); dir != "" && !h.isWholeHome(dir) {
		if j.WorkDir, err = h.folder(dir); err != nil {
			return j, fmt.Errorf("%w, and a job never runs in another folder than its own", err)
		}
	} else if dir != "" {
		j.warn("it ran in %s, which is far too wide for a project, so check the project that it gets", dir)
	}
	if err := h.jobScript(&j, t.first("script")); err != nil {
		return j, err
	}
	if isYes(t.first("no_agent")) {
		j.Prompt = ""
	} else {
		h.jobPrompt(&j, t)
	}
	if j.Prompt == "" && j.Script == "" {
		return j, errors.New("it has neither a prompt nor a script")
	}
	j.schedule(t)
	h.jobTargets(&j, t)
	return j, nil
}

func (j *Job) warn(format string, args ...any) {
	j.Caveats = append(j.Caveats, fmt.Sprintf(format, args...))
}

func (h *hermes) jobScript(j *Job, script string) error {
	if script == "" {
		return nil
	}
	path, err := safefs.Resolve(h.Scripts, Expand(script, h.env))
	if errors.Is(err, os.ErrNotExist) && filepath.IsLocal(script) { // there is no folder of scripts
		path = filepath.Join(h.Scripts, script)
	} else if err != nil {
		return fmt.Errorf("its script %s is not inside %s, so Hermes would not run it either", script, h.Scripts)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		j.ScriptMissing = true
	}
	j.warn("its script now runs in the project's folder, without Hermes's .env and Python packages: give the step an `env` if it needs one")
	j.Script, err = filepath.Rel(h.Scripts, path)
	return err
}

func (h *hermes) jobPrompt(j *Job, t tree) {
	names := t.get("skills").words()
	if len(names) == 0 {
		names = t.get("skill").words()
	}
	if len(names) > 0 {
		j.Prompt = strings.TrimSpace("Read and follow these skills first: " + strings.Join(names, ", ") + ".\n\n" + j.Prompt)
	}
	instructions := append(t.get("enabled_toolsets").words(), j.Prompt)
	for _, name := range names {
		i := slices.IndexFunc(h.Skills, func(s Skill) bool { return s.Name == name || filepath.Base(s.Dir) == filepath.Base(name) })
		if i < 0 {
			j.warn("it uses the skill %s, which is not carried over", name)
			continue
		}
		instructions = append(instructions, h.Skills[i].Text)
	}
	j.Servers = h.serversNamedIn(strings.Join(instructions, "\n"))
	if len(t.get("context_from").words()) > 0 {
		j.warn("it no longer gets another job's output: give that job an `output` file, and name the file in this prompt")
	}
	own := h.choiceOf(t)
	if own.ID == "" && own.Model == "" && own.BaseURL == "" {
		return
	}
	main := h.mainChoice()
	main.Model = cmp.Or(own.Model, main.Model)
	own.Model = main.Model
	if own.BaseURL == "" && (own.ID == "" || own.ID == main.ID) {
		own = main
	}
	if p, err := h.resolve(own); err != nil {
		j.warn("it gets the project's agent in place of %s, because %v", own.Model, err)
	} else {
		j.Provider = &p
	}
}

// serversNamedIn returns the MCP servers that a text names, alone or as part of
// a tool's name, such as mcp_stock_snapshot.
func (h *hermes) serversNamedIn(text string) (named []string) {
	for _, name := range slices.Sorted(maps.Keys(h.config.get("mcp_servers").fields())) {
		spelling := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(name, "")), "-", "[-_]")
		if regexp.MustCompile(`(?i)(?:^|[^a-z0-9])` + spelling + `(?:$|[^a-z0-9])`).MatchString(text) {
			named = append(named, name)
		}
	}
	return named
}

// schedule gives the job its schedule, unless running by it for ever would be wrong.
func (j *Job) schedule(t tree) {
	const byHand = "so it runs only by `wegate jobs run`"
	when := t.get("schedule")
	line := scheduleLine(when)
	times := cmp.Or(t.get("repeat", "times").count(), t.get("repeat").count())
	switch {
	case when.first("kind") == "once" || line == "" && when.first("run_at") != "":
		j.warn("it was to run once, at %s, and wegate's schedules repeat, %s", when.first("run_at", "display"), byHand)
	case line == "":
		j.warn("its schedule cannot be read, %s until you give it a `schedule`", byHand)
	case isNo(t.first("enabled")) || t.first("state") == "paused":
		j.warn("it is paused, %s until you add schedule = %q", byHand, line)
	case times > 0:
		j.warn("it was to stop after %d runs, and wegate's schedules never end, %s until you add schedule = %q", times, byHand, line)
	default:
		j.Schedule = line
	}
}

func scheduleLine(when tree) string {
	if minutes := when.get("minutes").count(); minutes > 0 && when.first("kind") != "cron" {
		return fmt.Sprintf("@every %dm", minutes)
	}
	fields := strings.Fields(cmp.Or(when.first("expr"), when.text()))
	if len(fields) == 6 { // the sixth is the second
		if _, err := strconv.Atoi(fields[5]); err == nil {
			fields = fields[:5]
		}
	}
	return strings.Join(fields, " ")
}

func (h *hermes) jobTargets(j *Job, t tree) {
	for _, target := range t.get("deliver").words() {
		platform, user, _ := strings.Cut(target, ":")
		platform = strings.ToLower(platform)
		switch {
		case platform == "local":
			continue
		case platform == "origin" && t.get("origin").isMap():
			platform, user = t.get("origin").first("platform"), t.get("origin").first("chat_id")
		case platform == "origin" || platform == "all" || platform == "weixin" && user == "":
			platform, user = "weixin", h.homeChannel()
		}
		if platform != "weixin" {
			j.warn("it reported to %s, and now reports to the owner", cmp.Or(platform, "another platform"))
		}
		if platform != "weixin" || !isUserID(user) {
			user = ""
		}
		j.Notify = append(j.Notify, user)
	}
	if len(j.Notify) == 0 {
		j.warn("it notifies nobody, as in Hermes: `wegate jobs show` has its reports")
	}
}
