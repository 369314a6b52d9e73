//go:build real

package figures

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/realtest"
	"wegate/internal/testkit/rig"
)

// Each real agent runs the query itself, and is held to its result.
func TestRealAgentsAreHeldToTheData(t *testing.T) {
	for _, name := range []string{"hermes", "qwen", "opencode", "gemini", "claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Env = append(s.Env, realtest.Agent(t, name, s.Dir, s.model.URL)...)
			must(t, os.Symlink(s.Path("bin/revenue"), s.Path("crm/revenue")))
			s.serve(fmt.Sprintf("agent = %q\ncheck_figures = 'refuse'", name))
			orders := modeltest.Shell("./revenue " + s.today) // a login shell has a PATH of its own
			ask := func(question, answer string, calls ...modeltest.Call) string {
				t.Helper()
				var requests atomic.Int64
				s.model.SetScript(func(modeltest.Request) modeltest.Reply {
					if i := int(requests.Add(1)) - 1; i < len(calls) {
						return modeltest.Reply{Calls: calls[i : i+1]}
					}
					return modeltest.Reply{Text: answer}
				})
				ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Patience)
				defer cancel()
				seen := len(s.phone.Bubbles())
				s.phone.Say(question)
				bubbles, err := s.phone.AwaitCount(ctx, seen+1)
				must(t, err)
				return bubbles[seen].Text
			}

			rig.Contains(t, ask("今天的业绩", invented, orders), "没有发给你", "revenue "+s.today+"`，1 行")
			rig.Contains(t, s.model.Last().LastUser, "6 笔 / 31,800")

			const withTax = honest + "，含税 ¥5,424"
			calls := append([]modeltest.Call{orders}, calculate(name, "4800 * (1 + 13%)")...)
			if got := ask("按 13% 的税率再算一下", withTax, calls...); !strings.HasPrefix(got, withTax+"\n\n来源：") {
				t.Errorf("got %q after:\n%s", got, s.Run("turns", "show", "2"))
			}
			s.Stop()
		})
	}
}

// calculate is how each agent's model calls wegate's tool.
func calculate(agent, expression string) []modeltest.Call {
	args := map[string]string{"expression": expression}
	switch agent {
	case "codex":
		return []modeltest.Call{{Namespace: "mcp__wegate", Name: "calculate", Args: args}}
	case "qwen":
		return []modeltest.Call{
			{Name: "tool_search", Args: map[string]string{"query": "select:mcp__wegate__calculate"}},
			{Name: "tool_call", Args: map[string]any{"name": "mcp__wegate__calculate", "arguments": args}},
		}
	case "gemini":
		return []modeltest.Call{{Name: "mcp_wegate_calculate", Args: args}}
	case "opencode":
		return []modeltest.Call{{Name: "wegate_calculate", Args: args}}
	}
	return []modeltest.Call{{Name: "mcp__wegate__calculate", Args: args}}
}
