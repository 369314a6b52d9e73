// Package thinking takes a model's thinking out of its answer, where a provider
// has left it in the text.
package thinking

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pair is the marks around a block of thinking, in lower case.
type pair struct{ open, close string }

var pairs = []pair{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"}, // Gemini, Gemma, EXAONE
	{"<reasoning>", "</reasoning>"},
	{"<reasoning_scratchpad>", "</reasoning_scratchpad>"}, // Hermes
	{"<mm:think>", "</mm:think>"},                         // MiniMax
	{"<seed:think>", "</seed:think>"},                     // Doubao
	{"<longcat_think>", "</longcat_think>"},
	{"◁think▷", "◁/think▷"},                                // Kimi
	{"[think]", "[/think]"},                                // Mistral
	{"<|start_thinking|>", "<|end_thinking|>"},             // Cohere
	{"<|begin_of_thought|>", "<|end_of_thought|>"},         // OpenThinker
	{"<|channel>thought", "<channel|>"},                    // Gemma
	{"<|channel|>analysis", "<|channel|>final<|message|>"}, // gpt-oss
}

// tokens matches every mark, and also code, in which a mark is only talked about.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	choices := []string{"```(?s:.*?)(?:```|$)", "`[^`\n]*`"}
	for _, p := range pairs {
		choices = append(choices, regexp.QuoteMeta(p.open), regexp.QuoteMeta(p.close))
	}
	return regexp.MustCompile("(?i)" + strings.Join(choices, "|"))
})

// closers match the end of each block, by its opening mark.
var closers = sync.OnceValue(func() map[string]*regexp.Regexp {
	byOpen := map[string]*regexp.Regexp{}
	for _, p := range pairs {
		byOpen[p.open] = regexp.MustCompile(`(?i)` + regexp.QuoteMeta(p.close) + `\s*`)
	}
	return byOpen
})

// Strip returns one message of a model without its thinking. A block that is never
// closed counts only if it begins a line. A closing mark with no block before it
// ends thinking whose opening mark the model left out.
func Strip(text string) string {
	if !hasMark(text) {
		return text
	}
	var kept strings.Builder
	unclosed := map[string]bool{} // opening marks that nothing after them closes
	sawBlock := false
	for rest := text; ; {
		at := tokens().FindStringIndex(rest)
		if at == nil {
			return kept.String() + rest
		}
		kept.WriteString(rest[:at[0]])
		token := rest[at[0]:at[1]]
		rest = rest[at[1]:]
		mark := strings.ToLower(token)
		closer, opens := closers()[mark]
		var end []int
		if opens && !unclosed[mark] {
			end = closer.FindStringIndex(rest)
			unclosed[mark] = end == nil
		}
		switch {
		case end != nil:
			rest = withoutAnswerMarks(rest[end[1]:])
			sawBlock = true
		case opens && atLineStart(kept.String()):
			return kept.String()
		case opens, token[0] == '`', !endsThinking(rest, sawBlock):
			kept.WriteString(token)
		default:
			kept.Reset()
			rest = strings.TrimSpace(rest)
			sawBlock = true
		}
	}
}

// withoutAnswerMarks takes off the marks that Hunyuan and GLM put around what
// follows their thinking.
func withoutAnswerMarks(text string) string {
	answer, marked := strings.CutPrefix(text, "<answer>")
	if !marked {
		return text
	}
	return strings.TrimSpace(strings.Replace(answer, "</answer>", "", 1))
}

// hasMark is much quicker than the pattern, and most answers have none.
func hasMark(text string) bool {
	if !strings.ContainsAny(text, "<◁[") {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(pairs, func(p pair) bool { return strings.Contains(text, p.open) || strings.Contains(text, p.close) })
}

func atLineStart(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// endsThinking reports whether a lone closing mark, with rest after it, is meant as
// one. In a sentence about the mark, a space follows it.
func endsThinking(rest string, sawBlock bool) bool { return !sawBlock && !strings.HasPrefix(rest, " ") }

// StripDraft is Strip for a message that is still growing. It also holds back an
// end that may turn out to be an opening mark.
func StripDraft(text string) string {
	text = Strip(text)
	line := text[strings.LastIndexByte(text, '\n')+1:]
	for _, p := range pairs {
		if len(line) < len(p.open) && strings.EqualFold(line, p.open[:len(line)]) {
			return text[:len(text)-len(line)]
		}
	}
	return text
}
