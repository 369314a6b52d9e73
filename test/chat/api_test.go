//go:build real

package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"wegate/internal/testkit/rig"
)

// The official client takes long to compile, so it runs with the other real SDKs.
func TestRealAPIClient(t *testing.T) {
	token := rand.Text()
	listen := rig.FreeAddress(t)
	r, _ := serve(t, strings.ReplaceAll(twoVaults, `agent = "scripted"`, "agent = \"scripted\"\nconversations = [\"api:glasses\"]")+
		`empty_message = "{say=stand-in}"`+fmt.Sprintf("\n[api]\nlisten = %q\nclients = { glasses = %q }\n", listen, token))
	r.Eventually("the API listens", func() bool { return strings.Contains(r.Run("status"), "api, connected") })
	client := openai.NewClient(option.WithBaseURL("http://"+listen+"/v1"), option.WithAPIKey(token))
	params := func(model, text string) openai.ChatCompletionNewParams {
		return openai.ChatCompletionNewParams{Model: model, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("old"), openai.UserMessage(text)}}
	}
	ask := func(model, text string) string {
		t.Helper()
		reply, err := client.Chat.Completions.New(t.Context(), params(model, text))
		if err != nil {
			t.Fatal(err)
		}
		return reply.Choices[0].Message.Content
	}
	rig.Contains(t, ask("gpt-4o", "{cwd}"), r.Path("notes"))
	rig.Contains(t, ask("gpt-4o", " "), r.Path("notes"))
	rig.Contains(t, ask("japanese", ""), "stand-in")
	if turns := r.Turns(); turns[0].Reason != "model" || turns[0].Substituted != "empty_message" || turns[1].Substituted != "last_question" {
		t.Errorf("turns = %+v", turns)
	}

	var streamed string
	stream := client.Chat.Completions.NewStreaming(t.Context(), params("japanese", "{say=one }{sleep=30}{say=two}"))
	for stream.Next() {
		for _, choice := range stream.Current().Choices {
			streamed += choice.Delta.Content
		}
	}
	if streamed != "[japanese]\n\none two" || stream.Err() != nil {
		t.Errorf("streamed %q, %v", streamed, stream.Err())
	}

	ctx, hangUp := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := client.Chat.Completions.New(ctx, params("notes", "{wait=go} {say=unread}"))
		failed <- err
	}()
	awaitPrompts(r, 5)
	hangUp()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("the client ended with %v", err)
	}
	r.Write("notes/go", "")
	r.Eventually("the turn is recorded", func() bool { return r.Turns()[0].Answer == "unread" && r.Status().Waiting == 0 })
}
