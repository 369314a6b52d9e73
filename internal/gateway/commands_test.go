package gateway

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/gateway/intake"
	"wegate/internal/store"
)

var li = chat.Conversation{Channel: group.Channel, Name: group.Name, ID: "li"}

const withJapanese = "agent = \"a\"\n[projects.japanese]\ndir = \"~\"\nagent = \"a\""

// replaceInConfig edits the config, and restarts.
func (b *fixture) replaceInConfig(old, replacement string) {
	b.t.Helper()
	text, err := os.ReadFile(filepath.Join(b.home, "config.toml"))
	b.check(err)
	b.write("config.toml", strings.Replace(string(text), old, replacement, 1))
	b.restart()
}

func (b *fixture) notesDir() string { return b.opts.Rules().Project("notes").Dir }

func TestCommandsFollowARenamedProject(t *testing.T) {
	for command, want := range map[string]string{"/retry": "[jp]", "/more": "ok", "/why": "went to japanese", "/move jp": "in jp already", "": "[jp]"} {
		t.Run(command, func(t *testing.T) {
			run(t, `default_project = "notes"`, withJapanese, func(b *fixture) {
				b.expect(b.say("#japanese 駅はどこ"), "[japanese]")
				b.replaceInConfig("[projects.japanese]", "[projects.jp]\naliases = [\"japanese\"]")
				b.expect(b.say(command), want, "!set it aside")
			})
		})
	}
}

func TestAPausedTurnResumesInARenamedProject(t *testing.T) {
	run(t, `default_project = "notes"`, withJapanese, func(b *fixture) {
		b.model.play(waiting)
		b.expect(b.say("#japanese deploy"), "make deploy")
		b.replaceInConfig("[projects.japanese]", "[projects.jp]\naliases = [\"japanese\"]")
		b.expect(b.after(time.Second), "done", "!has left the config")
	})
}

func TestAGuestsRetryDoesNotHoldUpTheOwner(t *testing.T) {
	for command, want := range map[string]string{"/stop": "Stopped.", "/no": "Refused, as you asked"} {
		t.Run(command, func(t *testing.T) {
			run(t, "", `agent = "a"`, func(b *fixture) {
				b.model.play(waiting)
				b.expect(b.deliver(chat.Message{Conversation: group, Text: "deploy"}), "make deploy")
				b.model.always(reply{text: "answered"})
				b.deliver(chat.Message{Conversation: group, Sender: li, Text: "a question"})
				b.expect(b.deliver(chat.Message{Conversation: group, Sender: li, Text: "/retry"}), "!answered")
				b.expect(b.deliver(chat.Message{Conversation: group, Text: command}), want, "answered")

				turns, err := b.Store.Turns(store.TurnFilter{Status: store.TurnAnswered, Limit: 1})
				b.check(err)
				if turns[0].Sender != li || turns[0].Text != "a question" {
					b.t.Errorf("the last answer was to %+v", turns[0])
				}
			})
		})
	}
}

func TestTheOwnersRetryLeavesAGuestsTurnAlone(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.deliver(chat.Message{Conversation: group, Sender: li, Text: "delete everything"})
		b.expect(b.deliver(chat.Message{Conversation: group, Text: "/retry"}), "someone else's")
	})
}

func TestMoveStopsARunningTurnAndUndoesIt(t *testing.T) {
	run(t, `default_project = "notes"`, withJapanese, func(b *fixture) {
		b.model.play(func(_ string, messages []modelMessage) reply {
			if messages[len(messages)-1].Role == "tool" {
				return reply{command: "make deploy"}
			}
			return reply{tool: "write_file", args: `{"path":"word.md","content":"駅"}`}
		})
		b.expect(b.say("keep this word"), "make deploy")
		b.model.always(reply{text: "kept there"})
		b.expect(b.say("/move japanese"), "Moved from notes to japanese", "word.md", "kept there")
		if _, err := os.Stat(filepath.Join(b.notesDir(), "word.md")); err == nil {
			b.t.Error("word.md is still in notes")
		}
	})
}

func TestAMessageAfterStopIsNotStopped(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.model.play(waiting)
		b.deliver(chat.Message{Conversation: group, Text: "deploy"})
		b.model.always(reply{text: "answered"})
		for _, text := range []string{"never mind", "/stop", "this instead"} {
			b.deliver(chat.Message{Conversation: group, Sender: li, Text: text})
		}
		b.deliver(chat.Message{Conversation: group, Text: "/stop"})
		b.expect(strings.Join(b.model.seen(), ""), "this instead", "!never mind")
	})
}

