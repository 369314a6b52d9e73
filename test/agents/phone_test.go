//go:build real

package agents

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// script has the model give the replies in order, and then the answer that it returns.
func (d *desk) script(steps ...func(modeltest.Request) modeltest.Reply) string {
	answer := d.play()
	var asked atomic.Int64
	d.model.SetScript(func(r modeltest.Request) modeltest.Reply {
		if i := int(asked.Add(1)) - 1; i < len(steps) {
			return steps[i](r)
		}
		return modeltest.Reply{Text: answer}
	})
	return answer
}

func calling(call modeltest.Call) func(modeltest.Request) modeltest.Reply {
	return func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Calls: []modeltest.Call{call}} }
}

var questionTools = map[string]string{"claude": "AskUserQuestion", "codex": "request_user_input", "qwen": "ask_user_question"}

func (d *desk) offersQuestions() bool {
	return slices.ContainsFunc(d.model.Last().Tools, func(tool string) bool {
		return strings.Contains(strings.ToLower(tool), "question") || strings.HasSuffix(tool, "request_user_input")
	})
}

func (d *desk) question() modeltest.Call {
	options := []map[string]string{{"label": "FIRST-OPTION", "description": "a"}, {"label": "SECOND-OPTION", "description": "b"}}
	question := map[string]any{"question": "哪一个？", "header": "Choice", "options": options}
	if d.agent == "codex" {
		question["id"] = "q"
	} else {
		question["multiSelect"] = false
	}
	return modeltest.Call{Name: questionTools[d.agent], Args: map[string]any{"questions": []any{question}}}
}

func (d *desk) questionsWaitForTheOwner(t *testing.T) {
	d.ask(t, d.guest(), "may I ask?")
	if d.offersQuestions() {
		t.Errorf("a guest's turn has the tools %q", d.model.Last().Tools)
	}
	_, has := questionTools[d.agent]
	d.ask(t, d.owner, "and may I?")
	if d.offersQuestions() != has {
		t.Fatalf("the owner's turn has the tools %q", d.model.Last().Tools)
	}
	if !has {
		return
	}
	answer := d.play(d.question())
	rig.Contains(t, d.next(t, d.owner, "ask me"), "哪一个？", "2. SECOND-OPTION")
	rig.Contains(t, d.next(t, d.owner, "2"), answer)
	results := strings.Join(d.model.Last().Results, "\n")
	rig.Contains(t, results, "SECOND-OPTION")
	rig.Lacks(t, results, "FIRST-OPTION")
}

// planning returns the steps by which a model enters plan mode, and those by which it presents a plan.
func (d *desk) planning(plan string) (enter, present []func(modeltest.Request) modeltest.Reply) {
	call := func(name string, args map[string]any) func(modeltest.Request) modeltest.Reply {
		return calling(modeltest.Call{Name: name, Args: args})
	}
	switch d.agent {
	case "claude":
		write := func(r modeltest.Request) modeltest.Reply {
			path := regexp.MustCompile(`/[^ "]*/plans/[\w-]+\.md`).FindString(string(r.Body))
			return call("Write", map[string]any{"file_path": path, "content": plan})(r)
		}
		return append(enter, call("EnterPlanMode", map[string]any{})), append(present, write, call("ExitPlanMode", map[string]any{}))
	case "qwen":
		return append(enter, call("enter_plan_mode", map[string]any{"userRequested": true})), append(present, call("exit_plan_mode", map[string]any{"plan": plan}))
	case "gemini":
		write := call("write_file", map[string]any{"file_path": "plan.md", "content": plan})
		return append(enter, call("enter_plan_mode", map[string]any{"reason": "asked"})), append(present, write, call("exit_plan_mode", map[string]any{"plan_filename": "plan.md"}))
	}
	return nil, nil
}

func (d *desk) plansWaitForTheOwner(t *testing.T) {
	enter, first := d.planning("FIRST-PLAN")
	if enter == nil {
		d.ask(t, d.owner, "can you plan?")
		rig.Lacks(t, strings.Join(d.model.Last().Tools, " "), "plan_mode", "PlanMode", "plan_exit")
		return
	}
	d.script(slices.Concat(enter, first)...)
	rig.Contains(t, d.next(t, d.owner, "先给我计划，我同意了再动手"), "has a plan", "FIRST-PLAN")

	_, second := d.planning("SECOND-PLAN")
	answer := d.script(append(second, calling(d.writeFile("planned.md")))...)
	rig.Contains(t, d.next(t, d.owner, "MY-FEEDBACK"), "SECOND-PLAN")
	d.wantCount(t, 1, "MY-FEEDBACK")
	d.wantFile(t, "planned.md", false)

	got := d.next(t, d.owner, "好的好的")
	rig.Contains(t, got, answer, "planned.md")
	rig.Lacks(t, got, "MODE_UPDATE")
	d.wantFile(t, "planned.md", true)
	rig.Contains(t, d.next(t, d.owner, "/diff"), "+written")
}

