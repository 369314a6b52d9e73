package chat

import (
	"slices"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

func TestAPlanWaitsForTheOwner(t *testing.T) {
	r, phone := serve(t, twoVaults)
	steps := strings.Repeat("Then one more step. ", 300) + "LAST-STEP"
	phone.Say("{say=There are two ways. I chose one.}{plan=FIRST-STEP " + steps + "}{write=early.md}")
	rig.Contains(t, r.Await(phone, "FIRST-STEP").Text, "has a plan", "two ways")
	r.Await(phone, "say what to change")
	r.Await(phone, "LAST-STEP")

	rig.Contains(t, r.Ask(phone, "#japanese {say=elsewhere}").Text, "elsewhere")
	rig.Contains(t, r.Ask(phone, "再简单点 {plan=SHORTER}{write=done.md}{say=Carried out.}").Text, "SHORTER")
	rig.Contains(t, lastPrompt(t, r).Text, "has not agreed", "再简单点")
	if r.Read("notes/early.md")+r.Read("notes/done.md") != "" {
		t.Fatal("a file was written before the plan was agreed")
	}
	got := r.Ask(phone, "可以，继续").Text
	rig.Contains(t, got, "Carried out.", "done.md")
	rig.Lacks(t, got, "two ways", "early.md")
}

func TestAQuestionTakesANumberOrWords(t *testing.T) {
	r, phone := serve(t, twoVaults)
	const question = "{question=哪一个？|甲|乙}"
	rig.Contains(t, r.Ask(phone, question).Text, "哪一个？", "1. 甲", "2. 乙")
	rig.Contains(t, r.Ask(phone, "2").Text, "chose 乙;")
	if got := r.Ask(phone, "2").Text; got != "ok" {
		t.Errorf("a second number got %q", got)
	}
	r.Ask(phone, question)
	rig.Contains(t, r.Ask(phone, "都不要，用丙").Text, "chose 都不要，用丙;")

	// Nobody can answer in the terminal, so the question is the answer.
	rig.Contains(t, r.Run("chat", question), "哪一个？", "2. 乙")
}

func TestAnUnansweredPlanAgreesToNothing(t *testing.T) {
	r, phone := serve(t, `approval_timeout = "1s"`+twoVaults)
	phone.Say("{plan=THE-PLAN}{write=done.md}")
	r.Await(phone, "was not carried out")
	rig.Contains(t, r.Ask(phone, "好 {turns}").Text, "turns=1;")
	if r.Read("notes/done.md") != "" {
		t.Error("the plan was carried out")
	}
}

func TestARestartWithAPlanOpenAgreesToNothing(t *testing.T) {
	for name, end := range map[string]func(*rig.Rig){"kill": (*rig.Rig).Kill, "stop": (*rig.Rig).Stop} {
		t.Run(name, func(t *testing.T) {
			r, phone := serve(t, twoVaults)
			// On its second run, the agent's first write is what it would do without asking again.
			rig.Contains(t, r.Ask(phone, "{write=draft.md}{plan=THE-PLAN}{write=done.md}").Text, "THE-PLAN")
			end(r)
			r.Start()
			rig.Contains(t, r.Await(phone, "wants to change").Text, "draft.md")
			rig.Contains(t, lastPrompt(t, r).Text, "had not agreed")
			if r.Read("notes/done.md") != "" {
				t.Error("the plan was carried out")
			}
		})
	}
}

func TestModelsAndUsage(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, "/model huge").Text, `no model "huge"`, "1. Small (current)", "2. Large")
	rig.Contains(t, r.Ask(phone, "{model}").Text, "model=small;")
	rig.Contains(t, r.Ask(phone, "/模型 large").Text, "now uses large")
	r.Stop()
	r.Start()
	rig.Contains(t, r.Ask(phone, "{model}").Text, "model=large;")
	rig.Contains(t, r.Ask(phone, "/usage").Text, "scripted · large", "120 of 1000 tokens (12%)", "2, with 200 tokens in and 40 out", "has not said")
	rig.Contains(t, r.Ask(phone, "/compact").Text, "cannot compact")
	rig.Contains(t, r.Ask(phone, "#japanese {model}").Text, "model=small;")
}

func TestTheAgentsOwnCommandGetsOnlyWhatWasTyped(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, "/effort high {say=}").Text, "/effort is done")
	if got := lastPrompt(t, r).Text; got != "/effort high {say=}" {
		t.Errorf("the agent got %q", got)
	}
	r.Ask(phone, "hello")
	rig.Contains(t, lastPrompt(t, r).Text, "NOTES-RULES")
	r.Ask(phone, "#japanese /grammar 駅")
	rig.Contains(t, lastPrompt(t, r).Text, "/grammar 駅", "JAPANESE-RULES")
}

func TestWhatThePhoneShows(t *testing.T) {
	r, phone := serve(t, twoVaults)
	got := r.Ask(phone, "{say=让我先看看。}{write=q3_sales_report.md}{say=<think>SECRET</think>用量<50mg%%私下%%}{cut}").Text
	rig.Contains(t, got, "用量＜50mg", "`q3_sales_report.md`", "cut off at the model's limit")
	rig.Lacks(t, got, "SECRET", "让我先看看", "私下")
	rig.Contains(t, r.Turns()[0].Answer, "让我先看看")

	r.Write("notes/chart.txt", "CHART")
	r.Write("secret.txt", "SECRET")
	got = r.Ask(phone, "{say=Here.\nMEDIA:~/notes/chart.txt\nMEDIA:"+r.Path("secret.txt")+"}").Text
	rig.Contains(t, got, "Here.", "secret.txt was not sent")
	rig.Lacks(t, got, "MEDIA:")
	r.Eventually("the file arrives", func() bool {
		return slices.ContainsFunc(phone.Bubbles(), func(b ilinktest.Bubble) bool { return string(b.Data) == "CHART" })
	})

	phone.Say("{later=The build has finished.}")
	rig.Contains(t, r.Await(phone, "The build has finished.").Text, "background")
}
