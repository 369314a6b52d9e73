package agent

import "context"

// Steering offers a running turn what the user has said since it began. Words
// that no driver takes wait for a turn of their own. The zero value offers none.
type Steering struct {
	// Arrived gets a value when there may be new words.
	Arrived <-chan struct{}
	// Offer passes the words that wait, if there are any, to take, which reports
	// whether the agent will answer them in this turn.
	Offer func(take func(words string) bool)
}

// Forward offers words to take as they arrive, until ctx ends.
func (s Steering) Forward(ctx context.Context, take func(words string) bool) {
	for {
		select {
		case <-s.Arrived:
			s.Offer(take)
		case <-ctx.Done():
			return
		}
	}
}

// Take returns the words that wait, for an agent that asks for them between steps.
func (s Steering) Take() (taken string) {
	if s.Offer != nil {
		s.Offer(func(words string) bool {
			taken = words
			return true
		})
	}
	return taken
}
