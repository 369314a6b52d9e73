package acp

import (
	"context"
	"fmt"

	"wegate/internal/agent"
)

// methodSetModel is older than config options, and is all that Gemini and Hermes have.
const methodSetModel = "session/set_model"

// modelChoice is the models that a session offers.
type modelChoice struct {
	offered  []agent.Model
	current  string
	configID string // of the config option that sets it; empty for methodSetModel
}

// modelsOf prefers a config option: Qwen would write a model that is set the other
// way into the user's own settings.
func modelsOf(r openResponse) modelChoice {
	var m modelChoice
	if option, ok := optionOf(r.ConfigOptions, modelCategory); ok {
		m.current = option.current()
		m.configID = option.ID
		m.add(option.choices())
		return m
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
	}
}

// Models implements agent.ModelLister.
func (s *session) Models(context.Context) ([]agent.Model, error) { return s.models.offered, nil }

func (s *session) setModel(ctx context.Context, model string) error {
	if model == "" || model == s.models.current {
		return nil
	}
	if err := s.requestModel(ctx, model); err != nil {
		return fmt.Errorf("set the model %q: %w", model, explain(err))
	}
	s.models.current = model
	return nil
}

func (s *session) requestModel(ctx context.Context, model string) error {
	if s.models.configID != "" {
		return s.setOption(ctx, s.models.configID, model)
	}
	_, err := call[struct{}](ctx, s.conn, methodSetModel, struct {
		SessionID string `json:"sessionId"`
		ModelID   string `json:"modelId"`
	}{s.id, model})
	return err
}
