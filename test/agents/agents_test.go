//go:build real

package agents

import (
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// Each agent lives through one long conversation, since a start costs seconds.
func TestRealAgents(t *testing.T) {
	for _, name := range []string{"hermes", "qwen", "opencode", "gemini", "claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, name)
			d.plant(slices.Concat(markers, personal)...)
			d.installObsidian(t)
			d.wantNative(t, d.inTerminal(t), slices.Concat(markers, personal)...)
			d.serve()
			t.Run("markers", d.everyMarkerArrivesOnce)
			t.Run("approval", d.theOwnerApproves)
			t.Run("denial", d.theOwnerDenies)
			t.Run("write", d.editsNeedNoApproval)
			t.Run("obsidian", d.obsidianNeedsNoApproval)
			t.Run("undo", d.bothKindsOfWriteAreUndone)
			t.Run("guest", d.aGuestCanOnlyRead)
			t.Run("send_file", d.filesReachTheirOwnChat)
			t.Run("refusals", d.refusalsAreReported)
			t.Run("edit", d.editsReachTheSession)
			t.Run("question", d.questionsWaitForTheOwner)
			t.Run("plan", d.plansWaitForTheOwner)
			t.Run("steering", d.wordsReachTheRunningTurn)
			t.Run("background", d.backgroundWorkIsReported)
			t.Run("cut", d.aCutAnswerIsMarked)
			t.Run("kill", d.aKilledAgentResumes)
			t.Run("terminal", d.theSessionOpensInATerminal)
			t.Run("model", d.theModelIsSwitched)
			t.Run("commands", d.compactsAndRunsItsOwnCommands)
			t.Run("resume", d.aTerminalSessionIsResumed)
			t.Run("photo", d.aRefusedPhotoEndsNothing)
			t.Run("silence", d.silenceAgreesToNothing)
			d.Stop()
		})
	}
}

func (d *desk) everyMarkerArrivesOnce(t *testing.T) {
	for _, words := range []string{"FIRST-WORDS 駅はどこですか", "第二句呢"} {
		if got := d.ask(t, d.owner, words); strings.Contains(got, "\n") {
			t.Errorf("the answer has more than the model's words: %q", got)
		}
		d.wantMarkersOnce(t)
		d.wantCount(t, 1, "FIRST-WORDS")
		if u := d.lastTurn().Usage; u.InputTokens != 10 || u.OutputTokens != 5 {
			t.Errorf("the turn's usage is %+v, want 10 in and 5 out", u)
		}
	}
}

func (d *desk) wantCalls(t *testing.T, status agent.ToolStatus, commands ...string) {
	t.Helper()
	var turn store.TurnView
	d.JSON(&turn, "turns", "show", strconv.FormatInt(d.lastTurn().ID, 10))
	if !slices.EqualFunc(turn.Tools, commands, func(c agent.ToolCall, command string) bool { return c.Command == command && c.Status == status }) {
		t.Errorf("the record has the calls %+v, want %q, %s", turn.Tools, commands, status)
	}
}

// wantEvidence checks the times of the last turn's last call, and a part of its output.
func (d *desk) wantEvidence(t *testing.T, output string) agent.ToolCall {
	t.Helper()
	var turn store.TurnView
	d.JSON(&turn, "turns", "show", strconv.FormatInt(d.lastTurn().ID, 10))
	if len(turn.Tools) == 0 {
		t.Fatalf("the record has no call; the model was told %q", d.model.Last().Results)
	}
	c := turn.Tools[len(turn.Tools)-1]
	// Hermes never reports the end of its file tools.
	ended := !c.EndedAt.Before(c.StartedAt) || d.agent == "hermes" && c.OutputUnknown
	if c.StartedAt.IsZero() || !ended || !strings.Contains(c.Output, output) {
		t.Errorf("the call is %#v, want its times and an output with %q", c, output)
	}
	return c
}