func TestAReadOnlyProjectsMemoryIsNotWritten(t *testing.T) {
	run(t, "", "agent = \"a\"\npermissions = \"read-only\"", func(b *fixture) {
		memory := filepath.Join(b.notesDir(), "MEMORY.md")
		b.check(os.WriteFile(memory, []byte("- Mochi is a cat\n"), 0o600))
		b.expect(b.say("/remember tea"), "read-only")
		b.expect(b.say("/forget Mochi"), "read-only")
		b.expect(b.say("/remember"), "Mochi is a cat", "!tea")
		b.expect(b.say("/remember -g tea"), "Added to the global memory")
	})
}

// stuckJobs is a Jobs whose overview waits, or panics.
type stuckJobs struct {
	Jobs
	overview func() string
}

func (j stuckJobs) Overview() (string, error) { return j.overview(), nil }

// useJobs replaces the gateway, which must not have had a message yet.
func (b *fixture) useJobs(jobs Jobs) {
	b.opts.Jobs = jobs
	b.Gateway = New(b.opts)
}

func TestASlowCommandHoldsUpNoOther(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		calls := 0
		b.useJobs(stuckJobs{overview: func() string {
			calls++
			time.Sleep(time.Minute)
			return "the overview"
		}})
		b.expect(b.say("/jobs"), "!overview")
		b.expect(b.say("/projects"), "Your projects")
		b.expect(b.after(time.Minute), "the overview")
		if calls != 1 {
			b.t.Errorf("the command ran %d times", calls)
		}
	})
}

func TestACommandThatPanicsFailsOnlyItself(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.useJobs(stuckJobs{overview: func() string { panic("broken") }})
		b.expect(b.say("/jobs"), `failed on "/jobs"`)
		b.expect(b.say("/projects"), "Your projects")
	})
}

func TestExplainRunsTheRealIntakeAndChangesNothing(t *testing.T) {
	run(t, `default_project = "notes"`, withJapanese, func(b *fixture) {
		b.say("hello")
		for _, c := range []struct{ text, command, project, agent, prompt string }{
			{"#japanese 駅", "", "japanese", "a", "駅"},
			{"/some-skill x", "", "notes", "a", "/some-skill x"},
			{"", "", "notes", "a", "hello"},
			{"/撤销", "undo", "notes", "a", ""},
			{"/撤销。", "undo", "notes", "a", ""},
			{"/undo!! ", "undo", "notes", "a", ""},
			{"/undo.md", "", "notes", "a", "/undo.md"},
			{"/remember tea", "remember", "notes", "a", ""},
			{"/retry", "retry", "notes", "a", ""},
			{"/note #japanese 駅", "note", "japanese", "capture", "駅"},
			{"/use japanese 駅", "use", "japanese", "a", "駅"},
		} {
			e, admitted, err := intake.Explain(b.opts.Rules(), b.Store, mei, mei, c.text)
			b.check(err)
			if !admitted || e.Command != c.command || e.Project != c.project || e.Agent != c.agent {
				b.t.Errorf("%q is explained as %+v", c.text, e)
			}
			if !strings.Contains(e.Prompt, c.prompt) || c.prompt == "" && e.Prompt != "" {
				b.t.Errorf("%q has the prompt %q", c.text, e.Prompt)
			}
		}
		b.expect(b.say("/remember"), "!tea")
		b.expect(b.say("/status"), "Project: notes", "!pinned")
	})
}

func TestClosingPunctuationIsNoPartOfACommand(t *testing.T) {
	run(t, `default_project = "notes"`, withJapanese, func(b *fixture) {
		plain := b.say("/projects")
		for _, text := range []string{"/projects。", "/projects ？", "/projects…"} {
			if got := b.say(text); got != plain {
				b.t.Errorf("%s gives %q, want %q", text, got, plain)
			}
		}
		b.expect(b.say("/切换 japanese。"), "Messages now go to japanese")
		b.expect(b.say("/自动！"), "chosen automatically")
		b.say("/记住 喝茶。")
		b.expect(b.say("/remember."), "喝茶。")
	})
}
