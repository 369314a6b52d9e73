package jobs

import (
	"fmt"
	"strings"
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// withModel is newMachine with the built-in agent "m", whose model it returns.
func withModel(t *testing.T, config string) (machine, *modeltest.Server) {
	model := modeltest.New(t, modeltest.Say("ok"))
	return newMachine(t, config+fmt.Sprintf("\n[agents.m]\ntype = 'model'\nbase_url = '%s/v1'\nmodel = 'm'\n", model.URL)), model
}

func TestTheFiguresGate(t *testing.T) {
	m, model := withModel(t, `
[jobs.j]
steps = [
  { name = "prices", run = ["do", 'say={"close": 3100.5}'] },
  { name = "other", run = ["do", "say=777"] },
  { name = "report", prompt = "Compare {{prices}} with the 20 day line. {{other}}", agent = "m", figures = ["prices"] },
  { name = "last", run = ["do", "read=ready"] },
]`)
	m.Write("notes/STATE.md", "close 3000\n")
	model.SetScript(modeltest.Say("3100.5, and 777"))
	m.fails("report", "prices does not support these: 777", "j")
	model.SetScript(modeltest.Say("3100.5, up 3.35% on 3000"))
	m.fails("report", "3.35%", "j")

	model.SetScript(func(req modeltest.Request) modeltest.Reply {
		if len(req.Results) > 0 {
			return modeltest.Reply{Text: "3100.5, up 3.35% on 3000, and above the 20 day line"}
		}
		return modeltest.Reply{Calls: []modeltest.Call{
			{Name: "calculate", Args: `{"expression": "(3100.5 - 3000) / 3000"}`},
			{Name: "write_file", Args: map[string]string{"path": "STATE.md", "content": "close 3100.5\nbefore 3000\n"}},
		}}
	})
	m.fails("last", "ready", "j")
	m.Write("notes/ready", "")
	rig.Contains(t, m.run(store.RunPassed, "j", "--from", "last").Report, "up 3.35%", "passed figures")
	m.has("notes/STATE.md", "close 3100.5\nbefore 3000\n")
	rig.Lacks(t, strings.Join(model.Last().Tools, " "), "send_file", "remind", "hand_over")
}

func TestAReportWithoutTheGateNamesItsUnsupportedFigures(t *testing.T) {
	m, model := withModel(t, `
[jobs.j]
steps = [
  { name = "prices", run = ["do", "say=3100.5"] },
  { name = "news", run = ["do", "say=[]"] },
  { name = "report", prompt = "{{prices}} {{news}} since {{yesterday}}", agent = "m" },
]`)
	model.SetScript(modeltest.Say("3100.5, after 3289.45"))
	r := m.run(store.RunPassed, "j")
	rig.Contains(t, r.Report, "does not support these figures: 3289.45", "it returned nothing")
	rig.Contains(t, model.Last().LastUser, "[] (The step news returned nothing", "since "+r.Trigger.At.AddDate(0, 0, -1).Format("2006-01-02"))
	stdout, _, _ := m.Try("doctor")
	rig.Contains(t, stdout, `figures = ["prices", "news"]`)
}

func TestAPromptThatFetchesItsOwnDataFollowsTheProject(t *testing.T) {
	const job = `
[jobs.j]
steps = [{ name = "report", prompt = "Report the close.", agent = "m" }]`
	for mode, want := range map[string]store.RunStatus{"mark": store.RunPassed, "refuse": store.RunFailed} {
		t.Run(mode, func(t *testing.T) {
			m, model := withModel(t, fmt.Sprintf("check_figures = %q", mode)+job)
			model.SetScript(modeltest.Say("3289.45"))
			r := m.run(want, "j")
			rig.Contains(t, r.Report+r.Error, "not in the data")
		})
	}
}

func TestAStepOrGroupNamedYesterdayWins(t *testing.T) {
	m := newMachine(t, `
[jobs.step]
steps = [{ name = "yesterday", run = ["do", "say=from the step"] }, { name = "s", run = ["do", "say={{yesterday}}"] }]
[jobs.group]
on_message = 'since (?P<yesterday>\w+)'
steps = [{ name = "s", run = ["do", "say=got {{yesterday}}"] }]
`)
	rig.Contains(t, m.run(store.RunPassed, "step").Steps[1].Output, "from the step")
	rig.Contains(t, m.Run("chat", "since Monday"), "got Monday")
}
