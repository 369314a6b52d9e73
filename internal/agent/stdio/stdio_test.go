package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "misbehave" {
		misbehave(os.Args[2])
	}
	goleak.VerifyTestMain(m)
}

func misbehave(how string) {
	switch how {
	case "babble":
		for {
			fmt.Println("Usage: not an agent")
		}
	case "one endless line":
		for piece := strings.Repeat("x", 1<<20); ; {
			fmt.Print(piece)
		}
	case "complain":
		fmt.Println("Please log in")
		os.Exit(2)
	}
	time.Sleep(time.Hour)
}

func start(t *testing.T, how string) *Conn {
	t.Helper()
	c, err := Start(agenttest.Launch(t, t.TempDir(), "misbehave", how))
	if err != nil {
		t.Fatal(err)
	}
	c.Serve(json.Valid)
	t.Cleanup(c.Close)
	return c
}

func hello(int64) any { return "hello" }

func TestGarbageEndsInAClearError(t *testing.T) {
	for how, want := range map[string]string{"babble": "Usage: not an agent", "one endless line": "64 MiB", "complain": "Please log in"} {
		if err := start(t, how).Call(t.Context(), hello, nil); !errors.Is(err, agent.ErrCrashed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", how, err, want)
		}
	}
}

func TestAProgramThatDoesNotReadBlocksNobody(t *testing.T) {
	c := start(t, "hang")
	c.Send(strings.Repeat("x", 1<<20))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := c.Call(ctx, hello, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
	for range maxUnread + 1 {
		c.Send("more")
	}
	if err := c.Err(); !errors.Is(err, agent.ErrCrashed) || !strings.Contains(err.Error(), "stopped reading") {
		t.Errorf("the error is %v", err)
	}
}

func TestStanding(t *testing.T) {
	const first, second = "Be brief.", "Be brief. Use tables."
	s := NewStanding(agent.Setup{Briefing: first})
	if !s.Outdated(agent.Prompt{Briefing: second, BriefingDelta: second}) || s.Outdated(agent.Prompt{Briefing: first, BriefingDelta: first}) {
		t.Error("only a changed briefing outdates a warm session")
	}
	for i, c := range []struct {
		standing, news  string
		compacted       bool
		system, message string
	}{
		{first, first, false, first, ""},
		{first, first, false, "", ""},
		{first, "", true, "", ""},
		{second, "Use tables.", false, "", "Use tables."},
		{second, "", false, "", ""},
		{second, "", true, "", "Use tables."},
	} {
		system, message := s.Tell(agent.Prompt{Briefing: c.standing, BriefingDelta: c.news}, c.compacted)
		if system != c.system || message != c.message {
			t.Errorf("turn %d is told %q and %q, want %q and %q", i, system, message, c.system, c.message)
		}
	}
}

func TestPictures(t *testing.T) {
	const jpeg = "\xff\xd8\xff"
	dir := t.TempDir()
	files := []string{filepath.Join(dir, "missing.png"), dir}
	for name, data := range map[string]string{"small.bin": jpeg, "large.jpg": jpeg + strings.Repeat("x", maxPictureBytes), "text.png": "hi"} {
		files = append(files, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var p agent.Prompt
	for n := 1; n <= maxPictures+1; n++ {
		p.Messages = append(p.Messages, agent.Message{Files: files})
		got := Pictures(p)
		if len(got) != min(n, maxPictures) || got[0] != (Picture{filepath.Join(dir, "small.bin"), "image/jpeg"}) {
			t.Errorf("%d messages have the pictures %v", n, got)
		}
	}
}
