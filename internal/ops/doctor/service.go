package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/ops/service"
	"wegate/internal/util/proc"
)

const reinstall = "from this shell, run `wegate service install` and then `wegate service restart`"

func (e *exam) service(ctx context.Context, f *findings) {
	s := service.For(e.Env)
	d, err := s.Definition()
	switch {
	case errors.Is(err, service.ErrNotInstalled):
		f.ok("none is installed; `wegate service install` keeps the gateway running in the background")
		return
	case err != nil:
		f.fault(err.Error(), reinstall)
		return
	case !service.SameFile(string(d.Home()), string(e.Home)):
		f.ok("it serves another home, " + string(d.Home()))
		return
	}
	self, _ := os.Executable()
	if _, err := exec.LookPath(d.Program); err != nil {
		f.fault("its binary "+d.Program+" is missing or not executable", reinstall)
	} else if !service.SameFile(self, d.Program) {
		f.warn(fmt.Sprintf("it runs %s, and this is %s", d.Program, self), reinstall)
	}
	if status, _ := s.Status(ctx); status.State == service.Failing {
		f.fault("it has failed", "`wegate service logs` says why")
	}
	e.compare(config.Env{UserHome: e.Env.UserHome, Vars: s.Environment(ctx, d)}, f)
	f.otherwise("installed, with the same settings as this shell")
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
		f.warn("these differ between this shell and the service: "+strings.Join(differing, ", "), reinstall)
	}
	lacking := slices.DeleteFunc(service.Folders(e.Env.Get("PATH")), func(folder string) bool {
		return slices.Contains(service.Folders(theirs.Get("PATH")), folder)
	})
	if len(lacking) > 0 {
		f.warn("the service's PATH lacks "+strings.Join(lacking, ", "), reinstall)
	}
	if e.rules == nil {
		return
	}
	dotenv := e.Home.Join(config.EnvFileName)
	cfg, err := config.Load(string(e.Home), theirs)
	if err != nil {
		f.fault("the config loads in this shell, but not in the service: "+err.Error(), "put the variables that it uses in "+dotenv)
		return
	}
	e.comparePrograms(cfg, f)
	for _, name := range e.keysOnlyHere(cfg) {
		f.warn(name+" is set in this shell, but the service's agents get another value, or none",
			fmt.Sprintf(`if one needs it, put it in %s, and give that agent's table env = { %s = "${%[2]s}" }`, dotenv, name))
	}
	if !slices.Equal(e.rules.Secrets(), cfg.Secrets()) {
		f.warn("a key that the config uses has another value in the service than in this shell", "keep each key in "+dotenv+" only")
	}
}

// comparePrograms looks for each program as the shell's config and the service's would.
func (e *exam) comparePrograms(theirs *config.Config, f *findings) {
	ours, others := e.programs(e.rules.Config), e.programs(theirs)
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		here, missing := proc.LookPath(ours[name])
		switch there, err := proc.LookPath(others[name]); {
		case missing != nil: // its own check says so
		case err != nil:
			f.fault(fmt.Sprintf("%s is %s in this shell, but is not on the service's PATH", name, here), reinstall)
		case !service.SameFile(here, there):
			f.warn(fmt.Sprintf("%s is %s in this shell, but %s in the service", name, here, there), reinstall)
		}
	}
}

// programs returns how cfg starts each program, by what a person calls it.
func (e *exam) programs(cfg *config.Config) map[string]agent.Launch {
	launches := map[string]agent.Launch{}
	add := func(name string, command []string, env map[string]string) {
		launches[name] = agent.Launch{Command: command, Env: cfg.ChildEnv(env)}
	}
	for _, name := range e.agentsInUse() {
		add("agent "+name, cfg.Agents[name].Command, cfg.Agents[name].Env)
	}
	for name, server := range cfg.MCP {
		add("MCP server "+name, server.Command, server.Env)
	}
	for name, notifier := range cfg.Notifiers {
		add("notifier "+name, notifier.Command, notifier.Env)
	}
	for _, job := range cfg.Jobs {
		for _, step := range job.Steps {
			if step.Kind == config.RunStep {
				add(fmt.Sprintf("step %s of job %s", step.Name, job.Name), []string{step.Run[0].String()}, step.Env)
			}
		}
	}
	return launches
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
