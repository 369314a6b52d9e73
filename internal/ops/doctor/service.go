package doctor

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/ops/service"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/safefs"
)

var sayServiceLacks = i18n.Phrase{
	ZH: "服务文件里缺少 %s，macOS 可能会给它限速，或者不让它下载 iCloud 里的文件",
	EN: "its file lacks %s, so macOS may throttle it, or keep it from downloading iCloud files",
}

func (e *exam) service(ctx context.Context, f *findings) {
	s := service.For(e.Env)
	d, err := s.Definition()
	switch {
	case errors.Is(err, service.ErrNotInstalled):
		f.ok(sayNoService.With())
		return
	case err != nil:
		f.fault(i18n.Cause(err), sayReinstall.With())
		return
	case !safefs.Same(string(d.Home()), string(e.Home)):
		f.ok(sayOtherHome.With(d.Home()))
		return
	}
	self, _ := os.Executable()
	if _, err := exec.LookPath(d.Program); err != nil {
		f.fault(sayNoBinary.With(d.Program), sayReinstall.With())
	} else if !safefs.Same(self, d.Program) {
		f.warn(sayOtherBinary.With(d.Program, self), sayReinstall.With())
	}
	if len(d.Lacks) > 0 {
		f.warn(sayServiceLacks.With(strings.Join(d.Lacks, ", ")), sayReinstall.With())
	}
	if status, _ := s.Status(ctx); status.State == service.Failing {
		f.fault(sayServiceFailed.With(), saySeeLogs.With())
	}
	e.compare(config.Env{UserHome: e.Env.UserHome, Vars: s.Environment(ctx, d)}, f)
	f.otherwise(sayServiceAlike.With())
}

// compare finds why something may work in this shell only. It names variables,
// and never shows their values.
func (e *exam) compare(theirs config.Env, f *findings) {
	var differing []string
	for _, name := range service.Settings() {
		if name != "PATH" && e.Env.Get(name) != theirs.Get(name) {
			differing = append(differing, name)
		}
	}
	if len(differing) > 0 {
		f.warn(saySettingsDiffer.With(strings.Join(differing, ", ")), sayReinstall.With())
	}
	lacking := slices.DeleteFunc(service.Folders(e.Env.Get("PATH")), func(folder string) bool {
		return slices.Contains(service.Folders(theirs.Get("PATH")), folder)
	})
	if len(lacking) > 0 {
		f.warn(sayPathLacks.With(strings.Join(lacking, ", ")), sayReinstall.With())
	}
	if e.rules == nil {
		return
	}
	dotenv := e.Home.Join(config.EnvFileName)
	cfg, err := config.Load(string(e.Home), theirs)
	if err != nil {
		f.fault(sayServiceCannotLoad.With(err), sayKeepItsVariables.With(dotenv))
		return
	}
	e.comparePrograms(cfg, f)
	for _, name := range e.keysOnlyHere(cfg) {
		f.warn(sayOnlyInShell.With(name),
			sayPassVariable.With(dotenv, name))
	}
	if !slices.Equal(e.rules.Secrets(), cfg.Secrets()) {
		f.warn(sayKeyDiffers.With(), sayKeepKeysOnce.With(dotenv))
	}
}

// comparePrograms looks for each program as the shell's config and the service's would.
func (e *exam) comparePrograms(theirs *config.Config, f *findings) {
	ours, others := e.programs(e.rules.Config), e.programs(theirs)
	for _, key := range slices.Sorted(maps.Keys(ours)) {
		name := ours[key].name
		here, missing := proc.LookPath(ours[key].launch)
		switch there, err := proc.LookPath(others[key].launch); {
		case missing != nil: // its own check says so
		case err != nil:
			f.fault(sayNotOnServicePath.With(name, here), sayReinstall.With())
		case !safefs.Same(here, there):
			f.warn(sayOtherProgram.With(name, here, there), sayReinstall.With())
		}
	}
}

// program is how a config starts a program, and what a person calls it.
type program struct {
	name   i18n.Text
	launch agent.Launch
}

// programs returns a config's programs, by their English names.
func (e *exam) programs(cfg *config.Config) map[string]program {
	all := map[string]program{}
	add := func(name i18n.Text, command []string, env map[string]string) {
		all[name.String()] = program{name, agent.Launch{Command: command, Env: cfg.ChildEnv(env)}}
	}
	for _, name := range e.agentsInUse() {
		add(sayAgent.With(name), cfg.Agents[name].Command, cfg.Agents[name].Env)
	}
	for name, server := range cfg.MCP {
		add(sayServer.With(name), server.Command, server.Env)
	}
	for name, notifier := range cfg.Notifiers {
		add(sayNotifier.With(name), notifier.Command, notifier.Env)
	}
	for _, job := range cfg.Jobs {
		for _, step := range job.Steps {
			if step.Kind == config.RunStep {
				add(sayStepOfJob.With(step.Name, job.Name), []string{step.Run[0].String()}, step.Env)
			}
		}
	}
	return all
}

// keysOnlyHere lists the provider settings that an agent's program gets from
// this shell, and that none would get alike from the service.
func (e *exam) keysOnlyHere(theirs *config.Config) (names []string) {
	for _, entry := range e.rules.ChildEnv(nil) {
		name, value, _ := strings.Cut(entry, "=")
		if value == "" || !isProviderSetting(name) {
			continue
		}
		programs := slices.DeleteFunc(e.agentsInUse(), func(a string) bool { return len(theirs.Agents[a].Command) == 0 })
		gets := func(a string) bool { return slices.Contains(theirs.ChildEnv(theirs.Agents[a].Env), entry) }
		if len(programs) > 0 && !slices.ContainsFunc(programs, gets) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func isProviderSetting(name string) bool {
	return isKey(name) || strings.HasSuffix(name, "_BASE_URL") || strings.HasSuffix(name, "_MODEL")
}

func isKey(name string) bool {
	return slices.ContainsFunc([]string{"_KEY", "_TOKEN", "_SECRET"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// secretsIn returns the keys and proxy passwords in an environment, which an
// agent may repeat in an error.
func secretsIn(env config.Env) (secrets []string) {
	for _, entry := range env.Vars {
		name, value, _ := strings.Cut(entry, "=")
		if isKey(name) {
			secrets = append(secrets, value)
		} else if u, err := url.Parse(value); err == nil && u.User != nil {
			password, _ := u.User.Password()
			secrets = append(secrets, u.User.String(), password)
		}
	}
	return secrets
}
