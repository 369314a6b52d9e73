// Package bench measures how a turn's cost grows. Each turn takes the whole way,
// in this process: a synced commit, routing, the briefing, an ACP agent in
// another process that answers at once, a second synced commit, and the send.
package bench

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
	"wegate/routing"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "instant-agent" {
		instantAgent()
		return
	}
	rig.Main(m)
}

// instantAgent speaks just enough ACP, and keeps nothing.
func instantAgent() {
	in := bufio.NewScanner(os.Stdin)
	in.Buffer(nil, 16<<20)
	for n := 0; in.Scan(); n++ {
		var req struct {
			ID     json.RawMessage
			Method string
			Params struct{ SessionID string }
		}
		if json.Unmarshal(in.Bytes(), &req) != nil || req.ID == nil {
			continue
		}
		update, result := "", `{}`
		switch req.Method {
		case "initialize":
			result = `{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}`
		case "session/new":
			result = fmt.Sprintf(`{"sessionId":"s%d"}`, n)
		case "session/prompt":
			result = `{"stopReason":"end_turn"}`
			update = fmt.Sprintf(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":%q,"update":`+
				`{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"好的"}}}}`+"\n", req.Params.SessionID)
		}
		fmt.Printf(`%s{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", update, req.ID, result)
	}
}

// wechat is the least that iLink needs. Unlike the simulator it keeps no
// record, which would count as wegate's memory here.
type wechat struct {
	writes  chan int // a user, by number
	answers chan struct{}
	serial  atomic.Int64
}

func (w *wechat) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	switch n := w.serial.Add(1); filepath.Base(r.URL.Path) {
	case "getupdates":
		select {
		case user := <-w.writes:
			fmt.Fprintf(out, `{"get_updates_buf":"%d","msgs":[{"message_id":%[1]d,"from_user_id":"user%d","message_type":1,`+
				`"item_list":[{"type":1,"text_item":{"text":"帮我看看今天还有哪些事情没做完"}}]}]}`, n, user)
		case <-r.Context().Done():
		}
	case "sendmessage":
		fmt.Fprintf(out, `{"message_id":%d}`, n)
		w.answers <- struct{}{}
	default:
		fmt.Fprint(out, `{}`)
	}
}

// size is how much a gateway has to deal with.
type size struct {
	history, projects, skills, conversations int
	// prepare, if set, adds to the home before the gateway starts.
	prepare func(daemon.Options)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func write(b *testing.B, path, content string) {
	b.Helper()
	check(b, os.MkdirAll(filepath.Dir(path), 0o700))
	check(b, os.WriteFile(path, []byte(content), 0o600))
}

// start runs a gateway of a size, and returns the function that takes one turn.
func start(b *testing.B, s size) (turn func()) {
	root, w := b.TempDir(), &wechat{writes: make(chan int), answers: make(chan struct{})}
	server := httptest.NewServer(w)
	b.Cleanup(server.Close)
	self, err := os.Executable()
	check(b, err)
	var text strings.Builder
	fmt.Fprintf(&text, "default_project = \"p0\"\n[wechat]\nsend_gap = \"0s\"\n[agents.instant]\ntype = \"acp\"\ncommand = [%q, \"instant-agent\"]\n", self)
	for i := range max(s.projects, 1) {
		fmt.Fprintf(&text, "[projects.p%d]\ndir = \"~/p%[1]d\"\nagent = \"instant\"\nkeywords = [\"项目%[1]d号\", \"topic%[1]d\"]\n", i)
		write(b, filepath.Join(root, fmt.Sprint("p", i), "AGENTS.md"), strings.Repeat("A rule.\n", 200))
		if i == 0 {
			text.WriteString("conversations = [\"wechat:*\"]\n")
		}
	}
	for i := range s.skills {
		write(b, filepath.Join(root, "p0/.agents/skills", fmt.Sprint("s", i), "SKILL.md"), fmt.Sprintf("---\nname: s%d\ndescription: Does thing %[1]d.\n---\n", i))
	}
	dir := home.Dir(filepath.Join(root, "home"))
	write(b, dir.Config(), text.String())
	fill(b, dir, server.URL, s.history)
	options := daemon.Options{Home: dir, Env: config.Env{UserHome: root}, Log: io.Discard}
	if s.prepare != nil {
		s.prepare(options)
	}
	time.Sleep(3 * time.Second) // files written just now are reread, in case they change within one tick

	h, err := daemon.Start(b.Context(), options)
	check(b, err)
	b.Cleanup(func() { check(b, h.Close()) })
	next := 0
	turn = func() {
		w.writes <- next % max(s.conversations, 1)
		<-w.answers
		next++
	}
	for range max(s.conversations, 10) {
		turn()
	}
	return turn
}

// fill links the owner, and gives their conversation a history.
func fill(b *testing.B, dir home.Dir, url string, turns int) {
	st, err := store.Open(dir.Store())
	check(b, err)
	defer st.Close()
	check(b, st.Commit(func(tx *store.Tx) error {
		return tx.Link(store.Account{Name: "me", UserID: "user0", BotID: "bot", Token: "token", BaseURL: url})
	}))
	c := chat.Conversation{Channel: routing.WeChat, ID: "user0"}
	const chunk = 5000
	for done := 0; done < turns; done += chunk {
		var batch chat.Batch
		for i := range chunk {
			batch.Messages = append(batch.Messages, chat.Message{ID: "old" + strconv.Itoa(done+i), Conversation: c, Sender: c, Text: "an old question"})
		}
		check(b, st.Receive("wechat", batch, time.Now()))
		check(b, st.Write(func(tx *store.Tx) (err error) {
			for i, m := range batch.Messages {
				t := store.Turn{Conversation: c, Project: "p0", Status: store.TurnAnswered, Messages: []int64{int64(done + i + 1)}, Text: m.Text, Answer: "an old answer"}
				if t.ID, err = tx.NewTurn(t); err != nil {
					return err
				}
				err := errors.Join(tx.EndTurn(t), tx.Enqueue([]store.Send{{To: c, Post: m.ID, Text: t.Answer}}),
					tx.SetSend(store.Send{Row: t.ID, To: c, State: store.Accepted, ExternalID: m.ID}))
				if err != nil {
					return err
				}
			}
			return nil
		}))
	}
}

func BenchmarkTurn(b *testing.B) {
	for _, c := range []struct {
		name string
		size size
	}{
		{"smallest", size{}},
		{"history=100000", size{history: 100_000}}, {"history=1000000", size{history: 1_000_000}},
		{"projects=20", size{projects: 20}}, {"projects=200", size{projects: 200}},
		{"skills=100", size{skills: 100}}, {"skills=1000", size{skills: 1000}},
		{"conversations=100", size{conversations: 100}}, {"conversations=1000", size{conversations: 1000}},
	} {
		b.Run(c.name, func(b *testing.B) {
			turn := start(b, c.size)
			for b.Loop() {
				turn()
			}
		})
	}
}

// BenchmarkLongRun reports the live heap and the goroutines after 10,000 turns
// and after 100,000. Run it with -benchtime 1x.
func BenchmarkLongRun(b *testing.B) {
	turn := start(b, size{conversations: 20})
	for b.Loop() {
		done := 0
		for _, mark := range []int{10_000, 100_000} {
			for ; done < mark; done++ {
				turn()
			}
			time.Sleep(100 * time.Millisecond) // the last send is still being recorded
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1024, fmt.Sprintf("heap-KB@%d", mark))
			b.ReportMetric(float64(runtime.NumGoroutine()), fmt.Sprintf("goroutines@%d", mark))
		}
	}
}
