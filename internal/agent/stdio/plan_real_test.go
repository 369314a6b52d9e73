//go:build real

package stdio_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/testkit/modeltest"
)

// threadInPlanMode leaves a Codex thread as its terminal does after /plan and one turn.
func (r *rig) threadInPlanMode() string {
	cmd := exec.CommandContext(r.ctx, r.launch.Command[0], "app-server")
	cmd.Env, cmd.Dir = r.launch.Env, r.dir
	in, err := cmd.StdinPipe()
	r.must(err)
	out, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	lines := json.NewDecoder(out)
	send := func(method, params, awaited string) string {
		_, err := fmt.Fprintf(in, `{"id":%q,"method":%q,"params":%s}`+"\n", method, method, params)
		r.must(err)
		for {
			var m struct {
				ID, Method string
				Result     struct{ Thread struct{ ID string } }
			}
			r.must(lines.Decode(&m))
			if m.ID == awaited || m.Method == awaited {
				return m.Result.Thread.ID
			}
		}
	}
	send("initialize", `{"clientInfo":{"name":"desk","version":"1"},"capabilities":{"experimentalApi":true}}`, "initialize")
	id := send("thread/start", `{}`, "thread/start")
	const plan = `{"threadId":%q,"input":[{"type":"text","text":"DESK-WORDS"}],"collaborationMode":{"mode":"plan","settings":{"model":"mock-model"}}}`
	send("turn/start", fmt.Sprintf(plan, id), "turn/completed")
	r.must(in.Close())
	r.must(cmd.Wait())
	return id
}

func TestRealCodexPlan(t *testing.T) {
	r := newRig(t, "codex")
	s := r.open(agent.Setup{Resume: r.threadInPlanMode()})
	r.model.SetScript(modeltest.Say("<proposed_plan>\nTHE-PLAN\n</proposed_plan>"))
	var plans []string
	p := prompt(agent.Edits, "plan it")
	p.Consult = func(_ context.Context, q agent.Question) (agent.Answer, error) {
		plans = append(plans, q.Text)
		if len(plans) == 1 {
			return agent.Answer{Words: "MY-FEEDBACK"}, nil
		}
		r.willCall(r.writeCall("planned.md"))
		return agent.Answer{Agreed: true}, nil
	}
	seen, _ := r.ask(s, p, true)
	if !slices.Equal(plans, []string{"THE-PLAN\n", "THE-PLAN\n"}) || !r.has("planned.md") {
		t.Errorf("the plans are %q and the answer is %q; the file was written: %v", plans, seen.Answer(), r.has("planned.md"))
	}
	r.wantCount(1, "MY-FEEDBACK")
}
