package turn

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/turn/check"
	"wegate/internal/turn/confine"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

// Briefer works out what an agent is told. Its zero value is ready for use.
type Briefer struct {
	loader briefing.Loader
	// toolPaths and controlSocket are for the sandbox of an agent that is to run.
	toolPaths     func() []string
	controlSocket string

	mu      sync.Mutex
	cfg     *config.Config // the version that entries were made from
	entries map[[2]string]*presets.Entry
}

// Explanation is what a new session would be told, and who supplies each part.
type Explanation struct {
	Sources  []briefing.Source `json:"sources"`
	Skills   []briefing.Skill  `json:"skills"`
	Warnings []string          `json:"warnings"`
	Sandbox  Sandbox           `json:"sandbox"`
	Prompt   string            `json:"prompt"`
	// Problems are the Warnings as errors, which can be said in either language.
	Problems []error `json:"-"`
}

// Warn adds to the warnings.
func (e *Explanation) Warn(problems ...error) {
	for _, err := range problems {
		e.Problems = append(e.Problems, err)
		e.Warnings = append(e.Warnings, err.Error())
	}
}

// Explain returns what Run would tell the first agent of req's chain in a new
// session. It starts nothing and changes nothing.
func (r *Briefer) Explain(req Request) Explanation {
	b := r.brief(req, req.Agents[0])
	req.Session = Session{}
	prompt, _ := b.prompt(req, checksFor(req, b.Name, check.All), true) // only reading history can fail
	e := Explanation{Sources: b.standing.Sources, Skills: b.standing.Skills, Warnings: []string{}, Prompt: prompt.Text()}
	if err := CheckFolder(req.Project); err != nil {
		e.Warn(i18n.Errorf(sayNothingRuns, err))
	}
	e.Warn(b.standing.Problems...)
	e.Warn(b.vault.Problems...)
	e.Warn(b.Warnings(presets.Use{
		Level: req.Level, RequireTools: req.RequireTools.On, ObsidianCLI: b.vault.IsVault && b.HasObsidianCLI(),
	})...)
	e.Sandbox = b.sandbox(req.Project)
	e.Warn(confine.Warnings(req.Config, req.Project)...)
	return e
}

// brief is one agent's view of a project at one moment.
type brief struct {
	*presets.Entry
	vault       *vaults.Vault
	standing    *briefing.Standing
	tools       []agent.Tool // wegate's own
	confinement confine.Confinement
}

func (r *Briefer) brief(req Request, name string) brief {
	limited := r.confineTurn(req)
	b := brief{Entry: limited.Agent(name).For(req.Attended, req.Models[name]), vault: req.Project.OpenVault(), tools: req.Tools.Offered()}
	facts := b.vault.Facts(time.Now().In(req.Config.Location), b.vault.IsVault && b.HasObsidianCLI())
	if b.Type != config.Command {
		facts = agent.Paragraphs(facts, toolFacts(b.tools, req.Tools != nil && req.Tools.Job))
	}
	b.standing = r.loader.Load(briefing.Input{
		Home: req.Config.Home, Dir: req.Project.Dir, Private: req.Private, Native: b.Native(), Facts: facts,
	})
	b.confinement = limited.Confine(b.Entry, confine.Needs{
		Sources: b.standing.Sources, Skills: b.standing.Skills, Tools: r.toolPaths, ControlSocket: r.controlSocket,
	})
	b.Entry = b.confinement.Agent
	return b
}

func (r *Briefer) entry(cfg *config.Config, p *config.Project, name string) *presets.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cfg != cfg {
		r.cfg = cfg
		r.entries = map[[2]string]*presets.Entry{}
	}
	key := [2]string{name, p.Dir}
	if r.entries[key] == nil {
		r.entries[key] = presets.Lookup(cfg, name, p.Dir)
	}
	return r.entries[key]
}

// skillsOf returns how an agent inside wegate finds the skills of the moment.
func (r *Briefer) skillsOf(req Request, name string) func() []briefing.Skill {
	bare := Request{Config: req.Config, Project: req.Project, Private: req.Private}
	return func() []briefing.Skill { return r.brief(bare, name).standing.Skills }
}

// AnswersTo reports whether /word calls a skill or a custom command of the first agent
// of req's chain.
func (r *Briefer) AnswersTo(req Request, word string) bool {
	b := r.brief(req, req.Agents[0])
	return b.hasSkill(word) || b.HasCommand(word)
}

// toolFacts names wegate's tools, since some agents hide MCP tools until asked.
func toolFacts(tools []agent.Tool, job bool) string {
	if len(tools) == 0 {
		return ""
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	facts := fmt.Sprintf("The MCP server %q has these tools: %s.", agent.OwnServer, strings.Join(names, ", "))
	if job {
		return facts
	}
	return "The user writes to you from a chat app, through wegate, and sees only your reply. " + facts
}

var sayNothingRuns = i18n.Phrase{
	ZH: "%w；在它恢复或 dir 改对之前，什么都不会运行",
	EN: "%w; nothing will run until it is back, or dir is corrected",
}
