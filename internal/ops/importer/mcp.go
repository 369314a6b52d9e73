package importer

import (
	"cmp"
	"maps"
	"slices"

	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
)

// mcpServers adds the servers, and gives each to the default project and to the
// projects of the jobs that name it.
func (p *planner) mcpServers() {
	for _, s := range p.from.MCP {
		name := nameFrom(s.Name)
		if _, present := p.cfg.MCP[name]; present {
			p.say(Present, "MCP server", name, sayLeftAsIs)
		} else {
			p.mcpServer(name, s)
		}
	}
}

func (p *planner) mcpServer(name string, s source.MCPServer) {
	vars := secretVars{}
	// value keeps whatever holds a secret out of the config.
	value := func(key, text string) config.Value {
		if p.secrets.Clean(text) != text {
			return p.hide(vars, "MCP_"+name+"_"+key, text)
		}
		return config.String(text)
	}
	table := func(texts map[string]string) (inline config.Value) {
		var fields []config.Field
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			fields = append(fields, config.Field{Key: key, Value: value(key, texts[key])})
		}
		if len(fields) > 0 {
			inline = config.Inline(fields...)
		}
		return inline
	}
	fields := []config.Field{{Key: "url", Value: value("URL", s.URL)}, {Key: "headers", Value: table(s.Headers)}}
	if s.URL == "" {
		var words []config.Value
		for _, word := range s.Command {
			words = append(words, value("ARGUMENT", word))
		}
		fields = []config.Field{{Key: "command", Value: config.List(words...)}, {Key: "env", Value: table(s.Env)}}
	}

	projects := p.projectsUsing(s)
	detail := sayForProjects.With(listed(projects))
	if s.Filtered {
		projects = nil
		detail = sayForNoProject.With(p.Product)
	}
	p.editWithSecrets("MCP server", name, detail, vars, func(e *config.Editor) {
		e.AppendTable([]string{"mcp", name}, fields...)
		for _, project := range projects {
			e.AddToList([]string{"projects", project}, "mcp", name)
		}
	})
}

func (p *planner) projectsUsing(s source.MCPServer) []string {
	projects := []string{p.cfg.DefaultProject}
	for _, j := range p.from.Jobs {
		dir := cmp.Or(j.WorkDir, p.from.WorkDir)
		if project := p.projectAt(dir); dir != "" && project != nil && slices.Contains(j.Servers, s.Name) {
			projects = appendNew(projects, project.Name)
		}
	}
	return projects
}

var (
	sayLeftAsIs     = i18n.Phrase{ZH: "保持不变", EN: "it is left as it is"}
	sayForProjects  = i18n.Phrase{ZH: "供项目 %s 使用", EN: "for the project %s"}
	sayForNoProject = i18n.Phrase{
		ZH: "不给任何项目使用，因为 %s 只开放了它的部分工具，而 wegate 会全部开放：确实需要的话，请写进项目的 `mcp`",
		EN: "for no project, since %s offered only some of its tools and wegate offers all: list it in a project's `mcp` if you mean that",
	}
)
