package turn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
)

// HandOverTool lets an agent pass a message to one of Request.Elsewhere. A
// caller lists it in Request.Offered, and Run does the rest.
var HandOverTool = agent.Tool{
	Name:        "hand_over",
	Description: "Pass the user's message to another project, when this turn's header lists one that it clearly belongs in. Call it before writing anything, then end your turn.",
	Schema:      json.RawMessage(`{"type":"object","required":["project"],"properties":{"project":{"type":"string"}}}`),
}

func handOverNote(others []*config.Project) string {
	list := make([]string, len(others))
	for i, p := range others {
		if list[i] = p.Name; p.Description != "" {
			list[i] += fmt.Sprintf(" (%s)", p.Description)
		}
	}
	return "Nothing in this message chose this project. If it clearly belongs in another, call hand_over before you write anything. Other projects: " + strings.Join(list, "; ")
}

// bindHandOver makes the tool work in this turn, if it is offered.
func (t *turn) bindHandOver() {
	if slices.ContainsFunc(t.req.Offered, func(tool agent.Tool) bool { return tool.Name == HandOverTool.Name }) {
		tool := HandOverTool
		tool.Call = agent.Handle(t.handOver)
		t.req.Tools = append(slices.Clip(t.req.Tools), tool)
	}
}

func (t *turn) handOver(ctx context.Context, args struct{ Project string }) (string, error) {
	i := slices.IndexFunc(t.req.HandOverTargets, func(p *config.Project) bool {
		return strings.EqualFold(p.Name, args.Project) || slices.Contains(p.Aliases, args.Project)
	})
	switch {
	case len(t.req.HandOverTargets) == 0:
		return "", errors.New("this message cannot be handed over: answer it here")
	case i < 0:
		return "", fmt.Errorf("%q is not one of the other projects in the header", args.Project)
	case t.changed(ctx):
		return "", errors.New("files here have already changed, so finish here; the user can send /move")
	case !t.handedTo.CompareAndSwap(nil, t.req.HandOverTargets[i]):
		return "", errors.New("it has been handed over already: end your turn")
	}
	return "Handed over to " + t.req.HandOverTargets[i].Name + ". Do nothing more, and end your turn.", nil
}

func (t *turn) handedOver() bool { return t.handedTo.Load() != nil }
