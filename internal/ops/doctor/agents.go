package doctor

import (
	"context"
	"errors"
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
		checks = append(checks, check{sayAgent.With(name), func(ctx context.Context, f *findings) { e.agent(ctx, name, f) }})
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
		checks = append(checks, check{sayAgent.With(name), func(ctx context.Context, f *findings) {
			entry := presets.Lookup(e.rules.Config, name, string(e.Home))
			if err := entry.Check(ctx); err != nil {
				f.warn(e.redact(err), sayMendUnused.With(name))
			} else {
				f.judgeModelName(ctx, entry)
			}
			f.otherwise(sayUnused.With())
		}})
	}
	return checks
}

func (e *exam) agent(ctx context.Context, name string, f *findings) {
	dir := e.folderFor(func(p *config.Project) bool { return slices.Contains(e.agentsOf(p), name) })
	entry := presets.Lookup(e.rules.Config, name, dir)
	switch err := entry.Check(ctx); {
	case err != nil:
		f.fault(e.redact(err), sayMendAgent.With(e.rules.Path))
	case entry.Type == config.Capture:
		f.judgeCapture(e.agentsInUse())
	case e.AskModels:
		if err := ask(ctx, entry); err != nil {
			remedy := i18n.Render(func(l i18n.Language) string { return failure.Explain(l, name, err, e.rules.Location) })
			f.fault(sayRequestFailed.With(e.redact(err)), remedy)
			f.judgeModelName(ctx, entry)
		}
		f.otherwise(sayAnswered.With())
	case entry.Type == config.Model:
		f.judgeModelName(ctx, entry)
		f.otherwise(sayProviderAnswers.With())
	case entry.Type == config.Command:
		f.ok(sayProgramThere.With())
	default:
		f.ok(sayStarts.With())
	}
}

// judgeModelName only warns, since providers also answer to names that they do not list.
func (f *findings) judgeModelName(ctx context.Context, entry *presets.Entry) {
	listed := entry.ListedInstead(ctx)
	if len(listed) == 0 {
		return
	}
	list := i18n.Plain(strings.Join(listed[:min(len(listed), maxModelsShown)], ", "))
	if more := len(listed) - maxModelsShown; more > 0 {
		list = sayAndMore.With(list, more)
	}
	f.warn(sayModelUnlisted.With(entry.Model, list),
		sayChooseListed.With(entry.Name))
}

func (f *findings) judgeCapture(inUse []string) {
	if len(inUse) == 1 {
		f.warn(sayOnlyCapture.With(), sayInstallAgent.With())
	}
	f.otherwise(sayCaptureReady.With())
}

// redact returns an error that another program or server had a say in, without
// anything shaped like a key.
func (e *exam) redact(err error) i18n.Text {
	return i18n.Cause(i18n.Rewrite(err, func(text string) string { return redact.Error(text, e.rules.Secrets()...) }))
}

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
		checks = append(checks, check{sayServerCheck.With(name), func(ctx context.Context, f *findings) { e.server(ctx, name, f) }})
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
	if err != nil {
		f.fault(e.redact(adviseOnServer(e.rules.MCP[name], dir, err)), sayMendServer.With(name))
		return
	}
	for _, job := range e.rules.Jobs {
		for _, step := range job.Steps {
			if step.MCP.Server == name && !slices.ContainsFunc(tools, func(t mcpclient.Tool) bool { return t.Name == step.MCP.Tool }) {
				f.fault(sayNoSuchTool.With(step.MCP.Tool, job.Name), sayCorrectStep.With(e.rules.Path, step.Line))
			}
		}
	}
	e.judgeGuestTools(name, tools, f)
	f.otherwise(sayServerAnswers.With(len(tools)))
}

// adviseOnServer adds the remedy to the error of a server that was tried in dir.
func adviseOnServer(server agent.MCPServer, dir string, err error) error {
	problem := i18n.Cause(err)
	switch {
	case errors.Is(err, agent.ErrNotFound):
		return i18n.AdviseApart(sayNoServerProgram.With(server.Command[0]), sayNoServerProgramRemedy.With(server.Name))
	case errors.Is(err, mcpclient.ErrKeyRefused):
		return i18n.AdviseApart(problem, sayCorrectServerKey.With(server.Name))
	case len(server.Command) == 0:
		return i18n.AdviseApart(problem, sayCheckServerAddress.With(server.Name))
	}
	return i18n.AdviseApart(problem, sayRunServerByHand.With(dir, server.Name))
}
