package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/portable"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSuite(t *testing.T) {
	agenttest.Run(t, agenttest.Fixture{
		Can: agenttest.Everything &^ (agenttest.Program | agenttest.Resume),
		New: func(t *testing.T, dir string) agent.Agent {
			web := httptest.NewServer(http.HandlerFunc(playDirectives))
			t.Cleanup(web.Close)
			return New(Options{BaseURL: web.URL, Model: "scripted", Dir: dir, Env: portable.Env(agenttest.Home(dir), portable.ShellPath(t))})
		},
	})
}

// playDirectives is a provider that obeys the suite's directives.
func playDirectives(w http.ResponseWriter, r *http.Request) {
	var req sent
	_ = json.NewDecoder(r.Body).Decode(&req)
	last := req.Messages[len(req.Messages)-1]
	if last.Role == "tool" {
		_, _ = w.Write([]byte(says(string(last.Content))))
		return
	}
	prompt := string(last.Content)
	for _, d := range agenttest.Parse(prompt) {
		if call := callFor(d); call != "" {
			_, _ = w.Write([]byte(call))
			return
		}
	}
	var b strings.Builder
	err := agenttest.Stage{
		Say:   func(s string) { b.WriteString(delta(`"content":` + quote(s))) },
		Think: func(s string) { b.WriteString(delta(`"reasoning_content":` + quote(s))) },
	}.Play(r.Context(), prompt)
	if refusal, ok := errors.AsType[*agenttest.Refusal](err); ok {
		http.Error(w, refusal.Error(), refusal.Status)
		return
	}
	_, _ = w.Write([]byte(b.String() + stop))
}

func callFor(d agenttest.Directive) string {
	switch d.Verb {
	case "tool", "request":
		return calls("run_command", `{"command":`+quote(d.Arg)+`}`)
	case "write":
		return calls("write_file", `{"content":"x","path":`+quote(d.Arg)+`}`)
	case "mcp":
		parts := strings.SplitN(d.Arg, " ", 3)
		return calls(parts[1], "{"+parts[2]+"}")
	}
	return ""
}

// Pieces of streams.

const stop = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n" +
	`data: {"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5}}` + "\n\ndata: [DONE]\n\n"

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func delta(fields string) string { return `data: {"choices":[{"delta":{` + fields + `}}]}` + "\n\n" }
func says(s string) string       { return delta(`"content":`+quote(s)) + stop }

// calls takes names and arguments in turn.
func calls(pairs ...string) string {
	var b strings.Builder
	for i := 0; i+1 < len(pairs); i += 2 {
		b.WriteString(delta(fmt.Sprintf(`"tool_calls":[{"index":%d,"id":"call:%[1]d","function":{"name":%q,"arguments":%s}}]`, i, pairs[i], quote(pairs[i+1]))))
	}
	return b.String() + stop
}

// sent is a request as the provider sees it.
type sent struct {
	Messages []message
	body     string
}

func (s sent) results() (results []string) {
	for _, m := range s.Messages {
		if m.Role == "tool" {
			results = append(results, string(m.Content))
		}
	}
	return results
}

// A rig is an agent whose provider gives prepared responses, and then repeats
// the last. One that starts with three digits has that status. No network is
// used, so a rig works under synctest.
type rig struct {
	testing.TB
	model     *model
	setup     agent.Setup
	prompt    agent.Prompt
	responses []string
	requests  []sent
	seen      *agenttest.Recorder
	outcome   agent.Outcome
}

const key = "Zq81LmPw0aXy77Tb"

func newRig(t testing.TB, o Options) *rig {
	o.Dir, o.APIKey, o.BaseURL = t.TempDir(), key, "http://127.0.0.1/v1/"
	o.Env = append(portable.Env(o.Dir, portable.ShellPath(t)), "GIVEN=yes")
	r := &rig{TB: t, model: New(o).(*model)}
	r.model.client.http.Transport = r
	t.Cleanup(func() { r.must(r.model.Close()) })
	return r
}

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	if req.URL.Path != "/v1/chat/completions" || req.Header.Get("Authorization") != "Bearer "+key {
		r.Errorf("the request went to %s with %v", req.URL, req.Header)
	}
	var body json.RawMessage
	r.must(json.NewDecoder(req.Body).Decode(&body))
	s := sent{body: string(body)}
	r.must(json.Unmarshal(body, &s))
	if !wellFormed(s.Messages[1:]) {
		r.Errorf("a provider would refuse %s", body)
	}
	r.requests = append(r.requests, s)
	response, w := r.responses[min(len(r.requests), len(r.responses))-1], httptest.NewRecorder()
	var status int
	if _, err := fmt.Sscanf(response, "%3d", &status); err == nil {
		w.WriteHeader(status)
		response = response[3:]
	}
	_, _ = w.WriteString(response)
	return w.Result(), nil
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.model.Dir, name) }
func (r *rig) last() sent              { return r.requests[len(r.requests)-1] }

func (r *rig) ask(responses ...string) error {
	return r.askWith(r.Context(), new(agenttest.Recorder), responses...)
}

func (r *rig) askWith(ctx context.Context, seen *agenttest.Recorder, responses ...string) error {
	r.responses, r.requests, r.seen = responses, nil, seen
	if r.prompt.Messages == nil {
		r.prompt.Messages = []agent.Message{{Text: "hello"}}
	}
	s, err := r.model.Open(ctx, r.setup)
	r.must(err)
	r.outcome, err = s.Ask(ctx, r.prompt, seen)
	return err
}

// remember adds the last turn to the history.
func (r *rig) remember() {
	r.prompt.History = append(r.prompt.History, agent.Exchange{Text: "hello", Answer: r.seen.Answer(), Transcript: r.outcome.Transcript})
}

// use makes one tool call, and checks its status and what the model is told.
func (r *rig) use(name, args string, status agent.ToolStatus, part string) string {
	r.Helper()
	r.must(r.ask(calls(name, args), says("done")))
	result := r.last().results()[0]
	if got := r.seen.Calls()[0].Status; got != status || !strings.Contains(result, part) {
		r.Errorf("%s %s is %s with %.300q, want %s with %q", name, args, got, result, status, part)
	}
	return result
}

func (r *rig) wantSent(has bool, parts ...string) {
	r.Helper()
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(r.last().body, part) != has }); i >= 0 {
		r.Errorf("whether the request has %s should be %v: %.1500s", parts[i], has, r.last().body)
	}
}

func (r *rig) wantAnswer(want string) {
	r.Helper()
	if got := r.seen.Answer(); got != want {
		r.Errorf("the answer is %q, want %q", got, want)
	}
}
