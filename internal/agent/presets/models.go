package presets

import (
	"context"
	"encoding/json"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/config"
)

// Models lists the models to which the agent can switch. It starts the program, and
// spends no tokens. The error is agent.ErrUnsupported if there is no choice.
func (e *Entry) Models(ctx context.Context) ([]agent.Model, error) {
	switch e.Type {
	case config.Model:
		return e.providerModels(ctx)
	case config.Capture, config.Command:
		return nil, agent.ErrUnsupported
	}
	a := e.New(nil)
	defer a.Close()
	s, err := a.Open(ctx, agent.Setup{Permissions: agent.ReadOnly})
	if err != nil {
		return nil, err
	}
	lister, ok := s.(agent.ModelLister)
	if !ok {
		return nil, agent.ErrUnsupported
	}
	models, err := lister.Models(ctx)
	if err == nil && len(models) == 0 {
		return nil, agent.ErrUnsupported
	}
	return models, err
}

// providerModels returns the configured model, and then those that its provider lists.
func (e *Entry) providerModels(ctx context.Context) ([]agent.Model, error) {
	body, err := e.askProvider(ctx)
	if err != nil {
		return nil, err
	}
	models := []agent.Model{{ID: e.Model, Default: true}}
	var list struct{ Data []struct{ ID string } }
	_ = json.Unmarshal(body, &list) // not every provider has a list
	for _, listed := range list.Data {
		if !slices.ContainsFunc(models, func(m agent.Model) bool { return m.ID == listed.ID }) {
			models = append(models, agent.Model{ID: listed.ID})
		}
	}
	return models, nil
}
