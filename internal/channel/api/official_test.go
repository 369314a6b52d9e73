//go:build real

package api

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
)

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

func TestRealClientOnlyTheNewestUserMessageIsTheTurn(t *testing.T) {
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

func TestRealClientAFailedTurnIsAnErrorAndIsNotRetried(t *testing.T) {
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

func TestRealClientStreamShowsDraftsAsTheyCome(t *testing.T) {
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

func TestRealClientModels(t *testing.T) {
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
