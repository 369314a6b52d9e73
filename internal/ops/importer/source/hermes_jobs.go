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

	"wegate/internal/util/i18n"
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
			h.lose("job", "cron/jobs.json", sayFirstOfItsJobs, maxJobs)
			break
		}
		name := cmp.Or(t.first("name", "id"), "job "+strconv.Itoa(i+1))
		if j, err := h.job(t, name); err != nil {
			h.lose("job", name, sayAsIs, err)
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
		return j, i18n.Errorf(sayFinished)
	}
	if dir := t.first("workdir"); dir != "" && !h.isWholeHome(dir) {
		if j.WorkDir, err = h.folder(dir); err != nil {
			return j, i18n.Errorf(sayOwnFolderOnly, err)
		}
	} else if dir != "" {
		j.warn(sayWideJobFolder, dir)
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
		return j, i18n.Errorf(sayEmptyJob)
	}
	j.schedule(t)
	h.jobTargets(&j, t)
	return j, nil
}

func (j *Job) warn(phrase i18n.Phrase, args ...any) {
	j.Caveats = append(j.Caveats, phrase.With(args...))
}

func (h *hermes) jobScript(j *Job, script string) error {
	if script == "" {
		return nil
	}
	path, err := safefs.Resolve(h.Scripts, Expand(script, h.env))
	if errors.Is(err, os.ErrNotExist) && filepath.IsLocal(script) { // there is no folder of scripts
		path = filepath.Join(h.Scripts, script)
	} else if err != nil {
		return i18n.Errorf(sayScriptOutside, script, h.Scripts)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		j.ScriptMissing = true
	}
	j.warn(sayScriptMoved)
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
			j.warn(saySkillMissing, name)
			continue
		}
		instructions = append(instructions, h.Skills[i].Text)
	}
	j.Servers = h.serversNamedIn(strings.Join(instructions, "\n"))
	if len(t.get("context_from").words()) > 0 {
		j.warn(sayNoChainedOutput)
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
		j.warn(sayModelReplaced, own.Model, err)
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
	byHand := sayByHand.With()
	when := t.get("schedule")
	line := scheduleLine(when)
	times := cmp.Or(t.get("repeat", "times").count(), t.get("repeat").count())
	switch {
	case when.first("kind") == "once" || line == "" && when.first("run_at") != "":
		j.warn(sayRanOnce, when.first("run_at", "display"), byHand)
	case line == "":
		j.warn(sayBadSchedule, byHand)
	case isNo(t.first("enabled")) || t.first("state") == "paused":
		j.warn(sayPaused, byHand, line)
	case times > 0:
		j.warn(sayLimitedRuns, times, byHand, line)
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
			j.warn(sayReportsToOwner, orElse(platform, sayAnotherPlatform))
		}
		if platform != "weixin" || !isUserID(user) {
			user = ""
		}
		j.Notify = append(j.Notify, user)
	}
	if len(j.Notify) == 0 {
		j.warn(sayQuietInHermes)
	}
}

// orElse is a name, or a phrase in place of an empty one.
func orElse(name string, unnamed i18n.Phrase) i18n.Text {
	if name == "" {
		return unnamed.With()
	}
	return i18n.Plain(name)
}

var (
	sayFirstOfItsJobs = i18n.Phrase{ZH: "只读取前 %d 个任务", EN: "only its first %d jobs are read"}
	sayFinished       = i18n.Phrase{ZH: "它已经结束了", EN: "it has finished"}
	sayOwnFolderOnly  = i18n.Phrase{ZH: "%w，而任务只会在自己的文件夹里运行", EN: "%w, and a job never runs in another folder than its own"}
	sayWideJobFolder  = i18n.Phrase{
		ZH: "它原来在 %s 里运行，范围太大，不适合作为项目，请检查它被分到了哪个项目",
		EN: "it ran in %s, which is far too wide for a project, so check the project that it gets",
	}
	sayEmptyJob      = i18n.Phrase{ZH: "它既没有提示词也没有脚本", EN: "it has neither a prompt nor a script"}
	sayScriptOutside = i18n.Phrase{
		ZH: "它的脚本 %s 不在 %s 里，Hermes 也不会运行它",
		EN: "its script %s is not inside %s, so Hermes would not run it either",
	}
	sayScriptMoved = i18n.Phrase{
		ZH: "它的脚本现在在项目文件夹里运行，没有 Hermes 的 .env 和 Python 包：需要的话请给这一步加上 `env`",
		EN: "its script now runs in the project's folder, without Hermes's .env and Python packages: give the step an `env` if it needs one",
	}
	saySkillMissing    = i18n.Phrase{ZH: "它用到的技能 %s 没有导入", EN: "it uses the skill %s, which is not carried over"}
	sayNoChainedOutput = i18n.Phrase{
		ZH: "它不再能拿到另一个任务的输出：请给那个任务设置 `output` 文件，再在这里的提示词里写上文件名",
		EN: "it no longer gets another job's output: give that job an `output` file, and name the file in this prompt",
	}
	sayModelReplaced = i18n.Phrase{ZH: "它改用项目的智能体，而不是 %s，因为%v", EN: "it gets the project's agent in place of %s, because %v"}
	sayByHand        = i18n.Phrase{ZH: "所以只能用 `wegate jobs run` 运行", EN: "so it runs only by `wegate jobs run`"}
	sayRanOnce       = i18n.Phrase{
		ZH: "它原定只在 %s 运行一次，而 wegate 的定时会重复，%s",
		EN: "it was to run once, at %s, and wegate's schedules repeat, %s",
	}
	sayBadSchedule = i18n.Phrase{
		ZH: "它的定时无法识别，%s，直到你给它写上 `schedule`",
		EN: "its schedule cannot be read, %s until you give it a `schedule`",
	}
	sayPaused      = i18n.Phrase{ZH: "它已暂停，%s，直到你加上 schedule = %q", EN: "it is paused, %s until you add schedule = %q"}
	sayLimitedRuns = i18n.Phrase{
		ZH: "它原定运行 %d 次后停止，而 wegate 的定时不会结束，%s，直到你加上 schedule = %q",
		EN: "it was to stop after %d runs, and wegate's schedules never end, %s until you add schedule = %q",
	}
	sayReportsToOwner  = i18n.Phrase{ZH: "它原来向 %s 报告，现在改为向主人报告", EN: "it reported to %s, and now reports to the owner"}
	sayAnotherPlatform = i18n.Phrase{ZH: "别的平台", EN: "another platform"}
	sayQuietInHermes   = i18n.Phrase{
		ZH: "和在 Hermes 里一样，它不通知任何人：报告见 `wegate jobs show`",
		EN: "it notifies nobody, as in Hermes: `wegate jobs show` has its reports",
	}
)
