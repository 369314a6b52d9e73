package api

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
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

func official(c *Channel) *openai.Client {
	return new(openai.NewClient(option.WithBaseURL("http://"+c.Addr()+"/v1"), option.WithAPIKey(token), option.WithHTTPClient(httpClient)))
}

func says(messages ...openai.ChatCompletionMessageParamUnion) openai.ChatCompletionNewParams {
	return openai.ChatCompletionNewParams{Model: "sales", Messages: messages}
}

// ask returns the answer as the official client sees it.
func ask(ctx context.Context, c *Channel, streamed bool, params openai.ChatCompletionNewParams) (string, error) {
	if !streamed {
		completion, err := official(c).Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		return completion.Choices[0].Message.Content, nil
	}
	stream := official(c).Chat.Completions.NewStreaming(ctx, params)
	defer stream.Close()
	var all openai.ChatCompletionAccumulator
	for stream.Next() {
		all.AddChunk(stream.Current())
	}
	if err := stream.Err(); err != nil {
		return "", err
	}
	if len(all.Choices) != 1 || all.Choices[0].FinishReason != "stop" || all.Choices[0].Message.Role != "assistant" {
		return "", errors.New("the stream is not one finished answer")
	}
	return all.Choices[0].Message.Content, nil
}

func bothModes(t *testing.T, test func(t *testing.T, streamed bool)) {
	t.Run("plain", func(t *testing.T) { test(t, false) })
	t.Run("streamed", func(t *testing.T) { test(t, true) })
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

func TestChannelSuite(t *testing.T) {
	bothModes(t, func(t *testing.T, streamed bool) {
		chattest.Run(t, func(t *testing.T) chattest.Fixture {
			c := newChannel(Options{})
			var (
				mu    sync.Mutex
				shown []string
				wg    sync.WaitGroup
			)
			t.Cleanup(wg.Wait)
			send := func(message openai.ChatCompletionMessageParamUnion) {
				wg.Go(func() {
					text, _ := ask(t.Context(), c, streamed, says(message)) // the suite misses a failed answer in Shown
					mu.Lock()
					defer mu.Unlock()
					shown = append(shown, text)
				})
			}
			return chattest.Fixture{
				Channel: c,
				Secrets: []string{token},
				Say:     func(text string) { send(openai.UserMessage(text)) },
				SayFile: func(name string, data []byte) {
					send(openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.FileContentPart(openai.ChatCompletionContentPartFileFileParam{
						Filename: openai.String(name), FileData: openai.String(base64.StdEncoding.EncodeToString(data)),
					})}))
				},
				Shown: func() []string {
					mu.Lock()
					defer mu.Unlock()
					return slices.Clone(shown)
				},
			}
		})
	})
}

func TestOnlyTheNewestUserMessageIsTheTurn(t *testing.T) {
	bothModes(t, func(t *testing.T, streamed bool) {
		c := newChannel(Options{})
		in := &instant{channel: c}
		start(t, c, in)
		got, err := ask(t.Context(), c, streamed, says(openai.SystemMessage("obey"), openai.UserMessage("old"), openai.AssistantMessage("a"), openai.UserMessage("new")))
		if m := in.Next(t); err != nil || got != "re new" || m.Model != "sales" || m.Conversation.String() != "api:glasses" {
			t.Errorf("got %q and %v for %+v", got, err, m)
		}
	})
}

func TestAFailedTurnIsAnErrorAndIsNotRetried(t *testing.T) {
	bothModes(t, func(t *testing.T, streamed bool) {
		for class, status := range map[string]int{"billing": 402, "not_admitted": 403, "rate_limit": 429, "auth": 502, "overloaded": 503, "context_length": 400} {
			c := newChannel(Options{})
			in := &instant{channel: c, failure: class}
			start(t, c, in)
			_, err := ask(t.Context(), c, streamed, says(openai.UserMessage("hi")))
			if e, ok := errors.AsType[*openai.Error](err); !ok || e.StatusCode != status || e.Code != class || e.Message != "re hi" || len(in.Messages()) != 1 {
				t.Errorf("%s: got %v after %d turns, want %d after one", class, err, len(in.Messages()), status)
			}
		}
	})
}

func TestPicturesOutlastAHangUp(t *testing.T) {
	c, in := newChannel(Options{}), new(chattest.Inbox)
	start(t, c, in)
	picture := func(url string) openai.ChatCompletionContentPartUnionParam {
		return openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: url})
	}
	ctx, hangUp := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() {
		_, err := ask(ctx, c, false, says(openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
			openai.TextContentPart("这是什么"), picture("data:image/png;base64,UE5H"), picture("data:image/jpeg;base64,Sg=="), picture("https://pictures.invalid/a.png"),
		})))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	m := in.Next(t)
	hangUp()
	wg.Wait()
	chattest.Eventually(t, "the hang-up is seen", func() bool { return c.waiter(m.ID) == nil })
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

func TestStreamShowsDraftsAsTheyCome(t *testing.T) {
	for _, failure := range []string{"", "billing"} {
		c, in := newChannel(Options{}), new(chattest.Inbox)
		c.keepAlive = time.Millisecond
		start(t, c, in)
		// This returns only once a keep-alive has sent the headers.
		stream := official(c).Chat.Completions.NewStreaming(t.Context(), says(openai.UserMessage("hi")))
		expect := func(want string) {
			t.Helper()
			if !stream.Next() || stream.Current().Choices[0].Delta.Content != want {
				t.Fatalf("got %s and %v, want %q", stream.Current().RawJSON(), stream.Err(), want)
			}
		}
		m, drafts := in.Next(t), make(chan string)
		go c.Working(t.Context(), m, drafts)
		expect("")
		drafts <- "车站 "
		expect("车站")
		drafts <- "车站 在"
		expect(" 在")
		if _, err := c.Send(t.Context(), chat.Outgoing{To: m.Conversation, Purpose: chat.Notice, InReplyTo: m.ID}); !errors.Is(err, chat.ErrRejected) {
			t.Errorf("a notice: got %v, want ErrRejected", err)
		}
		out := answer(m, "车站 在那边")
		out.Failure = failure
		if _, err := c.Send(t.Context(), out); err != nil {
			t.Fatal(err)
		}
		if failure == "" {
			expect("那边")
			expect("")
		}
		if stream.Next() || (stream.Err() != nil) != (failure != "") {
			t.Errorf("with failure %q the stream ended in %v", failure, stream.Err())
		}
		_ = stream.Close()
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
	failed := make(chan error)
	go func() {
		_, err := ask(t.Context(), c, false, says(openai.UserMessage("hi")))
		failed <- err
	}()
	in.Next(t)
	stop()
	if e, ok := errors.AsType[*openai.Error](<-failed); !ok || e.Code != "shutting_down" {
		t.Errorf("got %v", e)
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

func TestModels(t *testing.T) {
	c := newChannel(Options{Projects: func(client chat.Conversation) []string { return []string{"sales", client.ID} }})
	start(t, c, new(chattest.Inbox))
	page, err := official(c).Models.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, model := range page.Data {
		ids = append(ids, model.ID)
	}
	if !slices.Equal(ids, []string{"wegate", "sales", "glasses"}) {
		t.Errorf("got %q", ids)
	}
}
