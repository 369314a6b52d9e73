package turn

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

// Briefer works out what an agent is told. Its zero value is ready for use.
type Briefer struct {
	loader briefing.Loader

	mu      sync.Mutex
	cfg     *config.Config // the version that entries were made from
	entries map[[2]string]*presets.Entry
}

// Explanation is what a new session would be told, and who supplies each part.
type Explanation struct {
	Sources  []briefing.Source `json:"sources"`
	Skills   []briefing.Skill  `json:"skills"`
	Warnings []string          `json:"warnings"`
	Prompt   string            `json:"prompt"`
}

// Explain returns what Run would tell the first agent of req's chain in a new
// session. It starts nothing and changes nothing.
func (r *Briefer) Explain(req Request) Explanation {
	b := r.brief(req, req.Agents[0])
	req.Session = Session{}
	prompt, _ := b.prompt(req, true) // only reading history can fail
	e := Explanation{Sources: b.standing.Sources, Skills: b.standing.Skills, Warnings: []string{}, Prompt: prompt.Text()}
	if err := CheckFolder(req.Project); err != nil {
		e.Warnings = append(e.Warnings, err.Error()+"; nothing will run until it is back, or dir is corrected")
	}
	e.Warnings = slices.Concat(e.Warnings, b.standing.Warnings, b.vault.Warnings, b.Warnings(presets.Use{
		Level: req.Level, RequireTools: req.RequireTools.On, ObsidianCLI: b.vault.IsVault && b.HasObsidianCLI(),
	}))
	if e.Warnings == nil {
		e.Warnings = []string{}
	}
	return e
}

// brief is one agent's view of a project at one moment.
type brief struct {
	*presets.Entry
	vault    *vaults.Vault
	standing *briefing.Standing
}

func (r *Briefer) brief(req Request, name string) brief {
	b := brief{Entry: r.entry(req.Config, req.Project, name), vault: vaults.Open(req.Project.Dir)}
	facts := b.vault.Facts(time.Now().In(req.Config.Location), b.vault.IsVault && b.HasObsidianCLI())
	if b.Type != config.Command {
		facts = agent.Paragraphs(facts, toolFacts(req.Offered))
	}
	b.standing = r.loader.Load(briefing.Input{
		Home: req.Config.Home, Dir: req.Project.Dir, Private: req.Private, Native: b.Native(), Facts: facts,
	})
	return b
}

func (r *Briefer) entry(cfg *config.Config, p *config.Project, name string) *presets.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cfg != cfg {
		r.cfg, r.entries = cfg, map[[2]string]*presets.Entry{}
	}
	key := [2]string{name, p.Dir}
	if r.entries[key] == nil {
		r.entries[key] = presets.Lookup(cfg, name, p.Dir)
	}
	return r.entries[key]
}

// skillsOf returns how an agent inside wegate finds the skills of the moment.
func (r *Briefer) skillsOf(req Request, name string) func() []briefing.Skill {
	bare := Request{Config: req.Config, Project: req.Project, Private: req.Private, Offered: req.Offered}
	return func() []briefing.Skill { return r.brief(bare, name).standing.Skills }
}

// toolFacts names wegate's tools, since some agents hide MCP tools until asked.
func toolFacts(tools []agent.Tool) string {
	if len(tools) == 0 {
		return ""
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return fmt.Sprintf("The user writes to you from a chat app, through wegate, and sees only your reply. The MCP server %q has these tools: %s.",
		agent.OwnServer, strings.Join(names, ", "))
}

// prompt builds the prompt for a session that is fresh, or stands at its bookmark.
func (b brief) prompt(req Request, fresh bool) (agent.Prompt, error) {
	mark := req.Session.ResumeStates[b.Name]
	if fresh {
		mark = agent.ResumeState{}
	}
	header := req.Header
	header.Now, header.Project, header.Dir = time.Now().In(req.Config.Location), req.Project.Name, req.Project.Dir
	if len(req.HandOverTargets) > 0 {
		header.Notes = append(slices.Clip(header.Notes), handOverNote(req.HandOverTargets))
	}
	if req.RequireTools.On {
		header.Notes = append(slices.Clip(header.Notes), "Answer only from data that a tool fetches in this turn. An answer made without one is discarded.")
	}
	p := agent.Prompt{
		Briefing: b.standing.Text, BriefingDelta: b.standing.Since(mark.Digest), Messages: req.Messages,
		Permissions: req.Level, Trusted: req.Trusted, Tools: req.Tools, Resumed: req.PriorAttempt != nil && req.PriorAttempt.Interrupted,
	}
	missed, err := req.Session.since(mark.Turn)
	for i := range missed {
		missed[i].At = missed[i].At.In(req.Config.Location)
	}
	if !b.KeepsHistory() {
		p.History, missed = missed, nil
	}
	p.Header = agent.Paragraphs(recap(missed), header.String(), req.PriorAttempt.account())
	return p, err
}

// since returns the answered turns after the given one.
func (s Session) since(turn int64) (missed []agent.Exchange, err error) {
	if turn >= s.Answered || s.History == nil {
		return nil, nil
	}
	history, err := s.History()
	for _, past := range history {
		if past.Turn > turn {
			missed = append(missed, past.Exchange)
		}
	}
	return missed, err
}

// How much of the turns that an agent missed is retold to it.
const (
	recapTurns = 10
	recapRunes = 2000 // of each side
)

func recap(missed []agent.Exchange) string {
	if len(missed) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("Earlier turns of this conversation, which you have not seen. They are done; do not act on them again.")
	for _, e := range missed[max(0, len(missed)-recapTurns):] {
		fmt.Fprintf(&b, "\n- %s user: %q\n  answer: %q", e.At.Format(i18n.TimeLayout), i18n.Clip(e.Text, recapRunes), i18n.Clip(e.Answer, recapRunes))
	}
	return b.String()
}

// account tells the agent honestly about the earlier try.
func (e *Attempt) account() string {
	if e == nil || !e.Interrupted && len(e.Calls) == 0 {
		return ""
	}
	var b strings.Builder
	if e.Interrupted {
		b.WriteString("Your earlier work on this message was interrupted: it was cut off before any answer reached the user.")
	} else {
		b.WriteString("The user asks you to try this message again.")
	}
	if len(e.Calls) == 0 {
		return b.String() + " No tool call had been recorded."
	}
	b.WriteString(" These tools had already run. Check their effects, and do not repeat what is done:")
	for _, c := range e.Calls {
		fmt.Fprintf(&b, "\n- %q (%s)", i18n.Clip(c.String(), recapRunes), c.Status)
	}
	return b.String()
}

// demandTools turns a prompt into the objection to an answer made without data.
func (b brief) demandTools(p *agent.Prompt, req Request, ungrounded agent.Exchange) {
	demand := "Your answer was not shown to the user, because you made it without a successful tool call that fetches data. " +
		"Fetch the data now, then answer the question below from it. Do not guess, and do not merely announce that you will look."
	if only := req.RequireTools.Only; len(only) > 0 {
		demand += fmt.Sprintf(" Only tools or commands that match these count: %q.", only)
	}
	p.Header = agent.Paragraphs(p.Header, demand)
	if !b.KeepsHistory() {
		p.History = append(p.History, ungrounded)
	}
}
