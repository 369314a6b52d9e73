package template

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
)

func angled(name string) (string, error) { return "<" + name + ">", nil }

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "",
		"{{a}}-{{ event.b }}!":  "<a>-<event.b>!",
		"{{报告}}{{1}}":           "<报告><1>",
		`{"a":{"b":1}} {{"x"}}`: `{"a":{"b":1}} {{"x"}}`,
		"{{{a}}}":               "{<a>}",
		"{{{{a}}":               "{{a}}",
		"{{}} {{":               "{{}} {{",
	} {
		tmpl, err := Parse(text)
		if got, _ := tmpl.Expand(angled); err != nil || got != want {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestUnclosedName(t *testing.T) {
	for _, text := range []string{"{{date}", "{{a b}}", "{{a"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestValuesAreData(t *testing.T) {
	tmpl, _ := Parse("{{b}} {{a}} {{b}}")
	if got := tmpl.Names(); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("Names gave %q", got)
	}
	if got, _ := tmpl.Expand(func(string) (string, error) { return "{{a}}", nil }); got != "{{a}} {{a}} {{a}}" {
		t.Errorf("got %q", got)
	}
	missing := errors.New("missing")
	if _, err := tmpl.Expand(func(string) (string, error) { return "", missing }); !errors.Is(err, missing) {
		t.Errorf("got %v, want the lookup's error", err)
	}
}

func TestJSON(t *testing.T) {
	doc, err := ParseJSON([]byte(`{"{{k}}" : ["\"{{a}}", 9007199254740993]}`))
	if err != nil || !slices.Equal(doc.Names(), []string{"a"}) {
		t.Fatalf("got %q and %v", doc.Names(), err)
	}
	got, _ := doc.Expand(func(string) (string, error) { return `","x`, nil })
	if want := `{"{{k}}" : ["\"\",\"x", 9007199254740993]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := (JSON{}).Expand(angled); string(got) != "{}" {
		t.Errorf("the zero JSON is %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"{{a}} {{{{ {{ b", `{"a":["{{b}}\\"]}`, "plain"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tmpl, _ := Parse(text)
		if got, _ := tmpl.Expand(angled); !strings.Contains(text, "{{") && got != text {
			t.Errorf("plain text became %q", got)
		}
		doc, _ := ParseJSON([]byte(text))
		if got, err := doc.Expand(angled); err != nil || !json.Valid(got) {
			t.Errorf("got %s and %v", got, err)
		}
	})
}