func (d *desk) wordsReachTheRunningTurn(t *testing.T) {
	answer := d.play(modeltest.Shell("date > now.md"))
	rig.Contains(t, d.next(t, d.owner, "what time is it?"), "/yes")
	rig.Contains(t, d.next(t, d.owner, "ADDED-WORDS"), "still open")
	d.owner.Say("嗯")
	d.Await(d.owner, answer)
	d.Eventually("the added words are answered", func() bool { return strings.Contains(d.lastTurn().Text, "ADDED-WORDS") })
	turn := d.awaitEnd(t, store.TurnAnswered)
	d.wantCount(t, 1, "ADDED-WORDS")
	if joined, can := strings.Contains(turn.Text, "what time"), d.agent != "gemini" && d.agent != "hermes"; joined != can {
		t.Errorf("the last turn answered %q", turn.Text)
	}
}

// otherModels has, for each program, a name to type and a part of the model that is then asked.
var otherModels = map[string][2]string{
	"claude": {"haiku", "haiku"}, "codex": {"2", "gpt-"}, "qwen": {"other-model", "other-model"},
	"gemini": {"gemini-2.5-pro", "gemini-2.5-pro"}, "opencode": {"other", "other"}, "hermes": {"mock-model", "mock-model"},
}

func (d *desk) theModelIsSwitched(t *testing.T) {
	other := otherModels[d.agent]
	if other[0] == "2" {
		rig.Contains(t, d.next(t, d.owner, "/model no-such"), "nothing changed", "1. ", "(current)")
	}
	rig.Contains(t, d.next(t, d.owner, "/model "+other[0]), "now uses")
	d.ask(t, d.owner, "who are you?")
	rig.Contains(t, d.model.Last().Model, other[1])
	d.wantOwnHistory(t)
	usage := d.next(t, d.owner, "/usage")
	rig.Contains(t, usage, "tokens in", "Cost")
	rig.Lacks(t, usage, "Context: the agent has not said")
}

// ownCommands has a command that each program answers without its model.
var ownCommands = map[string]string{"claude": "/clear", "qwen": "/about", "gemini": "/about", "hermes": "/version"}

func (d *desk) compactsAndRunsItsOwnCommands(t *testing.T) {
	d.model.SetScript(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Text: "A long one.", InputTokens: 50_000}
	})
	d.next(t, d.owner, "fill the context")
	d.model.SetScript(modeltest.Say("<summary><state_snapshot>THE-SUMMARY</state_snapshot></summary>"))
	got := d.next(t, d.owner, "/compact")
	if d.agent == "gemini" {
		rig.Contains(t, got, "cannot compact")
	} else {
		rig.Lacks(t, got, "THE-SUMMARY")
		d.awaitEnd(t, store.TurnAnswered)
		d.ask(t, d.owner, "go on")
		if !strings.Contains(d.model.Last().Text, "THE-SUMMARY") {
			t.Errorf("after %q the model was not given the summary", got)
		}
	}

	command, has := ownCommands[d.agent]
	if !has { // with these two, an unknown command reaches the model
		d.ask(t, d.owner, "/unknown two words")
		if words := d.model.Last().LastUser; !strings.HasSuffix(words, "/unknown two words") || strings.Contains(words, "this turn]") {
			t.Errorf("the model got %q", words)
		}
		return
	}
	before := len(d.model.Requests())
	d.next(t, d.owner, command)
	d.awaitEnd(t, store.TurnAnswered)
	if len(d.model.Requests()) != before {
		t.Errorf("%s reached the model as %q", command, d.model.Last().LastUser)
	}
}

