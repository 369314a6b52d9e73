package gateway

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/gateway/intake"
	"wegate/internal/store"
)

// No kill can show whether a commit was synced, so triggers look from inside it.
func TestThePromisedCommitsAreSynced(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		db, err := sql.Open("sqlite", filepath.Join(b.home, "wegate.db"))
		b.check(err)
		defer db.Close()
		_, err = db.Exec(`CREATE TABLE probe (what, level);
			CREATE TRIGGER p1 AFTER INSERT ON messages BEGIN INSERT INTO probe SELECT 'batch', * FROM pragma_synchronous; END;
			CREATE TRIGGER p2 AFTER INSERT ON turns BEGIN INSERT INTO probe SELECT 'begin', * FROM pragma_synchronous; END;
			CREATE TRIGGER p3 AFTER INSERT ON sends BEGIN INSERT INTO probe SELECT 'outbox', * FROM pragma_synchronous; END;
			CREATE TRIGGER p4 AFTER UPDATE ON turns BEGIN INSERT INTO probe SELECT 'answer', * FROM pragma_synchronous; END`)
		b.check(err)
		b.say("hello")
		b.say("again")
		var levels string
		b.check(db.QueryRow(`SELECT group_concat(what || '=' || level, ' ') FROM probe`).Scan(&levels))
		const once = "batch=2 begin=1 outbox=2 answer=2" // 2 is FULL, 1 is NORMAL
		if levels != once+" "+once {
			b.t.Errorf("synchronous was %s", levels)
		}
	})
}

func TestTheBillingReminder(t *testing.T) {
	run(t, "[billing_notice]\nenabled = true", `agent = ["a", "b"]`, func(b *fixture) {
		const reminder, none = "P.S. The provider account of a", "!P.S."
		onlyFallback := func(model string, _ []modelMessage) reply {
			if model == "a" {
				return unpaid
			}
			return reply{text: "from b"}
		}
		b.model.play(onlyFallback)
		b.expect(b.say("hello"), "from b", "The fallback b answered", "insufficient balance")
		b.after(24 * time.Hour)
		b.expect(b.say("a chain that still answers is not recorded"), none)

		b.after(11*time.Hour + 49*time.Minute) // 23:49 and some seconds
		b.model.play(func(model string, _ []modelMessage) reply {
			if model == "a" {
				return unpaid
			}
			return reply{status: http.StatusBadRequest, text: "no"}
		})
		if apology := b.say("hello"); !strings.Contains(strings.Split(apology, "\n")[0], "insufficient balance") {
			b.t.Errorf("it does not lead with the balance: %s", apology)
		}
		b.model.play(onlyFallback)
		b.expect(b.say("the same day"), "from b", none, "!balance")

		b.restart()
		b.expect(b.after(8*time.Hour), none)
		b.expect(b.deliver(chat.Message{Conversation: group, Text: "in a group"}), "from b", none, "!balance")
		b.expect(b.say("/status"), none)
		b.expect(b.say("good morning"), "from b", reminder, "!=====")
		b.expect(b.say("and again"), none, "!balance")
		b.after(72 * time.Hour)
		b.expect(b.say("days later"), reminder)
		b.expect(b.say("no catching up"), none)

		b.after(24 * time.Hour)
		b.model.always(reply{text: "topped up"})
		b.expect(b.say("hello"), "topped up", none, "!fallback")
		b.after(24 * time.Hour)
		b.model.play(onlyFallback)
		b.expect(b.say("hello"), none)
	})
}

func TestANewKeyClearsTheReminder(t *testing.T) {
	run(t, "[billing_notice]\nenabled = true\nmax_frequency = \"weekly\"\nps_only = false", `agent = ["a", "capture"]`, func(b *fixture) {
		b.model.always(unpaid)
		b.expect(b.say("keep this"), "Every agent is down", "insufficient balance", "2026-06-02.md", "!P.S.")
		b.after(24 * time.Hour)
		b.expect(b.say("day 1"), "=====\nP.S.")
		b.after(6 * 24 * time.Hour)
		b.expect(b.say("day 7"), "!P.S.")
		b.after(24 * time.Hour)
		b.write(".env", "KEY=second-key")
		b.restart()
		b.expect(b.say("day 8"), "!P.S.")
	})
}

