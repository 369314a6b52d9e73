package agenttest

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	got := Parse(`{"json": 1} {say=a=b c} {unknown} {{hang}}`)
	if diff := cmp.Diff([]Directive{{"say", "a=b c"}, {"hang", ""}}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("{say=你好}{sleep=1}{")
	f.Fuzz(func(t *testing.T, prompt string) {
		for _, d := range Parse(prompt) {
			if !strings.Contains(prompt, "{"+d.Verb+"="+d.Arg+"}") && !strings.Contains(prompt, "{"+d.Verb+"}") {
				t.Errorf("%+v is not in %q", d, prompt)
			}
		}
	})
}

func TestPlayStopsAtARefusal(t *testing.T) {
	var answer string
	err := Stage{Say: func(text string) { answer += text }}.Play(t.Context(), "{say=a}{sleep=1}{fail=429}{say=b}")
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Status != 429 || answer != "a" {
		t.Errorf("got %q, %v", answer, err)
	}
}
