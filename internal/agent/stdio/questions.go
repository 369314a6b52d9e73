package stdio

import (
	"context"

	"wegate/internal/agent"
)

// Question is one question as Claude, Codex and Qwen all write it.
type Question struct {
	ID          string
	Question    string
	Options     []agent.Option
	MultiSelect bool
}

// AskEach puts the questions one after another, and returns the words of each answer.
func AskEach(ctx context.Context, put agent.Put, questions []Question) ([]string, error) {
	answers := make([]string, len(questions))
	for i, q := range questions {
		answer, err := put(ctx, agent.Question{Text: q.Question, Options: q.Options, Multiple: q.MultiSelect})
		if err != nil {
			return nil, err
		}
		answers[i] = answer.Words
	}
	return answers, nil
}
