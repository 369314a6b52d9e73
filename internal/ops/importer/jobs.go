package importer

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
)

func (p *planner) jobs() {
	scripts := sync.OnceValues(p.scripts) // they are copied once a job needs them
	for _, j := range p.from.Jobs {
		// The name of its last step marks an imported job, however it is edited later.
		mark := strings.ToLower(p.Product) + "-" + nameFrom(j.ID)
		if i := slices.IndexFunc(p.cfg.Jobs, func(have *config.Job) bool {
			return slices.ContainsFunc(have.Steps, func(s config.Step) bool { return s.Name == mark })
		}); i >= 0 {
			p.say(Present, "job", p.cfg.Jobs[i].Name, sayImportedBefore)
			continue
		}
		var lacks []i18n.Text
		dir := p.from.Scripts // where a script that is not copied stays
		switch {
		case j.ScriptMissing:
			lacks = append(lacks, sayScriptMissing.With(filepath.Join(dir, j.Script)))
		case j.Script != "":
			if copied, err := scripts(); err != nil {
				lacks = append(lacks, sayScriptNotCopied.With(err))
			} else {
				dir = copied
			}
		}
		p.job(j, mark, dir, lacks)
	}
}

// scripts plans a copy of the whole folder, since scripts use one another, and
// returns where that is.
func (p *planner) scripts() (string, error) {
	from, err := listFolder(p.from.Scripts)
	if err != nil {
		return "", err
	}
	name := freeName(strings.ToLower(p.Product), "-", func(name string) bool { return from.clashesAt(p.o.Home.Join("scripts", name)) })
	dir := p.o.Home.Join("scripts", name)
	if !exists(dir) {
		if p.linksBack("scripts", name, dir) {
			return "", i18n.Errorf(sayNowhereToGo)
		}
		p.say(Add, "scripts", name, sayAsIs, from.describeCopy(dir)).write = func(context.Context) error { return from.copyTo(dir) }
	}
	return dir, nil
}

// job plans a job. It gets no schedule if it lacks anything, such as its script.
func (p *planner) job(j source.Job, mark, scripts string, lacks []i18n.Text) {
	project := p.cfg.Project(p.cfg.DefaultProject)
	if dir := cmp.Or(j.WorkDir, p.from.WorkDir); dir != "" {
		project = p.projectAt(dir)
		if project == nil {
			p.say(Skip, "job", j.Name, sayNoProjectForJob, dir)
			return
		}
	}
	name := freeName(nameFrom(j.Name), "-", func(name string) bool { return p.cfg.Job(name) != nil })
	for _, server := range j.Servers {
		if !slices.Contains(project.MCP, server) && !slices.Contains(project.MCP, nameFrom(server)) {
			lacks = append(lacks, sayServerMissing.With(server, project.Name))
		}
	}
	if len(lacks) > 0 {
		j.Caveats = append([]i18n.Text{describePause(lacks, j.Schedule)}, j.Caveats...)
		j.Schedule = ""
	}
	steps, notify := p.steps(j, mark, scripts), p.targets(j)
	add := func(schedule string) error {
		fields := []config.Field{field("project", project.Name)}
		if schedule != "" {
			fields = append(fields, field("schedule", schedule))
		}
		fields = append(fields, config.Field{Key: "notify", Value: config.Strings(notify...)})
		return p.try("job", name, describeJob(schedule, project.Name, notify), func(e *config.Editor) {
			e.AppendTable([]string{"jobs", name}, fields...)
			for _, step := range steps {
				e.AppendItem([]string{"jobs", name, "steps"}, step...)
			}
		})
	}
	if err := add(j.Schedule); err != nil {
		if j.Schedule == "" || add("") != nil {
			p.say(Skip, "job", j.Name, sayAsIs, err)
			return
		}
		p.say(Note, "job", name, sayOnlyByHand, err)
	}
	for _, caveat := range j.Caveats {
		p.say(Note, "job", name, sayAsIs, caveat)
	}
	if j.Prompt != "" && j.Provider == nil && project.Agents[0] == capture {
		p.say(Note, "job", name, sayNoAgentForJob, project.Name)
	}
}

func describePause(lacks []i18n.Text, schedule string) i18n.Text {
	why := lacks[0]
	for _, lack := range lacks[1:] {
		why = sayAndAlso.With(why, lack)
	}
	if schedule == "" {
		return sayPaused.With(why)
	}
	return sayPausedUntil.With(why, schedule)
}

