package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/routing"
)

func colleague(id string) chat.Conversation {
	return chat.Conversation{Channel: routing.WeCom, Name: "office", ID: id}
}

// rawBytes returns the store's file and its log.
func rawBytes(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	check(t, err)
	log, _ := os.ReadFile(path + "-wal") // a closed store has none
	return append(file, log...)
}

// exchange is one message on its way to an answer.
type exchange struct {
	message chat.Message
	answer  string
	prompt  string
	at      time.Time

	turn Turn
}

func (e *exchange) begin(tx *Tx) error {
	m := e.message
	if err := tx.receive("wecom:office", m, e.at); err != nil {
		return err
	}
	stored, _ := tx.MessageByID(m.Conversation, m.ID) // an error stops the transaction
	session, _ := tx.CurrentSession(m.Conversation, "sales")
	if session.ID == 0 {
		session, _ = tx.NewSession(m.Conversation, "sales", "/sales")
	}
	stored.State, stored.Plan = Queued, Plan{Project: "sales", Session: session.ID, Words: m.Text}
	if m.Quote != nil {
		stored.Plan.Quoted = m.Quote.Text
	}
	_ = tx.SetMessage(stored)
	e.turn = Turn{
		Conversation: m.Conversation, Sender: m.Sender, Session: session.ID, Project: "sales",
		Messages: []int64{stored.Row}, Text: m.Text, Status: TurnRunning, StartedAt: e.at,
	}
	var err error
	e.turn.ID, err = tx.NewTurn(e.turn)
	return err
}

func (e *exchange) end(tx *Tx) error {
	t := e.turn
	t.Status, t.Answer, t.Prompt, t.Post = TurnAnswered, e.answer, e.prompt+t.Text, "post"+e.message.ID
	t.Tools = []agent.ToolCall{{Name: "query", Arguments: t.Text}}
	t.Usage.InputTokens = 10
	_ = tx.EndTurn(t) // an error stops the transaction
	_ = tx.Enqueue([]Send{{To: t.Conversation, Post: t.Post, InReplyTo: e.message.ID, Purpose: chat.Answer, Text: e.answer, CreatedAt: e.at}})
	sends, err := tx.Post(t.Post)
	if err != nil {
		return err
	}
	sends[0].State, sends[0].ExternalID = Accepted, "sent"+e.message.ID
	return tx.SetSend(sends[0])
}

func converse(t *testing.T, s *Store, e exchange) Turn {
	t.Helper()
	check(t, s.Write(e.begin))
	check(t, s.Write(e.end))
	return e.turn
}

func erase(t *testing.T, s *Store, sender chat.Conversation) Traces {
	t.Helper()
	traces, err := s.Traces(sender)
	check(t, err)
	check(t, s.Erase(t.Context(), traces))
	return traces
}

func TestErasureReachesGroupsAndCopiesAndSparesOthers(t *testing.T) {
	s, path := linked(t)
	const private = "我的身份证号是 110101199003077777"
	li, li2, group, now := colleague("li"), colleague("li2"), colleague("group"), time.Now()
	say := func(id string, in, sender chat.Conversation, text string) exchange {
		return exchange{message: chat.Message{ID: id, Conversation: in, Sender: sender, Text: text}, answer: "answer " + id, at: now}
	}
	converse(t, s, say("1", group, li, private))
	unrelated := converse(t, s, say("2", group, li2, "三月的营收"))
	withHistory := say("3", group, li2, "继续")
	withHistory.prompt = "History: " + private
	converse(t, s, withHistory)
	quoting := say("4", group, li2, "这是谁的")
	quoting.message.Quote = &chat.Quote{Text: "110101199003077777"}
	quoting.prompt = "Quote: 110101199003077777"
	converse(t, s, quoting)
	check(t, s.Write(func(tx *Tx) error {
		run, _ := tx.NewRun(Run{Job: "lookup", EndedAt: now, Trigger: Trigger{Message: private, Asker: &Asker{Conversation: group, Sender: li}}})
		_ = tx.SetCheckpoint(run, 0, Checkpoint{Input: private})
		_, _ = tx.NewTurn(Turn{Job: "lookup", Run: run, Text: private})
		_, _ = tx.NewReminder(Reminder{To: li, Text: private})
		_ = tx.AddRequest(Request{Number: 1, Conversation: colleague("other"), Sender: li, Words: private})
		return tx.Enqueue([]Send{
			{To: mei, Post: "about li", Purpose: chat.Notice, Text: "`wecom:office:li` asks: " + private},
			{To: mei, Post: "about li2", Purpose: chat.Notice, Text: "`wecom:office:li2` asks"},
		})
	}))
	last := converse(t, s, say("5", li, li, private))

	traces := erase(t, s, li)
	if len(traces.Messages) != 2 || len(traces.Turns) != 3 || len(traces.Sessions) != 1 || traces.Copies() != 4 {
		t.Errorf("traces = %+v", traces)
	}
	if raw := rawBytes(t, path); bytes.Contains(raw, []byte("110101199003077777")) || bytes.Contains(raw, []byte(`"wecom:office:li"`)) {
		t.Error("the raw bytes still hold the sender or their words")
	}
	turns, err := s.Turns(TurnFilter{})
	check(t, err)
	if len(turns) != 3 || turns[2].ID != unrelated.ID || turns[2].Prompt == "" || turns[0].Answer != "answer 4" {
		t.Errorf("the others' turns are %+v", turns)
	}
	if waiting, _ := s.WaitingSends(mei); len(waiting) != 1 || waiting[0].Post != "about li2" {
		t.Errorf("the owner is still to get %+v", waiting)
	}
	if spent, _ := s.SpentBy(chat.Conversation{}, "sales", now, now.Add(time.Second)); spent.Tokens != 20 {
		t.Errorf("without a sender, the totals have %+v", spent)
	}
	if next := converse(t, s, say("6", li2, li2, "hello")); next.ID <= last.ID || next.Messages[0] <= last.Messages[0] {
		t.Errorf("ids were used again: %+v", next)
	}
	if again := erase(t, s, li); len(again.Messages)+len(again.Turns)+len(again.Sends)+again.Copies() != 0 {
		t.Errorf("a second erasure found %+v", again)
	}
}

