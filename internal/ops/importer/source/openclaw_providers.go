package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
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
			c.lose("agent", ref, sayAsIs, err)
		} else {
			c.Providers = append(c.Providers, p)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.config.get("models", "providers").fields())) {
		if !used[id] {
			c.lose("agent", id, sayUnusedModel)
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
	remedy := sayAddAgent.With()
	switch {
	case p.Model == "":
		return p, i18n.Errorf(sayBadModelName, remedy)
	case usesOAuth(p.ID):
		return p, i18n.Errorf(sayOAuthModel, remedy)
	case address == "":
		return p, i18n.Errorf(sayUnknownAddress, remedy)
	case p.BaseURL == "":
		return p, i18n.Errorf(sayNoChatCompletions, remedy)
	case p.Key == "" && !isLocal(address), strings.Contains(p.Key, "${"):
		return p, i18n.Errorf(sayKeyNotFound, remedy)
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

var (
	sayUnusedModel = i18n.Phrase{
		ZH: "它既不是默认模型也不是备用模型：需要的话请添加 [agents.NAME]",
		EN: "it is neither the default model nor a fallback: add a table [agents.NAME] if you want it",
	}
	sayAddAgent = i18n.Phrase{
		ZH: "请添加一个 type 为 \"model\" 的智能体，写上 base_url 和密钥，或者改用 claude、codex 这样的程序",
		EN: "add an agent of the type \"model\" with a base_url and a key, or use a program such as claude or codex",
	}
	sayBadModelName      = i18n.Phrase{ZH: "它不是 PROVIDER/MODEL 的形式：%s", EN: "it is not written PROVIDER/MODEL: %s"}
	sayOAuthModel        = i18n.Phrase{ZH: "它通过 OAuth 登录：%s", EN: "it signs in by OAuth: %s"}
	sayUnknownAddress    = i18n.Phrase{ZH: "不知道它的地址：%s", EN: "its address is not known: %s"}
	sayNoChatCompletions = i18n.Phrase{
		ZH: "它的地址不提供 chat completions：%s",
		EN: "it does not speak chat completions at its address: %s",
	}
	sayKeyNotFound = i18n.Phrase{
		ZH: "openclaw.json、.env 和 auth-profiles.json 里都没有它的密钥：%s",
		EN: "its key is not in openclaw.json, .env or auth-profiles.json: %s",
	}
)