func (d *desk) aTerminalSessionIsResumed(t *testing.T) {
	twin := strings.Replace(vault, "我", "你", 1) // its name gives the same slug
	d.Write(twin, "")
	d.play()
	d.shell(t, `cd "`+twin+`" && exec `+d.agent+" "+strings.Replace(oneShot[d.agent], "hello", "TWIN-WORDS", 1))

	list := d.next(t, d.owner, "/resume")
	rig.Lacks(t, list, "TWIN-WORDS", "[wegate")
	if d.agent == "hermes" {
		rig.Contains(t, list, "1. ", "cannot continue a session that began in a terminal")
		return
	}
	// The terminal's session is the oldest. opencode's titles come from the model.
	numbered := regexp.MustCompile(`(?m)^(\d+)\. .*$`).FindAllStringSubmatch(list, -1)
	oldest := numbered[len(numbered)-1]
	if d.agent != "opencode" {
		rig.Contains(t, oldest[0], "hello")
		rig.Contains(t, list, "FIRST-WORDS")
	}
	rig.Contains(t, d.next(t, d.owner, oldest[1]), "continues that session")
	d.play(modeltest.Shell("date > now.md"))
	rig.Contains(t, d.next(t, d.owner, "where were we?"), "date", "/yes")
	d.owner.Say("/no")
	d.awaitEnd(t, store.TurnAnswered)
	d.wantCount(t, 1, "ANSWER-1.")
	d.wantCount(t, 0, "FIRST-WORDS", "TWIN-WORDS")
}

const onePixel = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08\x06\x00\x00\x00\x1f\x15\xc4\x89" +
	"\x00\x00\x00\rIDATx\xdacd\xf8\xcfP\x0f\x00\x03\x86\x01\x80Z4}k\x00\x00\x00\x00IEND\xaeB`\x82"

func (d *desk) aRefusedPhotoEndsNothing(t *testing.T) {
	d.ask(t, d.owner, "BEFORE-THE-PHOTO")
	answer := d.play()
	d.model.SetScript(func(r modeltest.Request) modeltest.Reply {
		if len(r.Images) > 0 {
			return modeltest.Reply{Status: http.StatusBadRequest, Body: `{"error":{"message":"unknown variant image_url, expected text"}}`}
		}
		return modeltest.Reply{Text: answer}
	})
	d.owner.Send(ilinktest.Image([]byte(onePixel)))
	got := d.next(t, d.owner, "what is this?")
	rig.Contains(t, got, answer)
	if d.agent != "qwen" && d.agent != "hermes" { // these keep it from the model by themselves, and tell the model so
		rig.Contains(t, got, "does not take pictures")
	}
	rig.Contains(t, d.next(t, d.owner, "never mind"), answer)
	rig.Contains(t, d.model.Last().Text, "BEFORE-THE-PHOTO")
}

func (d *desk) aCutAnswerIsMarked(t *testing.T) {
	d.model.SetScript(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "CUT-ANSWER", Truncated: true} })
	got := d.next(t, d.owner, "write a novel")
	rig.Contains(t, got, "CUT-ANSWER")
	if marked, reveals := strings.Contains(got, "cut off"), d.agent != "qwen" && d.agent != "gemini"; marked != reveals {
		t.Errorf("the answer is %q", got)
	}
}

func (d *desk) backgroundWorkIsReported(t *testing.T) {
	if d.agent != "qwen" { // the others have none, or it is switched off
		return
	}
	answer := d.script(calling(modeltest.Call{Name: "run_shell_command", Args: map[string]any{"command": "sh wait.sh", "is_background": true}}))
	d.Write(vault+"wait.sh", "until [ -e finish ]; do sleep 0.1; done")
	rig.Contains(t, d.next(t, d.owner, "run it in the background"), "/yes")
	rig.Contains(t, d.next(t, d.owner, "👌"), answer)
	d.model.SetScript(modeltest.Say("LATE-REPORT"))
	d.Write(vault+"finish", "")
	rig.Contains(t, d.Await(d.owner, "LATE-REPORT").Text, "background")
}

func (d *desk) silenceAgreesToNothing(t *testing.T) {
	_, asks := questionTools[d.agent]
	enter, present := d.planning("UNANSWERED-PLAN")
	if !asks && enter == nil {
		return
	}
	d.Stop()
	d.Write(".wegate/config.toml", `approval_timeout = "1s"`+"\n"+d.Read(".wegate/config.toml"))
	d.Start()
	if asks {
		d.play(d.question(), d.writeFile("unasked.md"))
		rig.Contains(t, d.next(t, d.owner, "ask me again"), "哪一个？")
		d.awaitEnd(t, store.TurnAnswered)
		d.wantFile(t, "unasked.md", false)
		d.ask(t, d.owner, "LATE-ANSWER")
	}
	if enter != nil {
		d.script(append(slices.Concat(enter, present), calling(d.writeFile("unagreed.md")))...)
		rig.Contains(t, d.next(t, d.owner, "plan again"), "UNANSWERED-PLAN")
		d.awaitEnd(t, store.TurnAnswered)
		d.wantFile(t, "unagreed.md", false)
		d.ask(t, d.owner, "好", d.writeFile("agreed.md"))
		d.wantFile(t, "agreed.md", true)
	}
}
