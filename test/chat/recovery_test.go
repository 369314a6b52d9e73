package chat

import (
	"os"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

func awaitPrompts(r *rig.Rig, n int) {
	r.Eventually("the agent is prompted", func() bool { return len(r.Prompts()) >= n })
}

func TestAnInterruptedTurnResumesHonestly(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{tool=pay the bill} {wait=go} {say=done}")
	r.Eventually("the tool call is stored", func() bool { turns := r.Turns(); return len(turns) == 1 && turns[0].ToolCount == 1 })
	r.Kill()
	r.Start()
	awaitPrompts(r, 2)
	rig.Contains(t, lastPrompt(t, r).Text, "interrupted", `"pay the bill"`)

	r.Kill()
	r.Start()
	rig.Contains(t, r.Await(phone, "interrupted twice").Text, "/retry")
	if turns := r.Turns(); len(turns) != 1 || turns[0].Status != "interrupted" || len(r.Prompts()) != 2 {
		t.Fatalf("turns = %+v", turns)
	}
	r.Write("notes/go", "")
	rig.Contains(t, r.Ask(phone, "/retry").Text, "done")
}

func TestTerminationDrains(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{wait=go} {say=first}")
	awaitPrompts(r, 1)
	exited := r.Terminate()
	r.Write("notes/go", "")
	exited()
	rig.Contains(t, strings.Join(phone.Texts(), ""), "first")
	if portable.Running(lastPrompt(t, r).PID) {
		t.Error("the agent outlived wegate")
	}
	if phone.Online() || phone.Typing() {
		t.Error("the phone still shows wegate as online or typing")
	}
}

func TestStopAndRetryActMidTurn(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{hang}")
	awaitPrompts(r, 1)
	r.Eventually("typing shows", phone.Typing)
	rig.Contains(t, r.Ask(phone, "/stop").Text, "Stopped")
	r.Eventually("typing ends", func() bool { return !phone.Typing() })
	rig.Contains(t, r.Ask(phone, "{say=alive}").Text, "alive")

	phone.Say("{wait=go} {say=second try}")
	awaitPrompts(r, 3)
	phone.Say("/retry")
	awaitPrompts(r, 4)
	phone.Say("{say=one;}")
	phone.Say("{say=two;}")
	rig.Contains(t, r.Ask(phone, "/status").Text, "3 in progress")
	r.Write("notes/go", "")
	r.Await(phone, "second try")
	r.Await(phone, "one;two;")
	var statuses []string
	for _, turn := range r.Turns() {
		statuses = append(statuses, string(turn.Status))
	}
	if got := strings.Join(statuses, " "); got != "answered answered stopped answered stopped" {
		t.Errorf("statuses, newest first: %s", got)
	}
}

func TestBrokenAgentsGetPlainSentences(t *testing.T) {
	r, phone := serve(t, twoVaults+"[projects.lost]\ndir = \"~/notes\"\nagent = \"claude\"\n")
	rig.Contains(t, r.Ask(phone, "#lost hello").Text, "not found")
	crashed := r.Ask(phone, "#notes {crash}").Text
	rig.Contains(t, crashed, "stopped unexpectedly")
	rig.Lacks(t, crashed, agenttest.CrashWords)
	rig.Contains(t, r.Run("turns", "show", "2"), agenttest.CrashWords)
	rig.Contains(t, r.Ask(phone, "{fail=402}").Text, "insufficient balance")
	if class := r.Turns()[0].ErrorClass; class != "billing" {
		t.Errorf("error_class = %q", class)
	}

	r.Ask(phone, "my cat is called Mochi")
	r.Stop()
	if err := os.RemoveAll(r.Path("scripted")); err != nil {
		t.Fatal(err)
	}
	r.Start()
	rig.Contains(t, r.Ask(phone, "and her name?").Text, "lost the session")
	rig.Contains(t, lastPrompt(t, r).Text, "Mochi", "NOTES-RULES")
}

func TestHeldSendsWaitAcrossRestarts(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "hello")
	r.Write("report.txt", "figures")
	if out := r.Run("send", "--file", "report.txt", "first"); out != "sent\n" {
		t.Errorf("send printed %q", out)
	}
	phone.CloseWindow()
	rig.Contains(t, r.Run("send", "second"), "waiting", "next writes")
	attempts := len(r.WeChat.Calls(ilinktest.SendMessage))
	r.Stop()
	rig.Contains(t, r.Run("send", "third"), "waiting")
	r.Start()
	if s := r.Status(); s.Waiting != 2 || len(r.WeChat.Calls(ilinktest.SendMessage)) != attempts {
		t.Errorf("waiting = %d, after %d more attempts", s.Waiting, len(r.WeChat.Calls(ilinktest.SendMessage))-attempts)
	}
	phone.Say("/more")
	r.Await(phone, "third")
	r.Ask(phone, "{say=last}")
	if got := strings.Join(phone.Texts(), " "); got != "ok first second third last" {
		t.Errorf("the phone shows %q", got)
	}

	r.WeChat.Configure(func(b *ilinktest.Behavior) { b.Suppress = true })
	rig.Contains(t, r.Run("send", "unseen"), "unconfirmed")
	r.WeChat.Refuse(ilinktest.SendMessage, -2, "invalid arguments", 1)
	if out, _, code := r.Try("send", "malformed"); code != 1 || !strings.HasPrefix(out, "failed") {
		t.Errorf("a refused send printed %q, and exited with %d", out, code)
	}
	if s := r.Status(); s.Waiting != 0 || s.Unconfirmed != 1 || s.Failed != 1 {
		t.Errorf("backlog = %+v", s.Backlog)
	}
}

