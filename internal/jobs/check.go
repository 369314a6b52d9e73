package jobs

import (
	"slices"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/jobs/gate"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

// Check returns what would keep a job from running or reporting: a schema that
// cannot be used, a program that is missing, a step with no agent to ask. Each
// error names its place and its remedy. It starts nothing.
func Check(cfg *config.Config, job *config.Job) (problems []error) {
	dir := cfg.Project(job.Project).Dir
	note := func(place i18n.Text, err error) {
		if err != nil {
			problems = append(problems, i18n.Errorf(sayInJob, job.Name, place, err))
		}
	}
	for _, step := range job.Steps {
		_, err := gate.Prepare(step)
		note(sayStep.With(step.Name), err)
		note(sayStep.With(step.Name), checkAction(cfg, step, dir))
	}
	for _, target := range job.Targets() {
		if n := cfg.Notifiers[target.Name]; target.Kind == config.ToNotifier {
			note(sayNotifier.With(n.Name), findProgram(cfg, n.Command[0], n.Env, cfg.Home))
		}
	}
	return problems
}

func checkAction(cfg *config.Config, step config.Step, dir string) error {
	switch step.Kind {
	case config.RunStep:
		program, _ := step.Run[0].Expand(nil) // it has no names
		return findProgram(cfg, program, step.Env, dir)
	case config.MCPStep:
		if server := cfg.MCP[step.MCP.Server]; len(server.Command) > 0 {
			return findProgram(cfg, server.Command[0], server.Env, dir)
		}
		return nil
	}
	_, err := chainOf(cfg, step)
	return err
}

func findProgram(cfg *config.Config, program string, env map[string]string, dir string) error {
	path, err := proc.LookPath(agent.Launch{Command: []string{program}, Env: cfg.ChildEnv(env), Dir: dir})
	if err != nil {
		return i18n.Advise(sayMissingProgram.With(program), sayInstallProgram.With())
	}
	return proc.CheckScript(path)
}

// chainOf returns a step's agents without capture, which only copies its prompt
// into a note, and must never pass for a report or a check.
func chainOf(cfg *config.Config, step config.Step) ([]string, error) {
	chain := slices.DeleteFunc(slices.Clone(step.Agents), func(name string) bool { return cfg.Agents[name].Type == config.Capture })
	if len(chain) == 0 {
		return nil, i18n.Advise(sayOnlyCapture.With(), sayAnotherAgent.With())
	}
	return chain, nil
}

var (
	sayInJob          = i18n.Phrase{ZH: "任务 %s，%s：%w", EN: "job %s, %s: %w"}
	sayStep           = i18n.Phrase{ZH: "步骤 %s", EN: "step %s"}
	sayNotifier       = i18n.Phrase{ZH: "通知程序 %s", EN: "notifier %s"}
	sayMissingProgram = i18n.Phrase{ZH: "找不到程序 %s", EN: "the program %s was not found"}
	sayInstallProgram = i18n.Phrase{ZH: "请先安装，或写上完整路径", EN: "install it, or give its full path"}
)