func TestFallback(t *testing.T) {
	run(t, "", "agent = [\"a\", \"b\"]\npermissions = \"all\"", func(b *fixture) {
		b.say("my cat is Mochi")
		b.model.play(func(model string, _ []modelMessage) reply {
			if model == "a" {
				return reply{status: http.StatusServiceUnavailable, text: "overloaded"}
			}
			return reply{text: "from b"}
		})
		b.expect(b.say("her name?"), "from b")
		b.expect(b.say("again"), "from b", "The fallback b")
		if seen := b.model.seen(); len(seen) != 4 || !strings.Contains(seen[2], "Mochi") {
			b.t.Fatalf("want a twice, then b with the history, then b alone; got %d requests", len(seen))
		}

		b.after(time.Minute)
		b.model.play(func(model string, messages []modelMessage) reply {
			if messages[len(messages)-1].Role == "tool" {
				return unpaid
			}
			return reply{command: "echo paid > bill.txt"}
		})
		b.expect(b.say("pay the bill"), "already run `echo paid", "bill.txt")
		b.expect(strings.Join(b.model.seen(), ""), `!"model":"b"`)
		b.model.always(reply{text: "it is paid"})
		b.expect(b.say("/retry"), "it is paid")
		b.expect(b.model.seen()[0], `"model":"a"`, "pay the bill", "had already run")
	})
}

func TestNoFiguresWithoutATool(t *testing.T) {
	const invented = "6 笔 ¥31,800"
	run(t, `session_idle = "720h"`, "agent = \"a\"\nrequire_tools = true\npermissions = \"all\"", func(b *fixture) {
		fetching := func(command, answer string) func(string, []modelMessage) reply {
			return func(_ string, messages []modelMessage) reply {
				if messages[len(messages)-1].Role == "tool" {
					return reply{text: answer}
				}
				return reply{text: invented, command: command}
			}
		}
		b.model.play(fetching("ls", "2 笔 ¥900"))
		b.expect(b.say("今天的业绩"), "2 笔 ¥900", "!"+invented)

		b.after(15 * 24 * time.Hour)
		b.model.play(fetching("date", invented))
		b.expect(b.say("今天的业绩"), "No data was fetched", "!"+invented)
		seen := b.model.seen()
		b.expect(seen[0], "2026-06-17", "2 笔 ¥900")
		if len(seen) != 4 {
			b.t.Fatalf("%d requests, want two tries of two", len(seen))
		}
		b.expect(seen[2], "was not shown to the user")

		b.model.always(reply{text: "我去查一下"})
		b.expect(b.say("业绩呢"), "No data was fetched")
		b.expect(strings.Join(b.channel.drafts, ""), "!"+invented, "!我去查一下")
		if turns, _ := b.Store.Turns(store.TurnFilter{NoTools: true}); len(turns) != 1 || turns[0].Rejected == "" {
			b.t.Errorf("turns without tools = %+v", turns)
		}
	})
}

func TestAFallbackMustFetchItsOwnData(t *testing.T) {
	run(t, "", "agent = [\"a\", \"b\"]\nrequire_tools = true", func(b *fixture) {
		b.model.play(func(model string, messages []modelMessage) reply {
			switch {
			case model == "b":
				return reply{text: "invented"}
			case messages[len(messages)-1].Role == "tool":
				return unpaid
			}
			return reply{tool: "list_files", args: `{"path":"."}`}
		})
		b.expect(b.say("the figures?"), "No data was fetched", "!invented")
	})
}

func TestAHandOverHoldsHoweverTheAgentEnds(t *testing.T) {
	other := "agent = \"a\"\nrequire_tools = true\n[projects.work]\ndir = \"~\"\nagent = \"b\""
	run(t, `default_project = "notes"`, other, func(b *fixture) {
		b.model.play(func(model string, messages []modelMessage) reply {
			switch {
			case model == "b":
				return reply{text: "from work"}
			case messages[len(messages)-1].Role == "tool":
				return reply{}
			}
			return reply{tool: "hand_over", args: `{"project":"work"}`}
		})
		b.expect(b.say("deploy it"), "[work]", "handed over from notes to work", "from work")
	})
}

func TestABacklogDoesNotFollowAnswersGivenSince(t *testing.T) {
	run(t, `default_project = "notes"`, "agent = \"a\"\n[projects.work]\ndir = \"~\"\nkeywords = [\"deploy\"]", func(b *fixture) {
		b.say("hello")
		b.expect(b.deliver(chat.Message{Text: "deploy", SentAt: time.Now().Add(-9 * time.Hour)}), "[work]")
		b.expect(b.deliver(chat.Message{Text: "buy milk", SentAt: time.Now().Add(-time.Hour)}), "ok", "![work]")
	})
}

func TestRetryLeavesOtherProjectsRunning(t *testing.T) {
	run(t, `default_project = "notes"`, "agent = \"a\"\n[projects.work]\ndir = \"~\"", func(b *fixture) {
		b.model.play(waiting)
		b.say("first")
		b.say("#work second")
		b.expect(b.say("/retry"), "The agent in work")
		if running, _ := b.Store.Turns(store.TurnFilter{Status: store.TurnRunning}); len(running) != 2 {
			b.t.Errorf("running: %+v", running)
		}
	})
}

