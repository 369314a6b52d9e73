package approval

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/agent"
)

// Consult shows a plan or a question whole, and waits for the owner's words.
func (t *Turn) Consult(ctx context.Context, q agent.Question) (agent.Answer, error) {
	ask := sayQuestion
	switch {
	case q.Plan:
		ask = sayPlan
	case len(q.Options) == 0:
		ask = sayOpenQuestion
	case q.Multiple:
		ask = sayMultipleChoice
	}
	reply, err := t.wait(ctx, &q, nil, func(_, timeLeft string) string { return t.Language.Say(ask, t.Project, q.String(), timeLeft) })
	if q.Plan {
		return agent.Answer{Agreed: reply.Verdict.Agrees(), Words: reply.Words}, err
	}
	return agent.Answer{Words: chosen(q, reply.Words)}, err
}

// chosen returns the labels of the options whose numbers words are, or else the words.
func chosen(q agent.Question, words string) string {
	numbers := strings.FieldsFunc(norm.NFKC.String(words), func(r rune) bool { return strings.ContainsRune(" \n,、。和", r) })
	var labels []string
	for _, number := range numbers {
		n, err := strconv.Atoi(strings.TrimSuffix(number, "."))
		if err != nil || n < 1 || n > len(q.Options) {
			return words
		}
		labels = append(labels, q.Options[n-1].Label)
	}
	if len(labels) == 0 {
		return words
	}
	return strings.Join(labels, ", ")
}
