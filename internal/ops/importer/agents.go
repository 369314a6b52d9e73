package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wegate/ilink"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
)

const capture = "capture"

// detectAgent chooses the agent of a first config, which providers then replace.
func (p *planner) detectAgent() string {
	if len(p.from.Providers) > 0 {
		return capture
	}
	return presets.Detect(p.o.Env.Vars)
}

func (p *planner) settings() {
	switch zone := p.from.Timezone; {
	case zone == "":
	case p.draft.Has("timezone") && zone == p.cfg.Location.String():
		p.say(Present, "setting", "timezone", sayAsIs, zone)
	case !p.draft.Has("timezone") && len(p.cfg.Jobs) == 0:
		p.edit("setting", "timezone", i18n.Plain(zone), func(e *config.Editor) { e.Set(nil, "timezone", config.String(zone)) })
	case zone != p.cfg.Location.String():
		p.say(Skip, "setting", "timezone", sayOtherZone, p.Product, zone, p.cfg.Location)
	}
	if cdn := strings.TrimRight(p.from.CDNURL, "/"); cdn != "" && cdn != ilink.DefaultCDNURL && !p.draft.Has("wechat", "cdn_url") {
		p.edit("setting", "wechat.cdn_url", i18n.Plain(cdn), func(e *config.Editor) { e.Set([]string{"wechat"}, "cdn_url", config.String(cdn)) })
	}
}

// agents adds the providers, and gives their chain to the default project if
// that has no agent that can answer.
func (p *planner) agents() {
	for _, provider := range p.from.Providers {
		if name, ok := p.agent(provider, true); ok {
			p.chain = appendNew(p.chain, name)
		}
	}
	if len(p.chain) == 0 {
		return
	}
	p.chain = append(p.chain, capture)
	chain, order := p.chain, strings.Join(p.chain, " → ")
	switch project := p.cfg.Project(p.cfg.DefaultProject); {
	case slices.Equal(project.Agents, chain):
		p.say(Present, "fallback", project.Name, sayAsIs, order)
	case slices.Equal(project.Agents, []string{capture}):
		p.edit("fallback", project.Name, i18n.Plain(order), func(e *config.Editor) {
			e.Set([]string{"projects", project.Name}, "agent", config.Strings(chain...))
		})
	default:
		p.say(Note, "fallback", project.Name, sayKeepsAgents,
			strings.Join(project.Agents, " → "), p.Product, strings.Join(chain, `", "`))
	}
}

// agent returns the agent for a provider, which it adds if need be. One that is
// there already is listed only if that is asked for.
func (p *planner) agent(provider source.Provider, list bool) (name string, ok bool) {
	detail := sayModelAt.With(provider.Model, provider.BaseURL)
	for _, name := range slices.Sorted(maps.Keys(p.cfg.Agents)) {
		a := p.cfg.Agents[name]
		if a.Model == provider.Model && strings.TrimSuffix(a.BaseURL, "/v1") == strings.TrimSuffix(provider.BaseURL, "/v1") {
			if list {
				p.say(Present, "agent", name, sayAsIs, detail)
			}
			return name, true
		}
	}
	taken := func(name string) bool { return p.cfg.Agents[name] != nil }
	name = nameFrom(provider.ID)
	if taken(name) || name == "custom" {
		name = freeName(nameFrom(provider.Model), "-", taken)
	}
	fields := []config.Field{field("type", "model"), field("base_url", provider.BaseURL), field("model", provider.Model)}
	variable := p.keyVar(provider, name)
	if variable != "" && p.draft.Var(variable) == "" && p.linksBack("agent", name, p.o.Home.Join(config.EnvFileName)) {
		return "", false
	}
	if variable != "" {
		fields = append(fields, config.Field{Key: "api_key", Value: config.Var(variable)})
		detail = sayWithKey.With(detail, variable)
	}
	if provider.ContextTokens > 0 {
		fields = append(fields, config.Field{Key: "context_tokens", Value: config.Int(int64(provider.ContextTokens))})
	}
	return name, p.edit("agent", name, detail, func(e *config.Editor) {
		if variable != "" {
			e.SetVar(variable, provider.Key)
		}
		e.AppendTable([]string{"agents", name}, fields...)
	})
}

// keyVar names the variable for a provider's key. It avoids those of the
// environment, which would win, and which agents would then no longer get.
func (p *planner) keyVar(provider source.Provider, agent string) string {
	if provider.Key == "" {
		return ""
	}
	stem := varName(agent + "_API_KEY")
	if stem == "API_KEY" || stem[0] <= '9' {
		stem = "MODEL_" + stem
	}
	return freeName(cmp.Or(provider.KeyVar, stem), "_", func(name string) bool {
		return cmp.Or(p.draft.Var(name), provider.Key) != provider.Key || p.o.Env.Get(name) != ""
	})
}

func field(key, text string) config.Field { return config.Field{Key: key, Value: config.String(text)} }

var (
	sayOtherZone = i18n.Phrase{
		ZH: "%s 用的是 %s，但 wegate 保持 %s，定时任务按后者计算",
		EN: "%s used %s, but wegate keeps %s, and schedules are read in that zone",
	}
	sayKeepsAgents = i18n.Phrase{
		ZH: "仍然使用 %s。要改成 %s 的顺序，请给它写上 agent = [\"%s\"]",
		EN: "it keeps %s. For %s's order, give it agent = [\"%s\"]",
	}
	sayModelAt = i18n.Phrase{ZH: "%s，地址 %s", EN: "%s at %s"}
	sayWithKey = i18n.Phrase{ZH: "%s，密钥存为 .env 里的 %s", EN: "%s, with its key in .env as %s"}
)