// Rows of many sizes grow while their neighbours are written, so SQLite moves
// them between pages, which could leave copies behind.
func TestDeletedTextLeavesTheRawBytes(t *testing.T) {
	for _, seed := range []uint64{4, 7} { // without Scrub, these leave some
		s, path := linked(t)
		random := rand.New(rand.NewPCG(seed, 20)) //nolint:gosec // it must be repeatable
		now := time.Now()
		var running []*exchange
		check(t, s.Write(func(tx *Tx) error {
			for i := range 600 {
				who, at, mark := colleague(fmt.Sprint("u", random.IntN(4))), now, "kept"
				if who.ID == "u0" {
					mark = "ERASED"
				} else if i < 200 {
					at, mark = now.Add(-48*time.Hour), "EXPIRED"
				}
				text := func() string { return strings.Repeat(mark+" ", 1+random.IntN(1<<random.IntN(9))) }
				e := &exchange{message: chat.Message{ID: fmt.Sprint(i), Conversation: who, Sender: who, Text: text()}, answer: text(), at: at}
				_ = e.begin(tx) // an error stops the transaction
				running = append(running, e)
				for len(running) > random.IntN(12) || i == 599 && len(running) > 0 {
					n := random.IntN(len(running))
					_ = running[n].end(tx)
					running = append(running[:n], running[n+1:]...)
				}
			}
			return nil
		}))
		erase(t, s, colleague("u0"))
		if n := bytes.Count(rawBytes(t, path), []byte("ERASED")); n > 0 {
			t.Errorf("seed %d: %d erased words are left", seed, n)
		}
		_, err := s.Prune(t.Context(), now.Add(-time.Hour))
		check(t, err)
		check(t, s.Scrub(t.Context()))
		if n := bytes.Count(rawBytes(t, path), []byte("EXPIRED")); n > 0 {
			t.Errorf("seed %d: %d expired words are left", seed, n)
		}
		check(t, CheckIntegrity(t.Context(), path))
	}
}

func TestErasureBesideOtherWritesHarmsNothing(t *testing.T) {
	s, path := linked(t)
	say := func(i int) exchange {
		who := colleague(fmt.Sprint("u", i%3))
		return exchange{message: chat.Message{ID: fmt.Sprint(i), Conversation: who, Sender: who, Text: strings.Repeat("问", i%400)}, answer: strings.Repeat("答", i%150)}
	}
	for i := range 300 {
		converse(t, s, say(i))
	}
	traces, err := s.Traces(colleague("u0"))
	check(t, err)
	erased := make(chan error, 1)
	go func() { erased <- s.Erase(t.Context(), traces) }()
	kept := 200
	for i := 301; len(erased) == 0; i += 3 {
		converse(t, s, say(i))
		kept++
	}
	check(t, <-erased)
	check(t, CheckIntegrity(t.Context(), path))
	if turns, err := s.Turns(TurnFilter{}); err != nil || len(turns) != kept {
		t.Errorf("%d of %d turns are left (%v)", len(turns), kept, err)
	}
}
