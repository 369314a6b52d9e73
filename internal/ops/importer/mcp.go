package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
)

// mcpServers adds the servers, and gives each to the default project and to the
// projects of the jobs that name it.
func (p *planner) mcpServers() {
	for _, s := range p.from.MCP {
		name := nameFrom(s.Name)
		if _, present := p.cfg.MCP[name]; present {
			p.say(Present, "MCP server", name, "it is left as it is")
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
	detail := "for the project " + strings.Join(projects, " and ")
	if s.Filtered {
		projects = nil
		detail = "for no project, since " + p.Product + " offered only some of its tools and wegate offers all: list it in a project's `mcp` if you mean that"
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
