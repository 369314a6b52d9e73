package config

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

func (l *loader) projects(v, defaultProject value) {
	c := l.c
	tables := v.named()
	taken := map[string]string{}
	for _, t := range tables {
		p := l.project(t)
		t.claim(taken, p.Name, p.Name)
		c.Projects = append(c.Projects, p)
	}
	for i, t := range tables {
		for _, alias := range t.get("aliases").items() {
			alias.checkName(alias.text())
			alias.claim(taken, alias.text(), c.Projects[i].Name)
		}
	}
	switch {
	case len(tables) == 0:
		v.fail(sayNoProject)
		return
	case len(tables) == 1 && !defaultProject.isSet():
		c.DefaultProject = c.Projects[0].Name
	default:
		example := sayAtTheTop.With(quoteTOML(c.Projects[0].Name))
		c.DefaultProject = defaultProject.needLike(example).reference(sayProject, c.projectNames())
	}
	l.inheritAgents(tables)
}

// inheritAgents gives the default project's chain to projects that name none.
func (l *loader) inheritAgents(tables []*table) {
	var chain []string
	if p := l.c.Project(l.c.DefaultProject); p != nil {
		chain = p.Agents
	}
	for i, p := range l.c.Projects {
		if p.Agents == nil {
			p.Agents = chain
		}
		if p.Agents == nil {
			p.Agents = []string{"capture"}
			tables[i].warn(i18n.AdviseAfterColon(sayNoAgent.With(), sayNoAgentRemedy.With()))
		}
	}
}

// claim reserves a name for a project. Names are compared as #name compares them.
func (v value) claim(taken map[string]string, name, project string) {
	folded := cases.Fold().String(norm.NFKC.String(name))
	if other, ok := taken[folded]; ok && other != project {
		v.fail(sayNameTaken, name, other)
		return
	}
	taken[folded] = project
}

func (c *Config) projectNames() []string {
	names := make([]string, len(c.Projects))
	for i, p := range c.Projects {
		names[i] = p.Name
	}
	return names
}

func (l *loader) project(t *table) *Project {
	p := &Project{
		Name:             t.key(),
		Line:             t.at.line,
		Vault:            t.get("vault").text(),
		Dir:              l.projectDir(t),
		Description:      t.get("description").text(),
		Aliases:          t.get("aliases").texts(),
		Keywords:         t.get("keywords").texts(),
		Agents:           t.get("agent").chain(),
		Permissions:      t.get("permissions").level(agent.Edits),
		GuestPermissions: t.get("guest_permissions").level(agent.ReadOnly),
		GuestDailyTurns:  t.get("guest_daily_turns").integer(0, 1),
		GuestDailyTokens: t.get("guest_daily_tokens").integer(0, 1),
		AllowCommands:    t.get("allow_commands").texts(),
		RequireTools:     t.get("require_tools").requireTools(),
		CheckFigures:     t.get("check_figures").figureCheck(),
		ClipLinks:        t.get("clip_links").boolean(false),
		EmptyMessage:     t.get("empty_message").text(),
	}
	for _, keyword := range p.Keywords {
		if strings.ContainsAny(keyword, "，、；“”") {
			t.get("keywords").warn(i18n.AdviseAfterColon(sayJoinedKeywords.With(keyword), sayJoinedKeywordsRemedy.With()))
		}
	}
	for _, pattern := range p.AllowCommands {
		if err := permission.CheckPattern(pattern); err != nil {
			t.get("allow_commands").warn(i18n.Errorf(sayPermitsNothing, err))
		}
	}
	for _, item := range t.get("patterns").items() {
		p.Patterns = append(p.Patterns, item.pattern())
	}
	for _, item := range t.get("conversations").items() {
		p.Conversations = append(p.Conversations, item.conversationPattern())
	}
	for _, item := range t.get("mcp").items() {
		p.MCP = append(p.MCP, item.mcpServer())
	}
	p.readCapture(t.get("capture").table())
	t.confinement(p)
	if p.GuestPermissions == agent.All {
		t.get("guest_permissions").warn(i18n.AdviseAfterColon(sayGuestsRunAll.With(), sayGuestsRunAllRemedy.With()))
	}
	t.done()
	return p
}

func (l *loader) projectDir(t *table) string {
	dir, vault := t.get("dir"), t.get("vault")
	if vault.isSet() {
		if dir.isSet() {
			vault.fail(sayDirAndVault)
			return ""
		}
		found, err := vaults.Find(vaults.System{Home: l.env.UserHome, Getenv: l.env.Get}, vault.text())
		if err != nil && !errors.Is(err, vaults.ErrMissing) { // its turns say so, as for a dir
			vault.failWith(err)
		}
		return found.Path
	}
	path := dir.needLike(sayDirExample.With()).filePath()
	if !filepath.IsAbs(path) {
		dir.reject(whyNotAbsolute(path))
	}
	return filepath.Clean(path)
}

// whyNotAbsolute knows the ways in which Windows spoils a path that is copied.
func whyNotAbsolute(path string) i18n.Phrase {
	switch {
	case strings.HasPrefix(path, `"`):
		return sayQuotedDir
	case strings.HasPrefix(path, "\u202a"):
		return sayHiddenMarkInDir
	case strings.HasPrefix(path, "%"):
		return sayPercentInDir
	}
	return sayRelativeDir
}

func (v value) mcpServer() string {
	return v.reference(sayMCPServer, slices.Sorted(maps.Keys(v.l.c.MCP)))
}

func (v value) level(fallback agent.Level) agent.Level {
	return oneOf(v, fallback, agent.ReadOnly, agent.Ask, agent.Edits, agent.All)
}

func (v value) requireTools() RequireTools {
	if _, isList := v.data.([]any); isList {
		return RequireTools{On: true, Only: v.needLike(sayToolsExample.With()).texts()}
	}
	if _, isBool := v.data.(bool); v.isSet() && !isBool {
		v.fail(sayBadRequireTools)
	}
	return RequireTools{On: v.data == true}
}
