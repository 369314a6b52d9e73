package tools

import (
	"context"
	"errors"

	"wegate/context/memory"
	"wegate/internal/agent"
	"wegate/internal/changes"
)

var remember = Tool{
	Name:        "remember",
	Description: "Keep one short, lasting fact for later sessions, in this project's MEMORY.md.",
	Schema: `{"type":"object","required":["text"],"properties":{"text":{"type":"string"},
		"global":{"type":"boolean","description":"Keep it for every project instead."}}}`,
	Audience: OwnersDirectChat,
	Writes:   true,
	Call:     withArgs(callRemember),
}

type rememberArgs struct {
	Text   string
	Global bool
}

func callRemember(ctx context.Context, t *Turn, args rememberArgs) (string, error) {
	file := memory.Global(t.Config.Home)
	if !args.Global {
		if t.Level == agent.ReadOnly {
			return "", errors.New("this project is read-only")
		}
		file = memory.Project(t.Project.Dir, t.Config.Home)
	}
	defer changes.Writing(ctx, file.Path()).Done()
	if _, err := file.Remember(args.Text); err != nil {
		return "", err
	}
	return "Kept in " + file.Path(), nil
}