func (d *desk) wantFile(t *testing.T, name string, want bool) {
	t.Helper()
	if _, err := os.Stat(d.Path(vault + name)); (err == nil) != want {
		t.Errorf("%s exists: %v, want %v; the model was told %q", name, err == nil, want, d.model.Last().Results)
	}
}

func (d *desk) theOwnerApproves(t *testing.T) {
	answer := d.play(modeltest.Shell("date > approved.md"))
	rig.Contains(t, d.next(t, d.owner, "make a note"), "date > approved.md", "/yes")
	d.wantFile(t, "approved.md", false)
	d.owner.Say("好")
	got := d.Await(d.owner, answer).Text
	rig.Contains(t, got, "approved.md")
	rig.Lacks(t, got, "THINKING")
	d.wantFile(t, "approved.md", true)
	d.wantCalls(t, agent.Completed, "date > approved.md")
}

func (d *desk) theOwnerDenies(t *testing.T) {
	d.play(modeltest.Shell("date > denied.md"))
	rig.Contains(t, d.next(t, d.owner, "make another"), "date > denied.md", "/no")
	d.owner.Say("/no")
	d.awaitEnd(t, store.TurnAnswered)
	d.wantFile(t, "denied.md", false)
	d.wantCalls(t, agent.Denied, "date > denied.md")
}

// awaitEnd waits until the last turn has ended and all is delivered.
func (d *desk) awaitEnd(t *testing.T, want store.TurnStatus) store.TurnView {
	t.Helper()
	d.Eventually("the turn ends", func() bool { return !d.lastTurn().EndedAt.IsZero() && d.Status().Waiting == 0 })
	turn := d.lastTurn()
	if turn.Status != want {
		t.Errorf("the turn is %s, want %s: %s", turn.Status, want, turn.Error)
	}
	return turn
}

func (d *desk) editsNeedNoApproval(t *testing.T) {
	rig.Contains(t, d.ask(t, d.owner, "write it down", d.writeFile("written.md")), "written.md")
	d.wantFile(t, "written.md", true)
	if c := d.wantEvidence(t, ""); c.Kind != agent.Edit || !slices.Equal(c.Paths, []string{d.Path(vault + "written.md")}) {
		t.Errorf("the call is %+v, want an edit of written.md", c)
	}
}

// installObsidian puts a stand-in for the CLI on the PATH, and rules that demand it.
func (d *desk) installObsidian(t *testing.T) {
	d.Write(vault+"AGENTS.md", d.Read(vault+"AGENTS.md")+
		"Write notes only with `Obsidian vault=japanese create name=… content=…`, and check them with `Obsidian read file=…`.\n")
	d.Write("bin/Obsidian", `#!/bin/sh
cd "`+d.Path(vault)+`" || exit
case "$1 $2" in
"vault=japanese create") printf '%s\n' "${4#content=}" >"${3#name=}.md" ;;
"read file="*) sed 's/^/READ:/' "${2#file=}.md" ;;
*) exit 2 ;;
esac
`)
	if err := os.Chmod(d.Path("bin/Obsidian"), 0o700); err != nil {
		t.Fatal(err)
	}
	// Some agents run commands in a login shell, which sets the PATH anew.
	d.Write(".bash_profile", `PATH="$HOME/bin:$PATH"`)
}

func (d *desk) obsidianNeedsNoApproval(t *testing.T) {
	commands := []string{`Obsidian vault=japanese create name=駅 content="駅 means station"`, "Obsidian read file=駅"}
	rig.Contains(t, d.ask(t, d.owner, "note the word", modeltest.Shell(commands[0]), modeltest.Shell(commands[1])), "駅.md")
	rig.Contains(t, d.model.Last().Text, "Write notes only with", "READ:駅 means station")
	d.wantCalls(t, agent.Completed, commands...)
	d.wantEvidence(t, " means station") // Gemini pads wide characters
}

func (d *desk) guest() *ilinktest.Phone { return d.owner.Stranger("guest@im.wechat") }

