package source

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// choice is a model as config.yaml or a job asks for it. Most of it is optional.
type choice struct {
	Provider
	mode   string // the protocol
	keyCmd bool   // a command prints the key
}

func (h *hermes) choiceOf(t tree) choice {
	c := choice{Provider: Provider{
		ID: strings.ToLower(norm.NFKC.String(h.value(t, "provider"))), Model: h.value(t, "default", "model", "default_model", "defaultModel"),
		BaseURL: h.value(t, "base_url", "baseUrl", "api_base", "url", "api"), ContextTokens: t.get("context_length").count(),
	}}
	c.mode, c.keyCmd = h.value(t, "api_mode", "apiMode", "transport"), t.first("key_cmd") != ""
	c.Key = h.usableKey(h.value(t, "api_key", "apiKey"))
	if c.Key == "" {
		c.KeyVar = t.first("key_env", "api_key_env", "keyEnv", "apiKeyEnv")
		c.Key = h.usableKey(h.variable(c.KeyVar))
	}
	if name, isVar := strings.CutPrefix(t.first("api_key", "apiKey"), "${"); isVar && c.KeyVar == "" {
		c.KeyVar = strings.TrimPrefix(strings.TrimSuffix(name, "}"), "env:")
	}
	if !isVarName(c.KeyVar) {
		c.KeyVar = ""
	}
	return c
}

// usableKey returns "" for an unset variable, or a placeholder from an example.
func (h *hermes) usableKey(key string) string {
	lower := strings.ToLower(key)
	if strings.Contains(key, "${") || strings.Trim(key, "*") == "" || strings.HasPrefix(lower, "your") || slices.Contains([]string{"changeme", "none", "null"}, lower) {
		return ""
	}
	return h.secret(key)
}

// mainChoice reads `model`, which is a mapping or only the model's name.
func (h *hermes) mainChoice() choice {
	c := h.choiceOf(h.config.get("model"))
	c.Model = cmp.Or(c.Model, h.value(h.config.get("model"), "name"), h.value(h.config, "model"))
	c.ID = cmp.Or(c.ID, strings.ToLower(cmp.Or(h.value(h.config, "provider"), h.variable("HERMES_INFERENCE_PROVIDER"))))
	c.BaseURL = cmp.Or(c.BaseURL, h.value(h.config, "base_url"))
	return c
}

func (h *hermes) providers() {
	var choices []choice
	if main := h.mainChoice(); main.Model != "" || main.ID != "" && main.ID != "auto" {
		choices = append(choices, main)
	}
	for _, entry := range append(h.config.get("fallback_providers").items(), h.config.get("fallback_model").items()...) {
		if c := h.choiceOf(entry); c.ID != "" && c.Model != "" {
			choices = append(choices, c)
		} else {
			h.lose("agent", "fallback", sayIncompleteFallback)
		}
	}
	for _, c := range choices {
		p, err := h.resolve(c)
		if err != nil {
			h.lose("agent", strings.TrimSpace(p.ID+" "+p.Model), sayAsIs, err)
		} else if !slices.ContainsFunc(h.Providers, p.Same) {
			h.Providers = append(h.Providers, p)
		}
	}
	if len(choices) == 0 {
		h.lose("agent", "model", sayNoModel)
	}
}

// Same reports whether two providers are one model at one address.
func (p Provider) Same(other Provider) bool {
	return p.BaseURL == other.BaseURL && p.Model == other.Model
}

var useHermes = sayUseHermes.With()

// resolve fills in what Hermes would: the vendor, its address and its key.
func (h *hermes) resolve(c choice) (Provider, error) {
	if c.ID == "" || c.ID == "auto" {
		c.ID = h.guessProvider(c)
	}
	c, isNamed := h.withEndpoint(c)
	v, isVendor := vendorNamed(c.ID)
	switch {
	case isNamed:
	case isVendor:
		c = h.withVendor(c, v)
	case usesOAuth(c.ID):
		return c.Provider, i18n.Errorf(sayOAuth, useHermes)
	case c.ID == "":
		return c.Provider, i18n.Errorf(sayNoProvider, useHermes)
	default:
		c.BaseURL = cmp.Or(c.BaseURL, h.variable("CUSTOM_BASE_URL"))
	}
	c.BaseURL = strings.TrimSuffix(strings.TrimRight(c.BaseURL, "/"), "/chat/completions")
	owner, hosted := vendorAt(c.BaseURL)
	if c.Key == "" && hosted { // a vendor's key goes only to that vendor
		c = h.withKeyOf(c, owner)
	}
	if c.Key == "" {
		c.Key = h.pooledKey("custom:" + c.ID)
	}
	if chat := chatURL(c.BaseURL); chat != "" {
		c.BaseURL, c.mode = chat, ""
	}
	return c.Provider, c.check((isVendor && !isNamed || hosted) && !isLocal(c.BaseURL))
}

