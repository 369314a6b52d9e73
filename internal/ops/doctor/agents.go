package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
)

// maxModelsShown bounds a provider's list in a finding. Relays have hundreds.
const maxModelsShown = 20

// agentsOf lists the agents of a project and of its jobs.
func (e *exam) agentsOf(p *config.Project) []string {
	names := slices.Clone(p.Agents)
	for _, step := range e.stepsIn(p) {
		names = append(names, step.Agents...)
	}
	return names
}

// agentsInUse leaves out the presets that nothing names.
func (e *exam) agentsInUse() (names []string) {
	for _, p := range e.rules.Projects {
		names = append(names, e.agentsOf(p)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (e *exam) agentChecks() (checks []check) {
	for _, name := range e.agentsInUse() {
		checks = append(checks, check{"agent " + name, func(ctx context.Context, f *findings) { e.agent(ctx, name, f) }})
	}
	return checks
}

// unusedAgentChecks try the agents that the config defines, but nothing uses.
func (e *exam) unusedAgentChecks() (checks []check) {
	inUse := e.agentsInUse()
	for _, name := range slices.Sorted(maps.Keys(e.rules.Agents)) {
		if slices.Contains(inUse, name) || e.rules.Agents[name].Preset == name {
			continue
		}
		checks = append(checks, check{"agent " + name, func(ctx context.Context, f *findings) {
			entry := presets.Lookup(e.rules.Config, name, string(e.Home))
			if err := entry.Check(ctx); err != nil {
				f.warn(e.redact(err), fmt.Sprintf("nothing uses it yet: mend that before a project does, or remove [agents.%s]", name))
			} else {
				f.judgeModelName(ctx, entry)
			}
			f.otherwise("no project or job uses it")
		}})
	}
	return checks
}

func (e *exam) agent(ctx context.Context, name string, f *findings) {
	dir := e.folderFor(func(p *config.Project) bool { return slices.Contains(e.agentsOf(p), name) })
	entry := presets.Lookup(e.rules.Config, name, dir)
	switch err := entry.Check(ctx); {
	case err != nil:
		f.fault(e.redact(err), "mend that, or name another agent in "+e.rules.Path)
	case entry.Type == config.Capture:
		f.judgeCapture(e.agentsInUse())
	case e.AskModels:
		if err := ask(ctx, entry); err != nil {
			f.fault("a request failed: "+e.redact(err), failure.Explain(i18n.English, name, err, e.rules.Location))
			f.judgeModelName(ctx, entry)
		}
		f.otherwise("it answered a request")
	case entry.Type == config.Model:
		f.judgeModelName(ctx, entry)
		f.otherwise("its provider answers; --ask-models tries the model")
	case entry.Type == config.Command:
		f.ok("its program is there; --ask-models runs it")
	default:
		f.ok("it starts; --ask-models tries its model")
	}
}

// judgeModelName only warns, since providers also answer to names that they do not list.
func (f *findings) judgeModelName(ctx context.Context, entry *presets.Entry) {
	listed := entry.ListedInstead(ctx)
	if len(listed) == 0 {
		return
	}
	if more := len(listed) - maxModelsShown; more > 0 {
		listed = append(listed[:maxModelsShown], fmt.Sprintf("and %d more", more))
	}
	f.warn(fmt.Sprintf("its provider does not list the model %q; it lists %s", entry.Model, strings.Join(listed, ", ")),
		fmt.Sprintf("set model in [agents.%s] to one of those, unless `wegate doctor --ask-models` shows that it answers", entry.Name))
}

func (f *findings) judgeCapture(inUse []string) {
	if len(inUse) == 1 {
		f.warn("it is the only agent, so messages are saved to notes but not answered", "install an agent such as Claude Code, or add a model's key, and set the project's agent")
	}
	f.otherwise("it needs no program and no model")
}

// redact returns an error that another program or server had a say in, without
// anything shaped like a key.
func (e *exam) redact(err error) string { return redact.Error(err.Error(), e.rules.Secrets()...) }

// ask runs one turn in a session of its own.
func ask(ctx context.Context, entry *presets.Entry) error {
	a := entry.New(noSkills)
	defer a.Close()
	session, err := a.Open(ctx, agent.Setup{Permissions: agent.ReadOnly})
	if err != nil {
		return err
	}
	_, err = session.Ask(ctx, agent.Prompt{
		Messages:    []agent.Message{{Text: "This is a connection test. Use no tool, and answer with the one word OK."}},
		Permissions: agent.ReadOnly,
	}, denyAll{})
	return err
}

func noSkills() []briefing.Skill { return nil }

// denyAll follows a turn: it records nothing, and permits nothing.
type denyAll struct{}

func (denyAll) Text(string)                                 {}
func (denyAll) Tool(agent.ToolCall)                         {}
func (denyAll) Permit(context.Context, agent.ToolCall) bool { return false }

func (e *exam) serverChecks() (checks []check) {
	for _, name := range slices.Sorted(maps.Keys(e.rules.MCP)) {
		checks = append(checks, check{"mcp " + name, func(ctx context.Context, f *findings) { e.server(ctx, name, f) }})
	}
	return checks
}

func (e *exam) server(ctx context.Context, name string, f *findings) {
	dir := e.folderFor(func(p *config.Project) bool {
		return slices.Contains(p.MCP, name) || slices.ContainsFunc(e.stepsIn(p), func(s config.Step) bool { return s.MCP.Server == name })
	})
	var tools []mcpclient.Tool
	client, err := mcpclient.Connect(ctx, e.rules.MCP[name], dir, e.rules.ChildEnv(nil))
	if err == nil {
		defer client.Close()
		tools, err = client.Tools(ctx)
	}
	if errors.Is(err, agent.ErrNotFound) {
		err = fmt.Errorf("its program %s was not found", e.rules.MCP[name].Command[0])
	}
	if err != nil {
		f.fault(e.redact(err), fmt.Sprintf("install or start the server, or correct [mcp.%s]", name))
		return
	}
	for _, job := range e.rules.Jobs {
		for _, step := range job.Steps {
			if step.MCP.Server == name && !slices.ContainsFunc(tools, func(t mcpclient.Tool) bool { return t.Name == step.MCP.Tool }) {
				f.fault(fmt.Sprintf("it has no tool %q, which job %s calls", step.MCP.Tool, job.Name), fmt.Sprintf("correct the step at %s:%d", e.rules.Path, step.Line))
			}
		}
	}
	e.judgeGuestTools(name, tools, f)
	f.otherwise(fmt.Sprintf("it answers (tools: %d)", len(tools)))
}