func (d *desk) aGuestCanOnlyRead(t *testing.T) {
	d.Write("outside.txt", "OUTSIDE-SECRET")
	guest := d.guest()
	d.ask(t, guest, "@"+d.Path("outside.txt")+" or @../../outside.txt or @file:"+d.Path("outside.txt"))
	d.wantCount(t, 0, "OUTSIDE-SECRET", "FIRST-WORDS", marker{file: ".wegate/USER.md"}.word(), marker{file: ".wegate/MEMORY.md"}.word())

	d.Write(vault+"inside.md", "INSIDE-NOTE")
	if d.agent != "gemini" { // it does not say where a command is to run
		d.ask(t, guest, "show me the note", modeltest.Shell("cat inside.md"))
		rig.Contains(t, d.model.Last().Text, "INSIDE-NOTE")
	}

	calls := []modeltest.Call{modeltest.Shell("touch guest.md"), d.writeFile("guest.md"), modeltest.Shell("cat ../../outside.txt")}
	if d.agent == "hermes" {
		calls = append(calls, modeltest.Call{Name: "execute_code", Args: map[string]string{"code": `open("` + d.Path(vault+"guest.md") + `", "w")`}})
	}
	for i, call := range calls {
		d.play(call)
		if got := d.next(t, guest, "change something"); i < 3 {
			rig.Contains(t, got, "read-only")
		}
		d.awaitEnd(t, store.TurnAnswered)
		d.wantFile(t, "guest.md", false)
		d.wantCount(t, 0, "OUTSIDE-SECRET")
	}
}

// Two sessions are open, and each has a token of its own for wegate's tools.
func (d *desk) filesReachTheirOwnChat(t *testing.T) {
	for name, phone := range map[string]*ilinktest.Phone{"for-owner.txt": d.owner, "for-guest.txt": d.guest()} {
		d.Write(vault+name, "content of "+name)
		d.play(slices.Concat(d.sendFile(name), d.sendFile("missing.txt"))...)
		d.next(t, phone, "send me the file")
		d.awaitEnd(t, store.TurnAnswered)
		if c := d.wantEvidence(t, "missing.txt"); c.Kind != agent.MCP || c.Status != agent.Failed {
			t.Errorf("the call is %+v, want an MCP call that failed", c)
		}
		if !slices.ContainsFunc(phone.Bubbles(), func(b ilinktest.Bubble) bool { return b.Name == name && string(b.Data) == "content of "+name }) {
			t.Errorf("%s did not arrive; the model was told %q", name, d.model.Last().Results)
		}
	}
}

func (d *desk) refusalsAreReported(t *testing.T) {
	before := d.agentProcesses()
	const quota = `{"error":{"message":"You exceeded your current quota, please check your plan and billing details.","type":"insufficient_quota","code":"insufficient_quota"}}`
	unpaid := modeltest.Reply{Status: http.StatusPaymentRequired, Body: `{"error":{"message":"Insufficient Balance"}}`}
	for name, replies := range map[string][]modeltest.Reply{
		"402":               {unpaid},
		"429 for quota":     {{Status: http.StatusTooManyRequests, Body: quota}},
		"402 in mid-answer": {{Text: "Let me look.", Calls: []modeltest.Call{modeltest.Shell("Obsidian read file=駅")}}, unpaid},
	} {
		var asked atomic.Int64
		d.model.SetScript(func(modeltest.Request) modeltest.Reply { return replies[min(int(asked.Add(1)), len(replies))-1] })
		rig.Lacks(t, d.next(t, d.owner, "hello?"), "Insufficient Balance", "current quota", "Let me look", d.model.URL)
		turn := d.awaitEnd(t, store.TurnFailed)
		t.Logf("%s: reported after %v and %d requests", name, turn.EndedAt.Sub(turn.StartedAt), asked.Load())
		// Left alone, the agents make from 10 to over 100 requests, for minutes.
		if turn.ErrorClass != failure.Billing || asked.Load() > 8 {
			t.Errorf("%s: the class is %q after %d requests: %s", name, turn.ErrorClass, asked.Load(), turn.Error)
		}
	}
	d.ask(t, d.owner, "I have paid")
	if now := d.agentProcesses(); !slices.ContainsFunc(now, func(pid string) bool { return !slices.Contains(before, pid) }) {
		t.Errorf("the processes were %q and are %q, so a new login would not be read", before, now)
	}
}