func TestALongAnswerIsItsOpeningAndAFile(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, "{long=5000}").Text, agenttest.Line(0), "follows as a file")
	rig.Contains(t, string(r.Await(phone, ".md").Data), strings.TrimSpace(agenttest.Line(0)), strings.TrimSpace(agenttest.Line(4999)))
}

func TestALoginRevivesTheSameToken(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.WeChat.Inject(ilinktest.SendMessage, ilinktest.StaleToken, 1)
	phone.Say("{say=kept}")
	r.Eventually("it needs a login", func() bool { return r.Status().Channels[0].State == "needs-login" })
	r.Login(rig.Owner) // WeChat says that it is linked already
	r.Await(phone, "kept")
}

func TestAStoppedTurnStaysStoppedAfterACrash(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{hang}")
	awaitPrompts(r, 1)
	r.Ask(phone, "/stop")
	r.Kill()
	r.Start()
	r.Ask(phone, "hello")
	if turns := r.Turns(); len(r.Prompts()) != 2 || turns[1].Status != "stopped" {
		t.Errorf("%d prompts, and turns %+v", len(r.Prompts()), turns)
	}
}

func TestACommandThatHasWrittenIsNotRunAgain(t *testing.T) {
	r, phone := serve(t, twoVaults+`[projects.sh]
dir = "~/notes"
agent = ["sh", "scripted"]
[agents.sh]
type = "command"
command = ["agent"]
`)
	r.Program("agent", "echo once >> log.md; exit 1")
	rig.Contains(t, r.Ask(phone, "#sh hello").Text, "log.md", "/retry")
	if r.Read("notes/log.md") != "once\n" || len(r.Prompts()) != 0 {
		t.Error("the turn was run again")
	}
}

func TestANewLoginResumesWithoutARestart(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{wait=go} {say=kept}")
	awaitPrompts(r, 1)
	phone.Unlink()
	r.Eventually("it needs a login", func() bool { return r.Status().Channels[0].State == "needs-login" })
	r.Write("notes/go", "")
	r.Eventually("the answer waits", func() bool { return r.Status().Waiting == 1 })
	r.Login(rig.Owner)
	phone.Say("{say=back}")
	r.Await(phone, "back")
	if got := strings.Join(phone.Texts(), " "); got != "kept back" {
		t.Errorf("the phone shows %q", got)
	}
}

func TestARefusalPassedOffAsAnAnswerIsAnError(t *testing.T) {
	r, phone := serve(t, twoVaults+"[projects.sh]\ndir = \"~/notes\"\nagent = \"sh\"\n[agents.sh]\ntype = \"acp\"\ncommand = [\"agent\"]\n")
	r.Program("agent", `while read -r line; do
	id=${line#*\"id\":}
	case $line in
	*'"initialize"'*) result='{"protocolVersion":1}' ;;
	*'"session/new"'*) result='{"sessionId":"s"}' ;;
	*'"session/prompt"'*) result='{"stopReason":"end_turn"}'
		printf '%s\n' '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"API Error: 402 {\"error\":\"Insufficient Balance\"}"}}}}' ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "${id%%,*}" "$result"
done`)
	answer := r.Ask(phone, "#sh hello").Text
	rig.Contains(t, answer, "insufficient balance")
	rig.Lacks(t, answer, "API Error")
}
