package presets

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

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
	for _, id := range listedModels(body) {
		if !slices.ContainsFunc(models, func(m agent.Model) bool { return m.ID == id }) {
			models = append(models, agent.Model{ID: id})
		}
	}
	return models, nil
}

// ListedInstead returns the provider's list of models if the built-in agent's
// model is not on it. It returns nil if it is, or if there is no list.
func (e *Entry) ListedInstead(ctx context.Context) []string {
	if e.Type != config.Model {
		return nil
	}
	body, _ := e.askProvider(ctx) // Check says why there is none
	listed := listedModels(body)
	if slices.ContainsFunc(listed, func(id string) bool { return shortName(id) == shortName(e.Model) }) {
		return nil
	}
	return listed
}

// shortName leaves out what Gemini and Ollama list, but do not ask for.
func shortName(model string) string {
	return strings.TrimSuffix(strings.TrimPrefix(model, "models/"), ":latest")
}

func listedModels(body []byte) (ids []string) {
	var list struct{ Data []struct{ ID string } }
	_ = json.Unmarshal(body, &list) // not every provider has a list
	for _, model := range list.Data {
		ids = append(ids, model.ID)
	}
	return ids
}