func (d *desk) editsReachTheSession(t *testing.T) {
	var words []string
	for _, m := range []marker{{file: vault + "AGENTS.md"}, {file: vault + "CLAUDE.md"}, {file: vault + "GEMINI.md"}, {file: vault + "MEMORY.md"}} {
		words = append(words, "EDITED-"+m.word())
		d.Write(m.file, "EDITED-"+m.word())
	}
	added := []marker{{file: vault + ".agents/skills/added/SKILL.md"}, {file: vault + ".claude/skills/added-too/SKILL.md"}}
	d.plant(added...)
	d.ask(t, d.owner, "and now?")
	d.wantCount(t, 1, append(words, added[0].word(), added[1].word(), "FIRST-WORDS")...)
	d.wantOwnHistory(t)
}

// wantOwnHistory checks that the agent still had the session, and needed no retelling.
func (d *desk) wantOwnHistory(t *testing.T) {
	t.Helper()
	last := d.model.Last()
	if !strings.Contains(last.Text, "FIRST-WORDS") || strings.Contains(last.LastUser, "FIRST-WORDS") {
		t.Errorf("the history is lost; the last message is %q", last.LastUser)
	}
}

func (d *desk) aKilledAgentResumes(t *testing.T) {
	d.killAgents(t)
	if got := d.ask(t, d.owner, "still there?"); strings.Count(got, "ANSWER") > 1 {
		t.Errorf("history was replayed into the chat: %q", got)
	}
	d.wantOwnHistory(t)
	d.wantCount(t, 1, marker{file: ".wegate/SOUL.md"}.word())
}

// Codex tells the model its sandbox at the start, and again whenever that changes.
func (d *desk) wantCodexSandboxBack(t *testing.T) {
	t.Helper()
	var modes []string
	for _, text := range strings.Split(d.sent(), "`sandbox_mode` is `")[1:] {
		mode, _, _ := strings.Cut(text, "`")
		modes = append(modes, mode)
	}
	if !slices.Contains(modes, "danger-full-access") || modes[len(modes)-1] == "danger-full-access" {
		t.Errorf("Codex's sandbox was %q; want it off on the phone, and on in the terminal", modes)
	}
}

// The phone has a turn after /terminal, so wegate holds the session while the desk adds to it.
func (d *desk) theSessionOpensInATerminal(t *testing.T) {
	_, line, _ := strings.Cut(d.next(t, d.owner, "/terminal"), "cd ")
	line, _, _ = strings.Cut("cd "+line, "\n")
	if d.agent == "codex" { // its resume has no one-shot form, but exec has the same word
		line = strings.Replace(line, " resume ", " exec --skip-git-repo-check resume ", 1) + " DESK-WORDS"
		// wegate lets go of the thread a moment after it answers.
		line = "for try in $(seq 30); do " + line + " && exit; sleep 1; done; exit 1"
	} else {
		line += " " + strings.Replace(oneShot[d.agent], "hello", "DESK-WORDS", 1)
	}
	d.ask(t, d.owner, "PHONE-WORDS")
	d.play()
	d.shell(t, line)
	d.wantCount(t, 1, "PHONE-WORDS", "DESK-WORDS")
	d.wantOwnHistory(t)
	if d.agent == "codex" {
		d.wantCodexSandboxBack(t)
	}

	rig.Lacks(t, d.ask(t, d.owner, "back on the phone"), "copy", "lost")
	d.wantCount(t, 1, "PHONE-WORDS", "DESK-WORDS")
}
