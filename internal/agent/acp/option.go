package acp

import (
	"context"
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent/stdio"
)

// The categories of config option that wegate sets.
const (
	modeCategory  = "mode"
	modelCategory = "model"
)

// configOption is a setting that a session offers.
type configOption struct {
	ID, Category string
	CurrentValue json.RawMessage // a string, if there are choices
	Options      json.RawMessage // choices, or groups of them
}

// choice is a value of a config option, or a group of them.
type choice struct {
	Value, Name string
	Options     []choice
}

// optionOf returns the first option of a category.
func optionOf(options []configOption, category string) (configOption, bool) {
	for _, option := range options {
		if option.Category == category {
			return option, true
		}
	}
	return configOption{}, false
}

func (o configOption) current() (value string) {
	stdio.Decode(o.CurrentValue, &value)
	return value
}

// choices returns the option's values, out of their groups.
func (o configOption) choices() (values []choice) {
	var listed []choice
	stdio.Decode(o.Options, &listed)
	for _, c := range listed {
		if c.Value != "" {
			values = append(values, c)
		}
		values = append(values, c.Options...)
	}
	return values
}

func (s *session) setOption(ctx context.Context, id, value string) error {
	_, err := call[struct{}](ctx, s.conn, sdk.AgentMethodSessionSetConfigOption, struct {
		SessionID string `json:"sessionId"`
		ConfigID  string `json:"configId"`
		Value     string `json:"value"`
	}{s.id, id, value})
	return err
}
