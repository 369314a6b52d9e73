package model

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/agent/failure"
)

func assemble(stream string) (*reply, string, error) {
	var said strings.Builder
	a := &assembly{filter: filter{say: func(s string) { said.WriteString(s) }, key: key}}
	if err := readResponse(bufio.NewReader(strings.NewReader(stream)), a, func(time.Duration) {}); err != nil {
		return nil, "", err
	}
	r := a.reply()
	return r, said.String(), nil
}

func TestCallsAreAssembled(t *testing.T) {
	for name, pieces := range map[string][]string{
		"interleaved": {
			`{"index":0,"id":"1","function":{"name":"a","arguments":"{\"x\""}},{"index":1,"id":"2","function":{"name":"b","arguments":""}}`,
			`{"index":0,"id":"","function":{"name":"","arguments":":1}"}}`, `{"index":1,"id":null,"function":{"arguments":null}}`,
		},
		"no index": {
			`{"id":"1","function":{"name":"a","arguments":"{\"x\""}}`, `{"function":{"arguments":":1}"}}`, `{"id":"2","function":{"name":"b"}}`,
		},
		"always index 0": {
			`{"index":0,"id":"1","function":{"name":"a","arguments":"{\"x\":1}"}}`, `{"index":0,"id":"2","function":{"name":"b","arguments":"{}"}}`,
		},
		"from index 1, with the name repeated": {
			`{"index":1,"id":"1","function":{"name":"a","arguments":"{\"x\""}}`, `{"index":1,"id":"1","function":{"name":"a","arguments":":1}"}}`,
			`{"index":2,"id":"2","function":{"name":"b","arguments":"{}"}}`,
		},
		"no id, and objects": {
			`{"index":0,"function":{"name":"a","arguments":{"x":1}}}`, `{"index":0,"function":{"name":"b","arguments":{}}}`,
		},
	} {
		var stream, got string
		for _, piece := range pieces {
			stream += delta(`"tool_calls":[` + piece + `]`)
		}
		r, _, err := assemble(stream + stop)
		if err != nil {
			t.Fatal(name, err)
		}
		for _, c := range r.ToolCalls {
			got += c.Function.Name + string(c.Function.Arguments)
		}
		if got != `a{"x":1}b{}` || r.ToolCalls[0].ID == r.ToolCalls[1].ID || r.ToolCalls[0].ID == "" || r.malformed[1] {
			t.Errorf("%s: %+v", name, r.ToolCalls)
		}
	}
}

var oddStreams = []string{
	"\ufeff: OPENROUTER PROCESSING\n\ndata: {\"choices\":[]}\n\nevent: ping\ndata: x\n\n" + says("你好"),
	strings.ReplaceAll(says("你好"), "\n", "\r\n"),
	strings.ReplaceAll(strings.ReplaceAll(says("你好"), "\n\n", "\n"), "data: ", "data:"),
	"data: {\"choices\":[{\"delta\":\ndata: {\"content\":\"你好\"},\"finish_reason\":\"stop\"}]}",
	delta(`"content":null,"thinking":"hm"`) + delta(`"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"你好"}]`) + stop,
	delta(`"content":"你好"`) + `data: {"choices":[{"message":{"content":"你好"},"finish_reason":"stop"}],"base_resp":{"status_code":0}}`,
	"\n\n" + `{"choices":[{"message":{"content":"你好"}}]}`,
}

func TestOddStreamsAreRead(t *testing.T) {
	for _, stream := range oddStreams {
		if _, said, err := assemble(stream); err != nil || said != "你好" {
			t.Errorf("%q gives %q, %v", stream, said, err)
		}
	}
}

func FuzzResponse(f *testing.F) {
	for _, stream := range append(oddStreams, calls("a", "{", "b", "{}"), says("<think>a</think>b<tool_call>")) {
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		r, _, err := assemble(stream)
		if _, typed := errors.AsType[*failure.Error](err); err != nil && !typed {
			t.Fatalf("the error is %#v", err)
		}
		if err == nil && len(r.malformed) != len(r.ToolCalls) {
			t.Errorf("the reply is %+v", r)
		}
	})
}

func TestFilterWhereverTextIsCut(t *testing.T) {
	for _, c := range []struct {
		content, want string
		wary          bool
	}{
		{content: "\n<think>a < b</think>\n\n你好", want: "你好"},
		{content: "<think>never closed"},
		{content: "a\n<think>b</think>c", want: "a\nc"},
		{content: "a < b, <b>c</b> <thin", want: "a < b, <b>c</b> <thin"},
		{content: "use `<think>` and `</think>`", want: "use `<think>` and `</think>`"},
		{content: "use `</think>`", want: "use `</think>`", wary: true},
		{content: "hmm, so</think>\nyes", want: "yes", wary: true},
		{content: "no thinking", want: "no thinking", wary: true},
		{content: "wait<minimax:tool_call><invoke>", want: "wait"},
		{content: "<|tool_calls_section_begin|>x"},
		{content: "ZZq " + key + " Zq81", want: "ZZq [redacted] Zq81"},
	} {
		for step := 1; step <= len(c.content); step++ {
			var got string
			f := filter{say: func(s string) { got += s }, key: key, wary: c.wary}
			for i := 0; i < len(c.content); i += step {
				f.write(c.content[i:min(i+step, len(c.content))])
			}
			if f.flush(); got != c.want {
				t.Errorf("%q in pieces of %d gives %q, want %q", c.content, step, got, c.want)
			}
		}
	}
}

