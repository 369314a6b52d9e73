package dispatch

import (
	"slices"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
)

// Chain returns a project's agents, behind the one that was chosen if the config still has it.
func Chain(cfg *config.Config, p *config.Project, choice store.Choice) []string {
	if cfg.Agents[choice.Agent] == nil {
		return p.Agents
	}
	others := slices.DeleteFunc(slices.Clone(p.Agents), func(name string) bool { return name == choice.Agent })
	return append([]string{choice.Agent}, others...)
}

// ApplyChoice gives a request the agent and models that were chosen for a conversation.
func ApplyChoice(st *store.Store, c chat.Conversation, plan store.Plan, req *turn.Request) error {
	guestsOwnChat := req.Header.Guest && !req.Header.Group // where no owner can have chosen
	if plan.Capture || guestsOwnChat {
		return nil
	}
	choice, err := st.Choice(c, req.Project.Name)
	req.Agents = Chain(req.Config, req.Project, choice)
	req.Models = choice.Models
	if plan.Compact {
		req.Agents = req.Agents[:1] // no other agent has that session
	}
	return err
}
