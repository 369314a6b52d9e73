package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/agent/failure"
)

// pausing is a provider that says a word, and is then silent for a time before its tool call.
type pausing time.Duration

func (p pausing) RoundTrip(req *http.Request) (*http.Response, error) {
	request, _ := io.ReadAll(req.Body)
	body, w := io.Pipe()
	go func() {
		if strings.Contains(string(request), `"role":"tool"`) {
			_, _ = io.WriteString(w, says("Saved."))
			_ = w.Close()
			return
		}
		_, _ = io.WriteString(w, delta(`"content":"Writing."`))
		select {
		case <-time.After(time.Duration(p)):
			_, _ = io.WriteString(w, listing)
		case <-req.Context().Done():
		}
		w.CloseWithError(req.Context().Err())
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestASilentToolCallIsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		silence, timeout time.Duration
		stalls           bool
	}{{170 * time.Second, 0, false}, {4 * time.Minute, 0, true}, {4 * time.Minute, 5 * time.Minute, false}, {time.Minute, time.Second, true}} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, Options{StallTimeout: c.timeout})
			r.model.client.http.Transport = pausing(c.silence)
			err := r.ask()
			if !c.stalls {
				r.must(err)
				r.wantAnswer("Writing.\n\nSaved.")
			} else if e, ok := errors.AsType[*failure.Error](err); !ok || e.Cause != failure.Stalled {
				t.Errorf("%+v gives %v", c, err)
			}
		})
	}
}

func TestExtraBodyOverrulesOurFields(t *testing.T) {
	r := newRig(t, Options{Model: "glm-5", ExtraBody: map[string]json.RawMessage{"tool_stream": []byte("true"), "thinking": []byte(`{"type":"disabled"}`)}})
	r.must(r.ask(delta(`"reasoning_content":"why"`)+listing, says("ok")))
	r.wantSent(true, `"tool_stream":true`, `"thinking":{"type":"disabled"}`, `"model":"glm-5"`, `"include_usage":true`)
	r.wantSent(false, "clear_thinking")
}

func TestStrictSchema(t *testing.T) {
	for given, want := range map[string]string{
		noSchema:            `{"properties":{},"required":[],"type":"object"}`,
		`{"enum":["a"]}`:    `{"enum":["a"],"type":"string"}`,
		`{"const":true}`:    `{"const":true,"type":"boolean"}`,
		`{"items":{}}`:      `{"items":{"type":"string"},"type":"array"}`,
		`true`:              `true`,
		`{"enum":[-1,2e3]}`: `{"enum":[-1,2e3],"type":"number"}`,

		`{"type":"string","anyOf":[{"enum":["a"]},{"type":"null"}]}`:                  `{"anyOf":[{"enum":["a"],"type":"string"},{"type":"null"}]}`,
		`{"$ref":"#/$defs/a","type":"object","$defs":{"a":{"minimum":1}}}`:            `{"$defs":{"a":{"minimum":1,"type":"number"}},"$ref":"#/$defs/a"}`,
		`{"properties":{"type":{}},"required":["type"],"additionalProperties":false}`: `{"additionalProperties":false,"properties":{"type":{"type":"string"}},"required":["type"],"type":"object"}`,
	} {
		if got := string(strictSchema(json.RawMessage(given))); got != want {
			t.Errorf("%s\nbecame %s\nwant   %s", given, got, want)
		}
	}
}

func TestOnlyKimiGetsStrictSchemas(t *testing.T) {
	const strict = `"required":[]`
	kimi := newRig(t, Options{Model: "kimi-k3"})
	kimi.must(kimi.ask(says("ok")))
	kimi.wantSent(true, strict)

	r := newRig(t, Options{Model: "k3"})
	r.must(r.ask(says("ok")))
	r.wantSent(false, strict)
	r.must(r.ask("400 tools.function.parameters is not a valid moonshot flavored json schema", says("ok")))
	r.wantSent(true, strict)
}

func TestACutPromptIsNoticed(t *testing.T) {
	chinese, english := strings.Repeat("每天的笔记都放在日记文件夹里。", 450), strings.Repeat("Keep each day's note in the journal folder. ", 450)
	for _, c := range []struct {
		rules      string
		read, want int64
	}{
		{chinese, 2050, 2050},
		{english, 2050, 2050},
		{chinese, 4500, 0},
		{english, 4500, 0},
		{english, 0, 0},
		{strings.Repeat("|"+strings.Repeat("-", 80)+strings.Repeat(" ", 80), 200), 1200, 0},
	} {
		r := newRig(t, Options{})
		r.prompt.Briefing = c.rules
		response := strings.Replace(says("ok"), `"prompt_tokens":10`, fmt.Sprintf(`"prompt_tokens":%d`, c.read), 1)
		r.must(r.ask(response))
		if r.outcome.PromptCutTo != c.want {
			t.Errorf("%.10s… read as %d tokens gives %d", c.rules, c.read, r.outcome.PromptCutTo)
		}
		r.model.client.url = "https://127.0.0.1/v1/chat/completions"
		r.must(r.ask(response))
		if r.outcome.PromptCutTo != 0 {
			t.Error("a hosted provider's count was taken for a cut")
		}
	}
}