func (c choice) check(needsKey bool) error {
	u, _ := url.Parse(c.BaseURL)
	switch {
	case hostOf(c.BaseURL) == "":
		return i18n.Errorf(sayNoAddress, useHermes)
	case u.User != nil || u.RawQuery != "":
		return i18n.Errorf(sayOddAddress, useHermes)
	case c.mode != "" && !strings.Contains(c.mode, "chat") || strings.HasSuffix(c.BaseURL, "/anthropic"):
		return i18n.Errorf(sayOtherProtocol, cmp.Or(c.mode, "anthropic_messages"), useHermes)
	case c.Model == "":
		return i18n.Errorf(sayNamesNoModel)
	case strings.HasPrefix(c.Key, "sk-ant-oat"):
		return i18n.Errorf(sayOAuthKey, useHermes)
	case c.Key == "" && c.keyCmd:
		return i18n.Errorf(sayKeyFromCommand, useHermes)
	case c.Key == "" && (needsKey || c.KeyVar != ""):
		return i18n.Errorf(sayKeyNotSet, orElse(c.KeyVar, sayItsKey), useHermes)
	}
	return nil
}

// guessProvider stands in for `provider: auto`.
func (h *hermes) guessProvider(c choice) string {
	v, hosted := vendorAt(c.BaseURL)
	switch {
	case c.BaseURL != "" && !hosted:
		return "custom"
	case hosted && (v.id() != "openrouter" || c.Key != ""): // OpenRouter's is in the example config
		return v.id()
	}
	if v, ok := findVendor(func(v vendor) bool { return h.withKeyOf(choice{}, v).Key != "" }); ok {
		return v.id()
	}
	return h.auth.first("active_provider")
}

// withEndpoint applies the endpoint that config.yaml defines under c's provider.
func (h *hermes) withEndpoint(c choice) (choice, bool) {
	name := strings.TrimPrefix(c.ID, "custom:")
	fold := func(s string) string { return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(s)), " ", "-") }
	var found tree
	for _, t := range h.config.get("custom_providers").items() {
		sameAddress := name == "custom" && c.BaseURL != "" && strings.TrimRight(h.choiceOf(t).BaseURL, "/") == strings.TrimRight(c.BaseURL, "/")
		if fold(t.first("name")) == fold(name) || sameAddress {
			found = t
		}
	}
	for key, t := range h.config.get("providers").fields() {
		if fold(key) == fold(name) || !found.isMap() && fold(t.first("name")) == fold(name) {
			found = t
		}
	}
	e := h.choiceOf(found)
	if e.BaseURL == "" {
		return c, false
	}
	if v, hosted := vendorAt(c.BaseURL); c.BaseURL == "" || hosted && v.id() == "openrouter" {
		c.BaseURL = e.BaseURL
	}
	if c.Key == "" {
		c.Key = e.Key
		c.KeyVar = cmp.Or(e.KeyVar, c.KeyVar)
		c.keyCmd = e.keyCmd
	}
	c.ID = fold(cmp.Or(found.first("name"), name))
	c.Model = cmp.Or(c.Model, e.Model)
	c.mode = cmp.Or(c.mode, e.mode)
	c.ContextTokens = cmp.Or(c.ContextTokens, e.ContextTokens, found.get("models", c.Model, "context_length").count())
	return c, true
}

func (h *hermes) withVendor(c choice, v vendor) choice {
	c.ID = v.id()
	if other, hosted := vendorAt(c.BaseURL); hosted && other.id() == "openrouter" && c.ID != "openrouter" {
		c.BaseURL = "" // left over from the example config
	}
	if c.Key == "" {
		c = h.withKeyOf(c, v)
	}
	usual := v.baseURL
	if strings.HasPrefix(c.Key, "sk-kimi-") {
		usual = "https://api.kimi.com/coding"
	}
	if c.BaseURL == v.baseURL {
		c.BaseURL = "" // only the default, which Hermes writes down
	}
	// Hermes finds out by trial which of Z.AI's addresses takes the key.
	found := h.auth.get("providers", c.ID, "detected_endpoint").first("base_url")
	c.BaseURL = cmp.Or(c.BaseURL, h.variable(v.urlVar), found, usual)
	if slices.Contains([]string{"anthropic", "openai-api", "deepseek", "gemini", "zai", "xai", "minimax"}, c.ID) {
		c.Model = withoutVendor(c.Model, v)
	}
	if c.ID == "anthropic" {
		c.mode = cmp.Or(c.mode, "anthropic_messages")
		c.Model = strings.ReplaceAll(c.Model, ".", "-") // its own API has 4-5 for 4.5
	}
	if c.Key == "" && isLocal(c.BaseURL) {
		c.KeyVar = ""
	}
	return c
}

