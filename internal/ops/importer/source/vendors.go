package source

import (
	"slices"
	"strings"
)

// vendor is a provider that Hermes knows by name.
type vendor struct {
	names   string // Hermes's id, then its aliases
	baseURL string // of its chat completions
	keyVars string
	urlVar  string // overrides baseURL
}

// vendors is in the order in which Hermes looks for a key when no provider is chosen.
var vendors = []vendor{
	{"openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL"},
	{"openai-api openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"},
	{"gemini google google-gemini google-ai-studio", "https://generativelanguage.googleapis.com/v1beta", "GOOGLE_API_KEY GEMINI_API_KEY", "GEMINI_BASE_URL"},
	{"zai glm z-ai z.ai zhipu", "https://api.z.ai/api/paas/v4", "GLM_API_KEY ZAI_API_KEY Z_AI_API_KEY", "GLM_BASE_URL"},
	{"kimi-coding kimi kimi-for-coding moonshot", "https://api.moonshot.ai/v1", "KIMI_API_KEY KIMI_CODING_API_KEY", "KIMI_BASE_URL"},
	{"kimi-coding-cn kimi-cn moonshot-cn", "https://api.moonshot.cn/v1", "KIMI_CN_API_KEY", ""},
	{"stepfun step stepfun-coding-plan", "https://api.stepfun.ai/step_plan/v1", "STEPFUN_API_KEY", "STEPFUN_BASE_URL"},
	{"arcee arcee-ai arceeai", "https://api.arcee.ai/api/v1", "ARCEEAI_API_KEY", "ARCEE_BASE_URL"},
	{"gmi gmi-cloud gmicloud", "https://api.gmi-serving.com/v1", "GMI_API_KEY", "GMI_BASE_URL"},
	{"minimax", "https://api.minimax.io/v1", "MINIMAX_API_KEY", "MINIMAX_BASE_URL"},
	{"anthropic claude claude-code", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"},
	{"alibaba dashscope", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "DASHSCOPE_BASE_URL"},
	{"alibaba-coding-plan alibaba-coding", "https://coding-intl.dashscope.aliyuncs.com/v1", "ALIBABA_CODING_PLAN_API_KEY DASHSCOPE_API_KEY", "ALIBABA_CODING_PLAN_BASE_URL"},
	{"minimax-cn minimax-china minimax_cn", "https://api.minimaxi.com/v1", "MINIMAX_CN_API_KEY", "MINIMAX_CN_BASE_URL"},
	{"deepseek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL"},
	{"xai x-ai x.ai grok", "https://api.x.ai/v1", "XAI_API_KEY", "XAI_BASE_URL"},
	{"nvidia", "https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY", "NVIDIA_BASE_URL"},
	{"opencode-zen opencode zen", "https://opencode.ai/zen/v1", "OPENCODE_ZEN_API_KEY", "OPENCODE_ZEN_BASE_URL"},
	{"opencode-go go", "https://opencode.ai/zen/go/v1", "OPENCODE_GO_API_KEY", "OPENCODE_GO_BASE_URL"},
	{"kilocode kilo kilo-code kilo-gateway", "https://api.kilo.ai/api/gateway", "KILOCODE_API_KEY", "KILOCODE_BASE_URL"},
	{"huggingface hf hugging-face", "https://router.huggingface.co/v1", "HF_TOKEN", "HF_BASE_URL"},
	{"xiaomi mimo xiaomi-mimo", "https://api.xiaomimimo.com/v1", "XIAOMI_API_KEY", "XIAOMI_BASE_URL"},
	{"tencent-tokenhub tencent tokenhub", "https://tokenhub.tencentmaas.com/v1", "TOKENHUB_API_KEY", "TOKENHUB_BASE_URL"},
	{"ollama-cloud ollama_cloud", "https://ollama.com/v1", "OLLAMA_API_KEY", "OLLAMA_BASE_URL"},
	{"lmstudio lm-studio lm_studio", "http://127.0.0.1:1234/v1", "LM_API_KEY", "LM_BASE_URL"},
}

func (v vendor) id() string {
	id, _, _ := strings.Cut(v.names, " ")
	return id
}

func vendorNamed(name string) (vendor, bool) {
	return findVendor(func(v vendor) bool { return slices.Contains(strings.Fields(v.names), name) })
}

// vendorAt returns the vendor whose own host an address has.
func vendorAt(address string) (vendor, bool) {
	return findVendor(func(v vendor) bool { return !isLocal(address) && hostOf(v.baseURL) == hostOf(address) })
}

func findVendor(is func(vendor) bool) (vendor, bool) {
	if i := slices.IndexFunc(vendors, is); i >= 0 {
		return vendors[i], true
	}
	return vendor{}, false
}

func isLocal(address string) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, hostOf(address))
}

// usesOAuth reports whether a provider signs in through a browser, and so has no key.
func usesOAuth(id string) bool {
	return strings.HasSuffix(id, "-oauth") || strings.HasSuffix(id, "-portal") || strings.Contains(id, "copilot") ||
		slices.Contains([]string{"nous", "openai-codex", "qwen-cli", "github", "google-gemini-cli"}, id)
}

// chatURL returns where a vendor serves chat completions, given the address at
// which Hermes speaks another protocol to it. It returns "" for any other address.
func chatURL(address string) string {
	stem, anthropic := strings.CutSuffix(address, "/anthropic")
	switch host := hostOf(address); {
	case host == "generativelanguage.googleapis.com":
		return strings.TrimSuffix(address, "/openai") + "/openai"
	case host == "api.anthropic.com", host == "api.kimi.com", host == "api.openai.com", host == "api.x.ai":
		return strings.TrimSuffix(address, "/v1") + "/v1"
	case anthropic && (host == "open.bigmodel.cn" || host == "api.z.ai"):
		return stem + "/paas/v4"
	case slices.Contains([]string{"api.minimax.io", "api.minimaxi.com", "api.deepseek.com", "api.moonshot.cn", "api.moonshot.ai"}, host):
		return strings.TrimSuffix(stem, "/v1") + "/v1"
	}
	return ""
}