func TestWordsAfterACommandAreNotDropped(t *testing.T) {
	run(t, `default_project = "notes"`, "agent = \"a\"\n[projects.work]\ndir = \"~\"\naliases = [\"工作\"]", func(b *fixture) {
		b.say("my cat is Mochi")
		b.expect(b.say("/new hello there"), "new session", "ok")
		b.expect(b.model.seen()[1], "hello there", "!Mochi")
		b.expect(b.say("/切换工作 and this"), "[work]", "now go to work", "ok")
		b.expect(b.say("/status of the build"), "Project: work", "were not used")
	})
}

func TestIdleSessionsStartAfreshUnlessQuoted(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.say("my cat is Mochi")
		b.after(13 * time.Hour)
		b.deliver(chat.Message{Text: "and?", Quote: &chat.Quote{ID: "ok"}})
		b.expect(b.model.seen()[1], "Mochi")
		b.after(13 * time.Hour)
		b.say("hello")
		b.expect(b.model.seen()[2], "!Mochi")
	})
}

func TestFollowUpRunsFromTheLastAnswer(t *testing.T) {
	other := "agent = \"a\"\n[projects.work]\ndir = \"~\"\nkeywords = [\"deploy\"]"
	run(t, `default_project = "notes"`, other, func(b *fixture) {
		b.model.play(func(_ string, messages []modelMessage) reply {
			if last := messages[len(messages)-1]; last.Role == "user" && strings.HasSuffix(last.Content, "deploy") {
				return reply{command: "make deploy"}
			}
			return reply{text: "ok"}
		})
		b.expect(b.say("deploy"), "make deploy", "5 minutes")
		b.expect(b.after(5*time.Minute), "[work]", "did not answer in time")
		b.after(4 * time.Minute)
		b.expect(b.say("还有呢"), "[work]")
		b.after(6 * time.Minute)
		b.expect(b.say("hello"), "ok", "![work]")
	})
}

func TestMediaWaitForWords(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		file := []chat.Attachment{{Kind: chat.File, Name: "a.txt", Ref: "content"}}
		li := chat.Conversation{Channel: group.Channel, Name: group.Name, ID: "li"}
		b.expect(b.deliver(chat.Message{Conversation: group, Attachments: file}), "!ok")
		b.expect(b.deliver(chat.Message{Conversation: group, Sender: li, Text: "not its caption"}), "ok")
		b.expect(b.model.seen()[0], "!a.txt")
		for range 2 * intake.MaxRestarts {
			b.restart()
			b.after(time.Second)
		}
		b.restart()
		b.expect(b.after(19*time.Second), "!ok") // the wait begins again
		b.expect(b.after(2*time.Second), "ok")
		b.expect(b.model.seen()[1], "a.txt", "without any words")
	})
}

// waiting makes a turn that waits for an approval which nobody gives.
func waiting(_ string, messages []modelMessage) reply {
	if last := messages[len(messages)-1]; last.Role == "user" && !strings.Contains(last.Content, "interrupted") {
		return reply{command: "make deploy"}
	}
	return reply{text: "done"}
}

func TestTurnsHaveATimeLimitAndANumber(t *testing.T) {
	run(t, "turn_timeout = \"1m\"\nmax_turns = 1", `agent = "a"`, func(b *fixture) {
		b.model.play(waiting)
		b.expect(b.say("first"), "make deploy")
		b.expect(b.deliver(chat.Message{Conversation: group, Text: "second"}), "!make deploy")
		b.expect(b.after(time.Minute), "took too long", "make deploy")
	})
}

func TestRetryMeansTheTurnThatFailed(t *testing.T) {
	run(t, `turn_timeout = "1m"`, `agent = "a"`, func(b *fixture) {
		b.model.play(waiting)
		b.say("first")
		b.model.always(reply{text: "fine"})
		b.say("second")
		b.expect(b.after(time.Minute), "took too long", "=====\nfine")
		b.say("/retry")
		if last, _ := b.Store.LastTurn(store.TurnFilter{}); last.Text != "first" || last.Status != store.TurnAnswered {
			b.t.Errorf("retried %+v", last)
		}
	})
}

func TestAShutdownIsNoInterruption(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.model.always(reply{command: "make deploy"})
		b.say("deploy")
		for range 3 {
			b.restart()
			b.expect(b.after(time.Second), "make deploy", "!interrupted")
		}
		b.model.play(waiting)
		b.restart()
		b.expect(b.after(time.Second), "done")
	})
}

func TestAPoisonMessageIsSetAside(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		poison, next := chat.Message{ID: "1", Conversation: mei, Sender: mei, Text: "poison"}, chat.Message{ID: "2", Conversation: mei, Sender: mei, Text: "next"}
		b.check(b.Store.Receive("channel", chat.Batch{Messages: []chat.Message{poison, next}}, time.Now()))
		for range intake.MaxRestarts - 1 { // starts that died before they had routed it
			b.check(b.Store.Write(func(tx *store.Tx) error { _, err := tx.Recover(); return err }))
		}
		b.restart()
		b.expect(b.after(time.Second), `failed on "poison"`, "=====\nok")
		b.expect(b.model.seen()[0], "next", "!poison")
	})
}
