package acp

import (
	"context"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// methodSetModel is older than config options, and is all that Gemini and Hermes have.
const methodSetModel = "session/set_model"

// modelChoice is the models that a session offers.
type modelChoice struct {
	offered  []agent.Model
	current  string
	configID string // of the config option that sets it; empty for methodSetModel
}

// choice is a value of a config option, or a group of them.
type choice struct {
	Value, Name string
	Options     []choice
}

// modelsOf prefers a config option: Qwen would write a model that is set the other
// way into the user's own settings.
func modelsOf(r openResponse) modelChoice {
	var m modelChoice
	for _, option := range r.ConfigOptions {
		if option.Category == "model" {
			var choices []choice
			stdio.Decode(option.Options, &choices)
			stdio.Decode(option.CurrentValue, &m.current)
			m.configID = option.ID
			m.add(choices)
			return m
		}
	}
	m.current = r.Models.CurrentModelID
	for _, model := range r.Models.AvailableModels {
		m.add([]choice{{Value: model.ModelID, Name: model.Name}})
	}
	return m
}

func (m *modelChoice) add(choices []choice) {
	for _, c := range choices {
		if c.Value != "" {
			m.offered = append(m.offered, agent.Model{ID: c.Value, Name: c.Name, Default: c.Value == m.current})
		}
		m.add(c.Options)
	}
}

// Models implements agent.ModelLister.
func (s *session) Models(context.Context) ([]agent.Model, error) { return s.models.offered, nil }

func (s *session) setModel(ctx context.Context, model string) error {
	if model == "" || model == s.models.current {
		return nil
	}
	params := struct {
		SessionID string `json:"sessionId"`
		ModelID   string `json:"modelId,omitempty"`
		ConfigID  string `json:"configId,omitempty"`
		Value     string `json:"value,omitempty"`
	}{SessionID: s.id, ConfigID: s.models.configID}
	method := methodSetModel
	if params.ConfigID == "" {
		params.ModelID = model
	} else {
		method, params.Value = sdk.AgentMethodSessionSetConfigOption, model
	}
	if _, err := call[struct{}](ctx, s.conn, method, params); err != nil {
		return fmt.Errorf("set the model %q: %w", model, explain(err))
	}
	s.models.current = model
	return nil
}
