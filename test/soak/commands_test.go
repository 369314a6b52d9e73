package soak

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
)

// commander is the owner, who in each round has a note written, and then sends
// /undo, /retry and /new, each once the one before is answered.
type commander struct {
	phone  *ilinktest.Phone
	rounds int
}

func (c *commander) talk(ctx context.Context, finishing *atomic.Bool) {
	for !finishing.Load() && ctx.Err() == nil {
		c.rounds++
		c.ask(ctx, fmt.Sprintf("#desk {say=round-%d.}{write=%[1]d.md:text}", c.rounds), answers(c.rounds))
		c.ask(ctx, "/undo", func(string) bool { return true })
		c.ask(ctx, "/retry", answers(c.rounds))
		c.ask(ctx, "/new", confirmsNew)
	}
}

// ask writes a message, and waits for a text that fits.
func (c *commander) ask(ctx context.Context, text string, fits func(string) bool) {
	seen := len(c.phone.Texts())
	c.phone.Say(text)
	for ctx.Err() == nil && !slices.ContainsFunc(c.phone.Texts()[seen:], fits) {
		time.Sleep(10 * time.Millisecond)
	}
}

// answers returns the test for a round's answer, or for the question that
// replaces it after two interruptions.
func answers(round int) func(string) bool {
	return regexp.MustCompile(fmt.Sprintf(`(?m)(^|interrupted twice.*)round-%d\.`, round)).MatchString
}

func confirmsNew(text string) bool { return strings.Contains(text, "A new session has begun") }

func (c *commander) check(t *testing.T) {
	texts := c.phone.Texts()
	count := func(fits func(string) bool) int {
		return len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !fits(text) }))
	}
	for round := 1; round <= c.rounds; round++ {
		if n := count(answers(round)); n != 2 {
			t.Errorf("round %d was answered %d times, want once and once for /retry", round, n)
		}
	}
	if n := count(confirmsNew); n != c.rounds {
		t.Errorf("%d of %d /new were confirmed", n, c.rounds)
	}
	t.Logf("commands: %d rounds of a note, /undo, /retry and /new", c.rounds)
}
