package model

import (
	"strings"
	"unicode"
)

const (
	// Tokenizers get no more than this into one token, over a whole prompt.
	lettersPerToken = 5
	hanPerToken     = 2
	// minWindow is about half the smallest context, which is what Ollama keeps of a
	// prompt that overflows. A count below it says nothing about the prompt.
	minWindow = 1000
)

// cutPrompt reports whether the server read fewer tokens than the request can have
// had, as when Ollama silently cuts it to fit. Only a server reached by plain HTTP
// is judged: hosted ones refuse instead, and some leave cached tokens uncounted.
func (c *client) cutPrompt(messages []message, tools []tool, read int64) bool {
	if read < minWindow || !strings.HasPrefix(c.url, "http://") {
		return false
	}
	var least int64
	for _, m := range messages {
		least += leastTokens(string(m.Content))
		for _, call := range m.ToolCalls {
			least += leastTokens(string(call.Function.Arguments))
		}
	}
	for _, t := range tools {
		least += leastTokens(t.Name + t.Description + string(t.Parameters))
	}
	return read < least
}

// leastTokens leaves out spaces and punctuation, of which one token can hold a long run.
func leastTokens(s string) int64 {
	var han, letters int64
	for _, r := range s {
		switch {
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.IsLetter(r), unicode.IsDigit(r):
			letters++
		}
	}
	return han/hanPerToken + letters/lettersPerToken
}
