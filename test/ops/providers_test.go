package ops

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/rig"
)

// modelConfig makes the agent m the only one of the project notes.
func modelConfig(baseURL, model string) string {
	return fmt.Sprintf("language = 'en'\n[projects.notes]\ndir = '~/notes'\nagent = 'm'\n[agents.m]\ntype = 'model'\nbase_url = %q\nmodel = %q\n", baseURL, model)
}

func TestARetiredModelIsNamedByDoctorAndInChat(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Header.Get("X-Relay-Key") != "relay-key-1":
			w.WriteHeader(http.StatusUnauthorized)
		case req.URL.Path == "/models":
			_, _ = io.WriteString(w, `{"data":[{"id":"deepseek-flash"},{"id":"qwen3:latest"}]}`)
		default:
			http.Error(w, `{"error":{"message":"The supported API model names are deepseek-flash, but you passed deepseek-chat with relay-key-1."}}`, http.StatusBadRequest)
		}
	}))
	t.Cleanup(provider.Close)
	const headers = "headers = { X-Relay-Key = 'relay-key-1' }\n"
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
