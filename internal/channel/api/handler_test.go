package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
)

const completions = "POST /v1/chat/completions"

func call(ctx context.Context, c *Channel, in chat.Inbox, bearer, target, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(target, " ")
	r := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body))
	r.ContentLength = -1 // so that limits must hold while reading
	r.Header.Set("Authorization", "Bearer "+bearer)
	w := httptest.NewRecorder()
	c.newHandler(in, nil).ServeHTTP(w, r)
	return w
}

func withContent(content string) string {
	return `{"messages":[{"role":"user","content":` + content + `}]}`
}

func TestBadRequestsReachNothing(t *testing.T) {
	c, in := newChannel(Options{}), new(chattest.Inbox)
	picture := `{"type":"image_url","image_url":"data:image/png;base64,UE5H"}`
	for _, r := range []struct {
		bearer, target, body string
		status               int
		want                 string
	}{
		{"", completions, withContent(`"a"`), 401, "Bearer"},
		{token + "x", "GET /v1/models", "", 401, "wrong"},
		{token[:8], "POST /v1/events/a", "", 401, "wrong"},
		{token, "GET /v1/chat/completions", "", 405, "Use POST"},
		{token, "POST /chat/completions", "", 404, "ends in /v1"},
		{token, completions, "", 400, "not JSON"},
		{token, completions, "{}", 400, "messages is missing"},
		{token, completions, `{"messages":"hi"}`, 400, "messages cannot be a JSON string"},
		{token, completions, `{"messages":[{"content":"hi"}]}`, 400, "no role"},
		{token, completions, withContent("3"), 400, "JSON number"},
		{token, completions, withContent(`[{"image_url":{"url":"data:image/png;base64,!"}}]`), 400, "base64"},
		{token, completions, withContent("[" + strings.Repeat(picture+",", maxUploads) + picture + "]"), 400, "16 files"},
		{token, completions, withContent(`"` + strings.Repeat("a", maxTextBytes+1) + `"`), 413, "1 MB"},
		{token, completions, strings.Repeat(" ", maxChatBytes+1), 413, "32 MB"},
		{token, "POST /v1/events/a", "id=1", 400, "not JSON"},
		{token, "POST /v1/events/a", strings.Repeat(" ", maxEventBytes+1), 413, "1 MB"},
	} {
		w := call(t.Context(), c, in, r.bearer, r.target, r.body)
		var got errorBody
		if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || w.Code != r.status || !strings.Contains(got.Error.Message, r.want) {
			t.Errorf("%s %.60s: got %d %s, want %d %q", r.target, r.body, w.Code, w.Body, r.status, r.want)
		}
	}
	if got := in.Messages(); len(got) > 0 {
		t.Errorf("stored %+v", got)
	}
}

func TestWhatClientsSend(t *testing.T) {
	c := newChannel(Options{})
	for body, want := range map[string]string{
		withContent(`""`):                   "",
		withContent("null"):                 "",
		withContent("[]"):                   "",
		`{"messages":[]}`:                   "",
		`{"messages":[{"role":"user"}]}`:    "",
		"\ufeff" + withContent(`"你好"`):      "你好",
		withContent("\"\xc4\xe3\xba\xc3\""): "你好", // GBK
	} {
		in := &instant{channel: c}
		if w := call(t.Context(), c, in, token, "POST /v1//chat/completions", body); w.Code != 200 || in.Next(t).Text != want {
			t.Errorf("%s: got %d %s, want the text %q", body, w.Code, w.Body, want)
		}
	}
}

func TestHealthzNeedsNoToken(t *testing.T) {
	if w := call(t.Context(), newChannel(Options{}), nil, "", "GET /healthz", ""); w.Code != 200 || w.Body.String() != "{\"status\":\"ok\"}\n" {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestEvents(t *testing.T) {
	var emitted []string
	c := newChannel(Options{Emit: func(_ context.Context, client chat.Conversation, event string, payload []byte, _ string) error {
		emitted = append(emitted, fmt.Sprint(client, " ", event, " ", string(payload)))
		return map[string]error{"unheard": fmt.Errorf("x: %w", ErrNoSuchEvent), "private": ErrForbidden, "full": errors.New("/secret/path")}[event]
	}})
	for event, status := range map[string]int{"完成": 202, "unheard": 404, "private": 403, "full": 503} {
		w := call(t.Context(), c, nil, token, "POST /v1/events/"+event, `{"id":1}`)
		if w.Code != status || strings.Contains(w.Body.String(), "secret") || !slices.Contains(emitted, "api:glasses "+event+` {"id":1}`) {
			t.Errorf("%s: got %d %s after %q, want %d", event, w.Code, w.Body, emitted, status)
		}
	}
}

func TestRateLimitIsPerClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChannel(Options{RateLimit: 2})
		var got []string
		get := func(bearer string) {
			w := call(t.Context(), c, nil, bearer, "GET /v1/models", "")
			got = append(got, fmt.Sprint(w.Code, w.Header().Get("Retry-After")))
		}
		for _, bearer := range []string{token, token, token, otherToken} {
			get(bearer)
		}
		time.Sleep(30 * time.Second)
		get(token)
		if want := []string{"200", "200", "42930", "200", "200"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOpenRequestsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, in := newChannel(Options{}), new(chattest.Inbox)
		for range maxOpenRequests {
			go call(t.Context(), c, in, token, completions, withContent(`"a"`))
		}
		synctest.Wait()
		if w := call(t.Context(), c, in, token, completions, withContent(`"a"`)); w.Code != http.StatusTooManyRequests || len(in.Messages()) != maxOpenRequests {
			t.Errorf("got %d with %d stored", w.Code, len(in.Messages()))
		}
	})
}

func TestHeldFilesAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u uploads
		big := []upload{{data: make([]byte, maxHeldBytes/2+1)}}
		_, first := u.hold("a", big)
		_, second := u.hold("b", big)
		time.Sleep(holdTime + time.Second)
		if _, later := u.hold("c", big); !first || second || !later {
			t.Errorf("held: %v, then %v, later %v", first, second, later)
		}
	})
}

func FuzzParseRequest(f *testing.F) {
	f.Add(withContent(`"a"`))
	f.Add(withContent(`[{"type":"text","text":"a"},{"image_url":{"url":"data:;base64,QQ=="}},{"input_audio":{"data":"QQ"}},null]`))
	f.Fuzz(func(t *testing.T, body string) {
		req, e := parseRequest([]byte(body))
		if e != nil && e.status/100 != 4 || len(req.uploads) > maxUploads || e == nil && !json.Valid([]byte(body)) {
			t.Errorf("got %+v and %+v", req, e)
		}
	})
}