func describeJob(schedule, project string, notify []string) i18n.Text {
	when := sayNoSchedule.With()
	if schedule != "" {
		when = i18n.Plain(schedule)
	}
	if len(notify) == 0 {
		return sayQuietJob.With(when, project)
	}
	return sayJob.With(when, project, listed(notify))
}

func (p *planner) steps(j source.Job, mark, scripts string) (steps [][]config.Field) {
	prompt := literal(j.Prompt)
	if j.Script != "" {
		name := "script"
		if j.Prompt == "" {
			name = mark
		}
		run := config.Strings(interpreter(j.Script), literal(filepath.Join(scripts, j.Script)))
		steps = append(steps, []config.Field{field("name", name), {Key: "run", Value: run}})
		prompt += "\n\nThe job's script has just printed this:\n\n{{script}}"
	}
	if j.Prompt == "" {
		return steps
	}
	step := []config.Field{field("name", mark), field("prompt", prompt)}
	if j.Provider != nil {
		if agent, ok := p.agent(*j.Provider, false); ok {
			step = append(step, field("agent", agent))
		}
	}
	return append(steps, step)
}

// literal writes a text so that a job's template leaves it as it is.
func literal(text string) string { return strings.ReplaceAll(text, "{{", "{{{{") }

// interpreter follows Hermes, which ignores a script's #! line.
func interpreter(script string) string {
	switch ext := strings.ToLower(filepath.Ext(script)); {
	case ext == ".sh" || ext == ".bash":
		return "bash"
	case runtime.GOOS == "windows":
		return "python"
	}
	return "python3"
}

func (p *planner) targets(j source.Job) (targets []string) {
	for _, user := range j.Notify {
		if user == "" && len(p.from.Logins) > 0 {
			user = p.from.Logins[0].UserID // who may not be wegate's owner
		}
		if user == "" || user == p.owner {
			targets = appendNew(targets, "owner")
		} else {
			targets = appendNew(targets, wechat(user).String())
		}
	}
	return targets
}

var (
	sayImportedBefore  = i18n.Phrase{ZH: "之前已经导入过", EN: "imported before"}
	sayScriptMissing   = i18n.Phrase{ZH: "它的脚本 %s 不存在", EN: "its script %s is missing"}
	sayScriptNotCopied = i18n.Phrase{ZH: "它的脚本无法复制（%v）", EN: "its script cannot be copied (%v)"}
	sayNowhereToGo     = i18n.Phrase{ZH: "没有地方可放", EN: "it has nowhere to go"}
	sayNoProjectForJob = i18n.Phrase{ZH: "它的文件夹 %s 没能成为项目", EN: "its folder, %s, could not become a project"}
	sayServerMissing   = i18n.Phrase{
		ZH: "它的 MCP 服务 %s 没有导入到项目 %s",
		EN: "its MCP server %s is not carried over to the project %s",
	}
	sayAndAlso     = i18n.Phrase{ZH: "%s，而且%s", EN: "%s, and %s"}
	sayPaused      = i18n.Phrase{ZH: "已暂停，因为%s", EN: "it is paused, because %s"}
	sayPausedUntil = i18n.Phrase{
		ZH: "已暂停，因为%s：解决之后再加上 schedule = %q",
		EN: "it is paused, because %s: mend that, and then add schedule = %q",
	}
	sayNoSchedule = i18n.Phrase{ZH: "不定时", EN: "no schedule"}
	sayQuietJob   = i18n.Phrase{ZH: "%s，在 %s 里运行，不通知任何人", EN: "%s, in %s, notifying nobody"}
	sayJob        = i18n.Phrase{ZH: "%s，在 %s 里运行，通知 %s", EN: "%s, in %s, notifying %s"}
	sayOnlyByHand = i18n.Phrase{
		ZH: "加上 schedule 之前，只能用 `wegate jobs run` 运行：%v",
		EN: "it runs only by `wegate jobs run` until it has a schedule: %v",
	}
	sayNoAgentForJob = i18n.Phrase{
		ZH: "它的项目 %s 没有能回答提示词的智能体：请配置一个",
		EN: "its project, %s, has no agent that can answer a prompt: give it one",
	}
)
