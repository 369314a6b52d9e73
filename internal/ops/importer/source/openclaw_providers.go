package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// providers reads the default model and its fallbacks.
func (c *claw) providers() {
	model := c.config.get("agents", "defaults", "model")
	used := map[string]bool{}
	for _, ref := range append([]string{cmp.Or(model.first("primary"), model.text())}, model.get("fallbacks").words()...) {
		if ref == "" {
			continue
		}
		p, err := c.provider(ref)
		used[p.ID] = true
		if err != nil {
			c.lose("agent", ref, "%v", err)
		} else {
			c.Providers = append(c.Providers, p)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.config.get("models", "providers").fields())) {
		if !used[id] {
			c.lose("agent", id, "it is neither the default model nor a fallback: add a table [agents.NAME] if you want it")
		}
	}
}

// provider resolves PROVIDER/MODEL, or an alias of that.
func (c *claw) provider(ref string) (p Provider, err error) {
	for full, t := range c.config.get("agents", "defaults", "models").fields() {
		if t.first("alias") == ref {
			ref = full
		}
	}
	p.ID, p.Model, _ = strings.Cut(ref, "/")
	t := c.config.get("models", "providers", p.ID)
	known, _ := vendorNamed(p.ID)
	address := strings.TrimRight(cmp.Or(c.value(t.get("baseUrl")), known.baseURL), "/")
	p.BaseURL = address
	if api := t.first("api"); api != "openai-completions" && (api != "" || chatURL(address) != "") {
		p.BaseURL = chatURL(address)
	}
	p.Key = c.secret(c.keyOf(p.ID, t, known))
	for _, m := range t.get("models").items() {
		if m.first("id") == p.Model {
			p.ContextTokens = m.get("contextWindow").count()
		}
	}
	const remedy = `: add an agent of the type "model" with a base_url and a key, or use a program such as claude or codex`
	switch {
	case p.Model == "":
		return p, errors.New("it is not written PROVIDER/MODEL" + remedy)
	case usesOAuth(p.ID):
		return p, errors.New("it signs in by OAuth" + remedy)
	case address == "":
		return p, errors.New("its address is not known" + remedy)
	case p.BaseURL == "":
		return p, errors.New("it does not speak chat completions at its address" + remedy)
	case p.Key == "" && !isLocal(address), strings.Contains(p.Key, "${"):
		return p, errors.New("its key is not in openclaw.json, .env or auth-profiles.json" + remedy)
	}
	return p, nil
}

func (c *claw) keyOf(id string, t tree, known vendor) string {
	if key := c.value(t.get("apiKey")); key != "" {
		return cmp.Or(c.variable(key), key) // it may be a variable's bare name
	}
	profiles := c.json("agents/main/agent/auth-profiles.json").get("profiles").fields()
	for _, name := range slices.Sorted(maps.Keys(profiles)) {
		if p := profiles[name]; p.first("provider") == id && p.first("type") == "api_key" {
			return cmp.Or(c.value(p.get("key")), c.value(p.get("keyRef")))
		}
	}
	for _, name := range append(strings.Fields(known.keyVars), strings.ToUpper(id)+"_API_KEY") {
		if key := c.variable(name); key != "" {
			return key
		}
	}
	return ""
}
