package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
)

func (p *planner) jobs() {
	scripts := sync.OnceValues(p.scripts) // they are copied once a job needs them
	for _, j := range p.from.Jobs {
		// The name of its last step marks an imported job, however it is edited later.
		mark := strings.ToLower(p.Product) + "-" + nameFrom(j.ID)
		if i := slices.IndexFunc(p.cfg.Jobs, func(have *config.Job) bool {
			return slices.ContainsFunc(have.Steps, func(s config.Step) bool { return s.Name == mark })
		}); i >= 0 {
			p.say(Present, "job", p.cfg.Jobs[i].Name, "imported before")
			continue
		}
		var lacks []string
		dir := p.from.Scripts // where a script that is not copied stays
		switch {
		case j.ScriptMissing:
			lacks = append(lacks, fmt.Sprintf("its script %s is missing", filepath.Join(dir, j.Script)))
		case j.Script != "":
			if copied, err := scripts(); err != nil {
				lacks = append(lacks, fmt.Sprintf("its script cannot be copied (%v)", err))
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
			return "", errors.New("it has nowhere to go")
		}
		p.say(Add, "scripts", name, "copied to %s%s", dir, from.omissions()).write = func(context.Context) error { return from.copyTo(dir) }
	}
	return dir, nil
}

// job plans a job. It gets no schedule if it lacks anything, such as its script.
func (p *planner) job(j source.Job, mark, scripts string, lacks []string) {
	project := p.cfg.Project(p.cfg.DefaultProject)
	if dir := cmp.Or(j.WorkDir, p.from.WorkDir); dir != "" {
		project = p.projectAt(dir)
		if project == nil {
			p.say(Skip, "job", j.Name, "its folder, %s, could not become a project", dir)
			return
		}
	}
	name := freeName(nameFrom(j.Name), "-", func(name string) bool { return p.cfg.Job(name) != nil })
	for _, server := range j.Servers {
		if !slices.Contains(project.MCP, server) && !slices.Contains(project.MCP, nameFrom(server)) {
			lacks = append(lacks, fmt.Sprintf("its MCP server %s is not carried over to the project %s", server, project.Name))
		}
	}
	if len(lacks) > 0 {
		caveat := "it is paused, because " + strings.Join(lacks, ", and ")
		if j.Schedule != "" {
			caveat += fmt.Sprintf(": mend that, and then add schedule = %q", j.Schedule)
		}
		j.Caveats = append([]string{caveat}, j.Caveats...)
		j.Schedule = ""
	}
	steps, notify := p.steps(j, mark, scripts), p.targets(j)
	add := func(schedule string) error {
		fields := []config.Field{field("project", project.Name)}
		if schedule != "" {
			fields = append(fields, field("schedule", schedule))
		}
		fields = append(fields, config.Field{Key: "notify", Value: config.Strings(notify...)})
		detail := fmt.Sprintf("%s, in %s, notifying %s", cmp.Or(schedule, "no schedule"), project.Name, cmp.Or(strings.Join(notify, " and "), "nobody"))
		return p.try("job", name, detail, func(e *config.Editor) {
			e.AppendTable([]string{"jobs", name}, fields...)
			for _, step := range steps {
				e.AppendItem([]string{"jobs", name, "steps"}, step...)
			}
		})
	}
	if err := add(j.Schedule); err != nil {
		if j.Schedule == "" || add("") != nil {
			p.say(Skip, "job", j.Name, "%v", err)
			return
		}
		p.say(Note, "job", name, "it runs only by `wegate jobs run` until it has a schedule: %v", err)
	}
	for _, caveat := range j.Caveats {
		p.say(Note, "job", name, "%s", caveat)
	}
	if j.Prompt != "" && j.Provider == nil && project.Agents[0] == capture {
		p.say(Note, "job", name, "its project, %s, has no agent that can answer a prompt: give it one", project.Name)
	}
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
