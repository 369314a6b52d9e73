package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wegate/internal/config"
)

var handOver = Tool{
	Name:        "hand_over",
	Description: "Pass the user's message to another project, when this turn's header lists one that it clearly belongs in. Call it before writing anything, then end your turn.",
	Schema:      `{"type":"object","required":["project"],"properties":{"project":{"type":"string"}}}`,
	Audience:    Everyone,
	Call:        withArgs(callHandOver),
}

func callHandOver(ctx context.Context, t *Turn, args struct{ Project string }) (string, error) {
	i := slices.IndexFunc(t.HandOverTargets, func(p *config.Project) bool {
		return strings.EqualFold(p.Name, args.Project) || slices.Contains(p.Aliases, args.Project)
	})
	switch {
	case len(t.HandOverTargets) == 0:
		return "", errors.New("this message cannot be handed over: answer it here")
	case i < 0:
		return "", fmt.Errorf("%q is not one of the other projects in the header", args.Project)
	case t.Changed(ctx):
		return "", errors.New("files here have already changed, so finish here; the user can send /move")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.handedTo != nil {
		return "", errors.New("it has been handed over already: end your turn")
	}
	t.handedTo = t.HandOverTargets[i]
	return "Handed over to " + t.handedTo.Name + ". Do nothing more, and end your turn.", nil
}

// HandedTo returns the project to which the agent has handed the message, or nil.
func (t *Turn) HandedTo() *config.Project {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.handedTo
}

// HandOverNote returns the header's line on where the message may go, or "".
func (t *Turn) HandOverNote() string {
	if t == nil || len(t.HandOverTargets) == 0 || !t.offers(handOver.Name) {
		return ""
	}
	var list []string
	for _, p := range t.HandOverTargets {
		entry := p.Name
		if p.Description != "" {
			entry += " (" + p.Description + ")"
		}
		list = append(list, entry)
	}
	return "Nothing in this message chose this project. If it clearly belongs in another, call hand_over before you write anything. " +
		"Other projects: " + strings.Join(list, "; ")
}
