package ops

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// modelConfig makes the agent m the only one of the project notes.
func modelConfig(baseURL, model string) string {
	return fmt.Sprintf("language = 'en'\n[projects.notes]\ndir = '~/notes'\nagent = 'm'\n[agents.m]\ntype = 'model'\nbase_url = %q\nmodel = %q\n", baseURL, model)
}

func TestARetiredModelIsNamedByDoctorAndInChat(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Header.Get("X-Relay-Key") != "relay-key-1", req.Host != "relay.test":
			w.WriteHeader(http.StatusUnauthorized)
		case req.URL.Path == "/models":
			_, _ = io.WriteString(w, `{"data":[{"id":"deepseek-flash"},{"id":"qwen3:latest"}]}`)
		default:
			http.Error(w, `{"error":{"message":"The supported API model names are deepseek-flash, but you passed deepseek-chat with relay-key-1."}}`, http.StatusBadRequest)
		}
	}))
	t.Cleanup(provider.Close)
	const headers = "headers = { X-Relay-Key = 'relay-key-1', Host = 'relay.test' }\n"
	r := newRig(t, "")
	r.Configure(modelConfig(provider.URL, "deepseek-chat") + headers)
	d := diagnose(t, r)
	d.wantNoFault(t)
	rig.Contains(t, d[doctor.Warning], `agent m: its provider does not list the model "deepseek-chat"; it lists deepseek-flash, qwen3:latest`)

	said, _, _ := r.Try("chat", "hello")
	rig.Contains(t, said, "does not have the model “deepseek-chat”")
	rig.Lacks(t, said, "/retry")
	rig.Lacks(t, r.Run("turns", "--json"), "relay-key-1")

	r.Configure(modelConfig(provider.URL, "qwen3") + headers)
	rig.Contains(t, diagnose(t, r)[doctor.OK], "agent m: its provider answers")
}

func TestACutPromptIsSaidInChat(t *testing.T) {
	provider := modeltest.New(t, func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "Hello.", InputTokens: 2050} })
	r := newRig(t, "")
	r.Configure(modelConfig(provider.URL+"/v1", "qwen3") + "extra_body = { max_tokens = 4096 }\n")
	rig.Lacks(t, r.Run("chat", "hello"), "read only")
	rig.Contains(t, string(provider.Last().Body), `"max_tokens":4096`)

	r.Write("notes/AGENTS.md", strings.Repeat("每天的笔记都放在日记文件夹里。\n", 400))
	rig.Contains(t, r.Run("chat", "hello"), "Hello.", "read only 2050 tokens", "OLLAMA_CONTEXT_LENGTH")
}