func TestBadResponses(t *testing.T) {
	for _, c := range []struct {
		response string
		class    failure.Class
		cause    failure.Cause
	}{
		{"", failure.Overloaded, failure.Garbled},
		{"<!doctype html><title>Sign in</title>", failure.Other, failure.Garbled},
		{"502<html>Bad</html>", failure.Overloaded, ""},
		{"hello", failure.Overloaded, failure.Garbled},
		{`{"choices":[]}`, failure.Other, failure.Garbled},
		{`{"choices":[{"mess`, failure.Overloaded, failure.Garbled},
		{delta(`"content":"half"`), failure.Overloaded, failure.Garbled},
		{delta(`"content":"half"`) + "data: [DONE]\n\n", failure.Overloaded, failure.Garbled},
		{"data: {oops\n\n" + stop, failure.Other, failure.Garbled},
		{"data: " + strings.Repeat("x", maxEvent), failure.Other, failure.Garbled},
		{strings.Repeat(delta(`"reasoning":"`+strings.Repeat("x", maxReply/2)+`"`), 3), failure.Other, failure.Garbled},
		{stop, failure.Other, failure.Garbled},
		{says("<minimax:tool_call>"), failure.Other, failure.Garbled},
		{`{"choices":null,"base_resp":{"status_code":1008,"status_msg":"no"}}`, failure.Billing, ""},
		{`data: {"code":30001,"message":"no"}`, failure.Billing, ""},
		{delta(`"content":"a"`) + `data: {"error":{"code":429,"message":"no"}}`, failure.RateLimit, ""},
		{"event: error\ndata: 用户额度不足\n\n", failure.Billing, ""},
		{`401{"error":{"message":"who is ` + key + `?"}}`, failure.Auth, ""},
	} {
		r := newRig(t, Options{})
		err := r.ask(c.response)
		e, ok := errors.AsType[*failure.Error](err)
		if !ok || e.Class != c.class || e.Cause != c.cause || e.Provider != "127.0.0.1" || strings.Contains(e.Detail, key) {
			t.Errorf("%.80q gives %#v", c.response, err)
		}
		if len(r.requests) > 1 && !strings.Contains(c.response, "tool_call") {
			t.Errorf("%.80q was retried", c.response)
		}
	}
}

// stalling is a provider that sends its text, and then only keep-alive comments.
type stalling string

func (s stalling) RoundTrip(req *http.Request) (*http.Response, error) {
	body, w := io.Pipe()
	context.AfterFunc(req.Context(), func() { w.CloseWithError(req.Context().Err()) })
	go func() {
		for text := string(s); req.Context().Err() == nil; text = ": keep-alive\n\n" {
			_, _ = io.WriteString(w, text)
			select {
			case <-req.Context().Done():
			case <-time.After(time.Second):
			}
		}
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestStalls(t *testing.T) {
	for sent, wait := range map[string]time.Duration{
		"": defaultStallTimeout, delta(`"content":"a"`): defaultStallTimeout, says("a"): closeWait, delta(`"content":"a"`) + "data: [DONE]\n\n": 0,
	} {
		synctest.Test(t, func(t *testing.T) {
			r, start := newRig(t, Options{}), time.Now()
			r.model.client.http.Transport = stalling(sent)
			err := r.ask()
			if time.Since(start) != wait || (failure.ClassOf(err) == failure.Overloaded) != (wait != closeWait) {
				t.Errorf("%q gives %v after %v", sent, err, time.Since(start))
			}
		})
	}
}

func TestUnreachable(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer web.Close()
	c := newClient(Options{BaseURL: web.URL + "?k=hidden"})
	_, err := c.complete(t.Context(), quirks{}, nil, nil, nil)
	if e, ok := errors.AsType[*failure.Error](err); !ok || e.Cause != failure.Unreachable || strings.Contains(e.Detail, "hidden") {
		t.Errorf("the error is %#v", err)
	}
}

func TestAnOversizedReplyIsAnError(t *testing.T) {
	huge := quote(strings.Repeat("x", maxEvent))
	for _, response := range []string{delta(`"content":`+huge) + says("the rest"), `{"choices":[{"message":{"content":` + huge + `}}]}`} {
		if err := newRig(t, Options{}).ask(response); err == nil || !strings.Contains(err.Error(), "4 MiB") {
			t.Errorf("got %v", err)
		}
	}
}
