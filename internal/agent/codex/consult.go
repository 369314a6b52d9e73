package codex

import (
	"context"
	"encoding/json"

	"wegate/internal/agent/stdio"
)

const noAnswers = `{"answers":{}}`

// askQuestions puts questions to the person, and returns the response for Codex.
// If nobody answers, it ends the turn: Codex would go on with an answer of its own.
func (t *turn) askQuestions(ctx context.Context, questions []stdio.Question) string {
	answers, err := stdio.AskEach(ctx, t.put, questions)
	if err != nil {
		t.unanswered.Store(true)
		t.interrupt()
		<-ctx.Done()
		return noAnswers
	}
	type answer struct {
		Answers []string `json:"answers"`
	}
	byID := map[string]answer{}
	for i, q := range questions {
		byID[q.ID] = answer{[]string{answers[i]}}
	}
	response, _ := json.Marshal(map[string]map[string]answer{"answers": byID}) // strings always encode
	return string(response)
}
