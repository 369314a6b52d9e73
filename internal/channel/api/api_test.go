package api

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	token      = "glasses-0123456789"
	otherToken = "watch-0123456789ab"
)

var httpClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func newChannel(opts Options) *Channel {
	opts.Listen, opts.Clients = "127.0.0.1:0", map[string]string{"glasses": token, "watch": otherToken}
	c := New(opts)
	c.drain = 0
	return c
}

func start(t *testing.T, c *Channel, in chat.Inbox) (stop func()) {
	stop = chattest.Start(t, c, in)
	chattest.Eventually(t, "the API listens", func() bool { return c.Addr() != "" })
	return stop
}

func answer(m chat.Message, text string) chat.Outgoing {
	return chat.Outgoing{To: m.Conversation, Purpose: chat.Answer, InReplyTo: m.ID, Text: text}
}

// instant is an Inbox that answers before Receive returns.
type instant struct {
	chattest.Inbox
	channel *Channel
	failure string
}

func (in *instant) Receive(ctx context.Context, b chat.Batch) error {
	out := answer(b.Messages[0], "re "+b.Messages[0].Text)
	out.Failure = in.failure
	_, err := in.channel.Send(ctx, out)
	return errors.Join(err, in.Inbox.Receive(ctx, b))
}

// post sends one user message, whose content is given as JSON, and returns the
// answer and the code of any error.
func post(ctx context.Context, c *Channel, content string) (text, code string, err error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.Addr()+"/v1/chat/completions", strings.NewReader(withContent(content)))
	if err != nil {
		return "", "", err
	}
	r.Header.Set("Authorization", "Bearer "+token)
	response, err := httpClient.Do(r)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	var body struct {
		Choices []struct{ Message struct{ Content string } }
		Error   struct{ Code string }
	}
	if err = json.NewDecoder(response.Body).Decode(&body); len(body.Choices) > 0 {
		text = body.Choices[0].Message.Content
	}
	return text, body.Error.Code, err
}

func TestChannelSuite(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		c := newChannel(Options{})
		var (
			mu    sync.Mutex
			shown []string
			wg    sync.WaitGroup
		)
		t.Cleanup(wg.Wait)
		send := func(content string) {
			wg.Go(func() {
				text, _, _ := post(t.Context(), c, content) // the suite misses a failed answer in Shown
				mu.Lock()
				defer mu.Unlock()
				shown = append(shown, text)
			})
		}
		return chattest.Fixture{
			Channel: c,
			Secrets: []string{token},
			Say: func(text string) {
				content, _ := json.Marshal(text)
				send(string(content))
			},
			SayFile: func(name string, data []byte) {
				send(fmt.Sprintf(`[{"type":"file","file":{"filename":%q,"file_data":%q}}]`, name, base64.StdEncoding.EncodeToString(data)))
			},
			Shown: func() []string {
				mu.Lock()
				defer mu.Unlock()
				return slices.Clone(shown)
			},
		}
	})
}

func TestPicturesOutlastAHangUp(t *testing.T) {
	c, in := newChannel(Options{}), new(chattest.Inbox)
	start(t, c, in)
	picture := func(url string) string { return `,{"type":"image_url","image_url":{"url":"` + url + `"}}` }
	ctx, hangUp := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() {
		_, _, err := post(ctx, c, `[{"type":"text","text":"这是什么"}`+
			picture("data:image/png;base64,UE5H")+picture("data:image/jpeg;base64,Sg==")+picture("https://pictures.invalid/a.png")+`]`)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	m := in.Next(t)
	hangUp()
	wg.Wait()
	chattest.Eventually(t, "the hang-up is seen", func() bool { return c.waiters.find(m.ID) == nil })
	if m.Text != "这是什么\n[image, not downloaded: https://pictures.invalid/a.png]" || len(m.Attachments) != 2 || m.Attachments[0].Name != "image.png" {
		t.Fatalf("got %+v", m)
	}
	var got bytes.Buffer
	if _, err := c.Download(t.Context(), m.Attachments[0], &got); err != nil || got.String() != "PNG" || len(c.uploads.held) != 1 {
		t.Errorf("got %q and %v, with %d files still held", &got, err, len(c.uploads.held))
	}
	if _, err := c.Send(t.Context(), answer(m, "late")); !errors.Is(err, chat.ErrHungUp) || len(c.uploads.held) != 0 {
		t.Errorf("got %v, with %d files still held", err, len(c.uploads.held))
	}
}

func TestAddition(t *testing.T) {
	for _, c := range []struct{ shown, text, want string }{
		{"", "a", "a"},
		{"a", "a", ""},
		{"a", "a\n\nsaved x.md", "\n\nsaved x.md"},
		{"let me see", "no data", "\n\nno data"},
		{"one\n\nsee [[a]]", "one\n\nsee a", "\n\nsee a"},
		{"```\na\n\nb", "```\na\n\nc", "\n\n```\na\n\nc"},
		{"the station is there", "[jp] the station is there.", ".\n\n[jp]"},
		{"1", "it is 21", "\n\nit is 21"},
	} {
		if got := addition(c.shown, c.text); got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.text, c.shown, got, c.want)
		}
	}
}

func TestStoppingTellsWhoeverWaits(t *testing.T) {
	c, in := newChannel(Options{}), new(chattest.Inbox)
	stop := start(t, c, in)
	failed := make(chan string)
	go func() {
		_, code, _ := post(t.Context(), c, `"hi"`)
		failed <- code
	}()
	in.Next(t)
	stop()
	if code := <-failed; code != "shutting_down" {
		t.Errorf("got %q", code)
	}
}

func TestATakenPort(t *testing.T) {
	first := newChannel(Options{})
	start(t, first, new(chattest.Inbox))
	second := New(Options{Listen: first.Addr()})
	if err := second.Run(t.Context(), new(chattest.Inbox)); err == nil || !strings.Contains(err.Error(), "api.listen") || second.Health().State != chat.Failing {
		t.Errorf("got %v and %+v", err, second.Health())
	}
}