// withoutVendor turns OpenRouter's deepseek/deepseek-chat into the vendor's own name.
func withoutVendor(model string, v vendor) string {
	if prefix, rest, found := strings.Cut(model, "/"); found && slices.Contains(strings.Fields(v.names), prefix) {
		return rest
	}
	return model
}

func (h *hermes) withKeyOf(c choice, v vendor) choice {
	names := strings.Fields(v.keyVars)
	for _, name := range names {
		if key := h.usableKey(h.variable(name)); key != "" {
			c.Key, c.KeyVar = key, name
			return c
		}
	}
	c.Key, c.KeyVar = h.pooledKey(v.id()), cmp.Or(c.KeyVar, names[0])
	return c
}

// pooledKey returns the first key that `hermes auth add` has stored for a provider.
func (h *hermes) pooledKey(id string) string {
	for _, t := range h.auth.get("credential_pool", id).items() {
		if key := h.usableKey(t.first("access_token")); key != "" && t.first("auth_type") == "api_key" {
			return key
		}
	}
	return ""
}

var (
	sayUseHermes = i18n.Phrase{
		ZH: "要继续用它，可以让 Hermes 自己来回答：在项目里设置 agent = \"hermes\"",
		EN: "to keep it, let Hermes itself answer: set agent = \"hermes\" in a project",
	}
	sayIncompleteFallback = i18n.Phrase{
		ZH: "有一项缺少 provider 或 model，Hermes 也忽略了它",
		EN: "an entry lacks its provider or model, so Hermes ignored it too",
	}
	sayNoModel = i18n.Phrase{
		ZH: "config.yaml 里没有指定：请在 wegate 的配置里设置项目的 `agent`",
		EN: "config.yaml names none: set a project's `agent` in wegate's config",
	}
	sayOAuth      = i18n.Phrase{ZH: "它通过 OAuth 登录，没有可导入的密钥；%s", EN: "it signs in by OAuth, so there is no key to carry; %s"}
	sayNoProvider = i18n.Phrase{
		ZH: "没有选定模型服务，.env 里也没有任何模型服务的密钥；%s",
		EN: "no provider is chosen, and .env has no provider's key; %s",
	}
	sayNoAddress = i18n.Phrase{
		ZH: "wegate 不知道它的地址：请检查 config.yaml 里的名字和 base_url，或者，%s",
		EN: "wegate knows no address for it: check the provider's name and base_url in config.yaml, or, %s",
	}
	sayOddAddress    = i18n.Phrase{ZH: "它的地址里有密码或查询参数；%s", EN: "its address holds a password or a query; %s"}
	sayOtherProtocol = i18n.Phrase{ZH: "它用的是 %s，不是 chat completions；%s", EN: "it speaks %s, not chat completions; %s"}
	sayNamesNoModel  = i18n.Phrase{
		ZH: "它没有指定模型：请在 config.yaml 里设置后再导入",
		EN: "it names no model: set one in config.yaml, and import again",
	}
	sayOAuthKey       = i18n.Phrase{ZH: "它的密钥是 OAuth 令牌；%s", EN: "its key is an OAuth token; %s"}
	sayKeyFromCommand = i18n.Phrase{
		ZH: "它的密钥来自一条命令，wegate 不会运行它；%s",
		EN: "its key comes from a command, which wegate does not run; %s",
	}
	sayItsKey    = i18n.Phrase{ZH: "它的密钥", EN: "its key"}
	sayKeyNotSet = i18n.Phrase{
		ZH: "Hermes 的 .env 里没有设置 %s：请加上后再导入。如果它通过 OAuth 登录，本来就没有密钥；%s",
		EN: "%s is not set in Hermes's .env: add it there and import again. If it signs in by OAuth, it has none; %s",
	}
)
