package terminal

import (
	"context"
	"slices"
	"sync"
	"testing"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
)

func TestSuite(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		c := New()
		var mu sync.Mutex
		var shown []string
		var saying sync.WaitGroup
		ctx, cancel := context.WithCancel(context.Background())
		t.Cleanup(func() { cancel(); saying.Wait() })
		show := func(out chat.Outgoing) error {
			mu.Lock()
			defer mu.Unlock()
			shown = append(shown, out.Text)
			return nil
		}
		return chattest.Fixture{
			Channel: c,
			Say:     func(text string) { saying.Go(func() { _ = c.Say(ctx, text, show) }) },
			Shown: func() []string {
				mu.Lock()
				defer mu.Unlock()
				return slices.Clone(shown)
			},
		}
	})
}
