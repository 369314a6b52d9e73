package failure

import (
	"net/url"
	"strings"
)

var providers = [...]struct{ domain, name string }{
	{"deepseek.com", "DeepSeek"},
	{"moonshot.cn", "Kimi"}, {"moonshot.ai", "Kimi"}, {"kimi.com", "Kimi"},
	{"bigmodel.cn", "Zhipu GLM"}, {"z.ai", "Z.ai"},
	{"aliyuncs.com", "DashScope"},
	{"minimax.io", "MiniMax"}, {"minimaxi.com", "MiniMax"}, {"minimax.chat", "MiniMax"},
	{"volces.com", "Volcengine"},
	{"siliconflow.cn", "SiliconFlow"}, {"siliconflow.com", "SiliconFlow"},
	{"openrouter.ai", "OpenRouter"},
	{"openai.com", "OpenAI"},
	{"anthropic.com", "Anthropic"},
	{"generativelanguage.googleapis.com", "Gemini"},
	{"ollama.com", "Ollama"},
	{"x.ai", "xAI"},
	{"groq.com", "Groq"},
	{"mistral.ai", "Mistral"},
}

const ollamaPort = "11434"

// Provider returns the name of the provider behind a base URL: "DeepSeek" for
// one that is well known, else the host. It is empty if the URL has no host.
func Provider(baseURL string) string {
	u, err := url.Parse(baseURL)
	if err != nil {
		return ""
	}
	host := "." + strings.ToLower(u.Hostname())
	for _, p := range providers {
		if strings.HasSuffix(host, "."+p.domain) {
			return p.name
		}
	}
	if u.Port() == ollamaPort {
		return "Ollama"
	}
	return u.Host
}
