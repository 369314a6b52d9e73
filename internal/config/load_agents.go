package config

import (
	"maps"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/programs"
	"wegate/internal/util/i18n"
)

// presets returns the agents that need no table.
func presets() map[string]*Agent {
	agents := map[string]*Agent{"capture": {Name: "capture", Preset: "capture", Type: Capture}}
	for _, p := range programs.All() {
		agents[p.Name] = &Agent{Name: p.Name, Preset: p.Name, Type: AgentType(p.Driver), Command: p.Command}
	}
	return agents
}

func (l *loader) agents(v value) {
	l.c.Agents = presets()
	for _, t := range v.named() {
		if t.key() == "capture" {
			t.fail(sayCaptureBuiltIn)
			continue
		}
		l.c.Agents[t.key()] = readAgent(t)
	}
}

func readAgent(t *table) *Agent {
	kind := oneOf(t.get("type"), "", ACP, Claude, Codex, Command, Model)
	preset := oneOf(t.get("preset"), "", programs.Names()...)
	known := presets()
	a := &Agent{Type: kind}
	switch byName := known[t.key()]; {
	case preset != "":
		if a = known[preset]; kind != "" && kind != a.Type {
			t.get("type").reject(sayNotPresetType, preset)
		}
	case kind == Claude || kind == Codex:
		a = known[string(kind)]
	case byName != nil && (kind == byName.Type || kind == "" && !t.peek("base_url").isSet()):
		a = byName
	}
	a.Name = t.key()
	a.Price = t.get("price").price()

	switch a.Type {
	case "":
		t.get("type").needLike(sayAgentTypes.With())
		readModel(t, a, false)
		t.get("command")
		t.get("env")
	case Model:
		readModel(t, a, true)
	default:
		if command := t.get("command"); command.isSet() || a.Preset == "" {
			a.Command = command.need(`["/path/to/program", "argument"]`).command()
		}
		a.Env = t.get("env").environment()
	}
	t.done()
	return a
}

func readModel(t *table, a *Agent, required bool) {
	if required {
		t.get("base_url").need(`"https://api.deepseek.com/v1"`)
		t.get("model").need(`"deepseek-flash"`)
	}
	// Providers show the whole endpoint as often as its base.
	a.BaseURL = strings.TrimSuffix(t.get("base_url").baseURL(""), "/chat/completions")
	a.Model = t.get("model").text()
	a.APIKey = t.get("api_key").secret()
	if vision := t.get("vision"); vision.isSet() {
		a.Vision = new(vision.boolean(false))
	}
	a.ContextTokens = t.get("context_tokens").integer(64000, 1)
	a.MaxSteps = t.get("max_steps").integer(30, 1)
	a.StallTimeout = t.get("stall_timeout").limit(0)
	a.Headers = t.get("headers").requestHeaders()
	a.ExtraBody = t.get("extra_body").extraBody()
}

// chain reads one agent's name or a list of them.
func (v value) chain() []string {
	known := slices.Sorted(maps.Keys(v.l.c.Agents))
	var chain []string
	for _, item := range v.items() {
		name := item.reference(sayAgent, known)
		if slices.Contains(chain, name) {
			item.reject(sayTwiceInChain)
		}
		if slices.Contains(chain, "capture") {
			item.warn(i18n.AdviseAfterColon(sayAfterCapture.With(name), sayAfterCaptureRemedy.With()))
		}
		chain = append(chain, name)
	}
	if v.isSet() && len(chain) == 0 {
		v.need(`"claude"`)
	}
	return chain
}

func (l *loader) mcpServers(v value) {
	l.c.MCP = map[string]agent.MCPServer{}
	for _, t := range v.named() {
		s := agent.MCPServer{
			Name:    t.key(),
			Command: t.get("command").command(),
			Env:     t.get("env").environment(),
			URL:     t.get("url").address("http", ""),
			Headers: t.get("headers").headers(),
		}
		switch byURL := t.get("url").isSet(); {
		case s.Name == agent.OwnServer:
			t.fail(sayOwnServer)
		case byURL == (len(s.Command) > 0):
			t.fail(sayCommandOrURL)
		case byURL && s.Env != nil:
			t.get("env").fail(sayEnvWithURL)
		case !byURL && s.Headers != nil:
			t.get("headers").fail(sayHeadersWithCommand)
		}
		l.c.MCP[s.Name] = s
		t.done()
	}
}

func (v value) headers() map[string]string {
	var headers map[string]string
	for _, entry := range v.table().entries() {
		if headers == nil {
			headers = map[string]string{}
		}
		read := entry.text
		if written, _ := entry.data.(string); secretName(entry.key()) || strings.Contains(written, "${") {
			read = entry.secret
		}
		headers[entry.key()] = read()
	}
	return headers
}
