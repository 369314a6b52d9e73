package acp

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// judge keeps what it is asked about, and denies it.
type judge struct{ asked []agent.ToolCall }

func (*judge) Text(string)         {}
func (*judge) Tool(agent.ToolCall) {}
func (j *judge) Permit(_ context.Context, c agent.ToolCall) bool {
	j.asked = append(j.asked, c)
	return false
}

func TestCallsInProse(t *testing.T) {
	dir, j := t.TempDir(), new(judge)
	turn := newTurn(t.Context(), &conn{launch: agent.Launch{Dir: dir}, options: Options{CallsInProse: true}}, agent.Prompt{}, j)
	defer turn.end()
	for _, start := range []string{
		`{"toolCallId":"ls","title":"terminal: ls...","kind":"execute","content":[{"content":{"text":"$ ls -l"}}]}`,
		`{"toolCallId":"rm","title":"terminal: rm x","kind":"execute","content":[{"content":{"text":"$ rm x"}}]}`,
		`{"toolCallId":"write","title":"write: a.md","kind":"edit","locations":[{"path":"a.md"}]}`,
		`{"toolCallId":"skill","title":"skill view (x)","kind":"read"}`,
	} {
		u := update{SessionUpdate: "tool_call"}
		stdio.Decode([]byte(start), &u)
		turn.update(&u, 0)
	}
	if got := turn.calls["skill"].reported; got.Kind != agent.Meta || got.Name != "skill_view" {
		t.Errorf("loading a skill is %+v", got)
	}
	for _, call := range []string{
		`{"toolCallId":"p1","title":"why: ls -l","kind":"execute","rawInput":{"command":"ls -l"}}`,
		`{"toolCallId":"p2","kind":"execute","rawInput":{"command":"curl x"}}`,
		`{"toolCallId":"p3","kind":"edit","content":[{"path":"a.md"}]}`,
		`{"toolCallId":"p4","kind":"edit","content":[{"path":"b.md, ../c.md"}]}`,
	} {
		var r permissionRequest
		stdio.Decode([]byte(call), &r.ToolCall)
		turn.permit(t.Context(), r)
	}
	var got []string
	for _, c := range j.asked {
		got = append(got, c.ID+":"+c.Command)
	}
	if want := []string{"ls:ls -l", "p2:curl x", "write:", "p4:"}; !slices.Equal(got, want) {
		t.Fatalf("asked about %q, want %q", got, want)
	}
	if paths := j.asked[3].Paths; !slices.Contains(paths, filepath.Join(dir, "..", "c.md")) {
		t.Errorf("the second file of a patch is hidden in %q", paths)
	}
}

func TestRunningUsage(t *testing.T) {
	s := session{conn: &conn{options: Options{RunningUsage: true}}}
	for _, step := range [][2]tokens{{{10, 5}, {10, 5}}, {{30, 7}, {20, 2}}, {{4, 1}, {4, 1}}} {
		if in, out := s.spent(step[0]); (tokens{in, out}) != step[1] {
			t.Errorf("at %v the turn took %d and %d, want %v", step[0], in, out, step[1])
		}
	}
}
