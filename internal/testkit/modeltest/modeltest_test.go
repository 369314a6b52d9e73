package modeltest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The same conversation in each dialect, with the shell tool that it offers.
var conversations = []struct {
	dialect          Dialect
	path, tool, body string
}{
	{Anthropic, "/v1/messages", "Bash", `{"model":"m","stream":true,"system":[{"type":"text","text":"rules"}],"tools":[{"name":"Bash"}],"messages":[
		{"role":"user","content":"old"},{"role":"assistant","content":"answer"},
		{"role":"user","content":[{"type":"image","source":{"media_type":"image/png"}},{"type":"text","text":"new"}]},
		{"role":"assistant","content":[{"type":"tool_use","input":{"text":7}}]},
		{"role":"user","content":[{"type":"tool_result","content":"\"result\""}]}]}`},
	{Responses, "/v1/responses", "exec_command", `{"model":"m","stream":true,"instructions":"rules","tools":[{"type":"function","name":"exec_command"}],"input":[
		{"role":"user","content":"old"},{"role":"assistant","content":[{"text":"answer"}]},
		{"role":"user","content":[{"image_url":"data:image/png;base64,AA"},{"text":"new"}]},
		{"type":"function_call"},{"type":"function_call_output","output":"\"result\""}]}`},
	{Chat, "/v1/chat/completions", "bash", `{"model":"m","stream":true,"tools":[{"function":{"name":"bash"}}],"messages":[
		{"role":"system","content":"rules"},{"role":"user","content":"old"},{"role":"assistant","content":"answer"},
		{"role":"user","content":[{"image_url":{"url":"data:image/png;base64,AA"}},{"text":"new"}]},
		{"role":"assistant","content":null},{"role":"tool","content":"\"result\""}]}`},
	{Gemini, "/v1beta/models/m:streamGenerateContent", "run_shell_command", `{"systemInstruction":{"role":"user","parts":[{"text":"rules"}]},
		"tools":[{"functionDeclarations":[{"name":"run_shell_command"}]}],"contents":[
		{"role":"user","parts":[{"text":"old"}]},{"role":"model","parts":[{"text":"answer"}]},
		{"role":"user","parts":[{"inlineData":{"mimeType":"image/png"}},{"text":"new"}]},
		{"role":"user","parts":[{"functionResponse":{"response":"result"}}]}]}`},
}

func post(t *testing.T, url, body string) (int, string) {
	t.Helper()
	resp, err := http.Post(url, "application/json", strings.NewReader(body)) //nolint:gosec // the test's own server
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(reply)
}

func TestDialectsReadAlike(t *testing.T) {
	s := New(t, func(Request) Reply { return Reply{Text: "你好", Calls: []Call{Shell("date")}} })
	for _, c := range conversations {
		_, reply := post(t, s.URL+c.path, c.body)
		want := Request{
			Dialect: c.dialect, Model: "m", Stream: true, System: "rules", Text: "rules\nold\nanswer\nnew\n\"result\"",
			LastUser: "new", Results: []string{`"result"`}, Tools: []string{c.tool}, Images: []string{"image/png"},
		}
		if diff := cmp.Diff(want, s.Last(), cmpopts.IgnoreFields(Request{}, "Header", "Body")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.dialect, diff)
		}
		if !strings.Contains(reply, `"你"`) || !strings.Contains(reply, `"name":"`+c.tool+`"`) {
			t.Errorf("%s streams %s", c.dialect, reply)
		}
		whole := strings.NewReplacer(`"stream":true,`, "", "streamGenerate", "generate").Replace
		if _, reply := post(t, s.URL+whole(c.path), whole(c.body)); !strings.HasPrefix(reply, "{") || !strings.Contains(reply, "date") {
			t.Errorf("%s answers %s", c.dialect, reply)
		}
	}
}

func TestErrorsAndSideRequests(t *testing.T) {
	s := New(t, func(Request) Reply { return Reply{Status: 402, Body: "pay"} })
	url := s.URL + "/v1/chat/completions"
	if status, _ := post(t, url, `{"messages":[{"role":"system","content":"You are a title generator."}]}`); status != 200 || len(s.Requests()) > 0 {
		t.Errorf("a request for a title got %d, or reached the script", status)
	}
	if status, body := post(t, url, `{"messages":[{"role":"user","content":"hi"}]}`); status != 402 || body != "pay" {
		t.Errorf("got %d %q", status, body)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range conversations {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if r, err := parse(Chat, "/", nil, []byte(body)); err == nil && len(r.System)+len(r.LastUser) > len(r.Text) {
			t.Errorf("the parts are longer than the whole: %+v", r)
		}
	})
}
