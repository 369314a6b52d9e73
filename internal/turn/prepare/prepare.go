// Package prepare holds the steps that run before the agent. Each adds text or
// files to a turn.
package prepare

import (
	"context"
	"fmt"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/config"
)

// All lists the preparers in the order in which they run.
var All = []Preparer{
	forwarded,
	documents,
}

// Preparer is one step before the agent.
type Preparer struct {
	Name string
	// Run returns the zero Preparation if it has nothing to add. An error ends
	// the turn, so trouble with one file belongs in the Remark.
	Run func(context.Context, Turn) (agent.Preparation, error)
}

// Turn is what a preparer knows of a turn.
type Turn struct {
	Config   *config.Config
	Project  *config.Project
	Agent    *config.Agent // the first of the chain
	Messages []agent.Message
	Sender   string
	Guest    bool // a guest wrote them
}

// Run returns what the preparers add to a turn. A preparer whose output is in
// stored, from an earlier attempt at the same messages, does not run again.
func Run(ctx context.Context, preparers []Preparer, t Turn, stored []agent.Preparation) ([]agent.Preparation, error) {
	var all []agent.Preparation
	for _, preparer := range preparers {
		i := slices.IndexFunc(stored, func(p agent.Preparation) bool { return p.By == preparer.Name })
		if i >= 0 {
			all = append(all, stored[i])
			continue
		}
		p, err := preparer.Run(ctx, t)
		if err != nil {
			return all, fmt.Errorf("%s: %w", preparer.Name, err)
		}
		if p.Text != "" || p.Remark != "" || len(p.Files) > 0 {
			p.By = preparer.Name
			all = append(all, p)
		}
	}
	return all, nil
}
