// Package gate decides whether a step's output may be used. No model takes part.
package gate

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/util/i18n"
)

// clockSkew is how far ahead of this machine's clock a source's may be.
const clockSkew = 5 * time.Minute

// Gates are one step's gates, ready for use.
type Gates struct {
	step   config.Step
	schema *jsonschema.Resolved
}

// Prepare reads what a step's gates need from the disk.
func Prepare(step config.Step) (g Gates, err error) {
	g.step = step
	if step.Schema != "" {
		g.schema, err = compile(step.Schema)
	}
	return g, err
}

// WantJSON reports whether the output must be JSON.
func (g Gates) WantJSON() bool { return g.schema != nil || g.step.Fresh != nil || g.step.Agree != nil }

// Judge returns the names of the gates that output passes, up to the first that
// it fails. earlier has the outputs of the steps before, and a time without a
// zone is taken to be in now's.
func (g Gates) Judge(output string, earlier map[string]string, now time.Time) (passed []string, err error) {
	var doc any
	if g.WantJSON() {
		if doc, err = decode(output); err != nil {
			return nil, err
		}
	}
	for _, gate := range []struct {
		name  string
		set   bool
		judge func() error
	}{
		{"schema", g.schema != nil, func() error { return validate(g.schema, g.step.Schema, output) }},
		{"fresh", g.step.Fresh != nil, func() error { return fresh(*g.step.Fresh, doc, now) }},
		{"agree", g.step.Agree != nil, func() error { return agree(*g.step.Agree, doc, earlier[g.step.Agree.Step]) }},
		{"sections", len(g.step.Sections) > 0, func() error { return sections(g.step.Sections, output) }},
	} {
		if !gate.set {
			continue
		}
		if err := gate.judge(); err != nil {
			return passed, err
		}
		passed = append(passed, gate.name)
	}
	return passed, nil
}

func fresh(want config.Fresh, doc any, now time.Time) error {
	value, found := follow(doc, want.Field)
	if !found {
		return cause.New(sayNoField, "fresh", want.Field)
	}
	at, ok := timeOf(value, now.Location())
	shown := at.In(now.Location()).Format(i18n.TimeLayout)
	switch age := now.Sub(at); {
	case !ok:
		return cause.New(sayNoTime, want.Field, brief(value))
	case age > want.Within:
		return cause.New(sayStale, want.Field, shown, Span(want.Within))
	case age < -clockSkew:
		return cause.New(sayFuture, want.Field, shown)
	}
	return nil
}

func agree(want config.Agree, doc any, other string) error {
	otherDoc, _ := decode(other) // then it has no such field
	ours, ourErr := number(doc, want.Field, want.Field)
	theirs, theirErr := number(otherDoc, want.OtherField, want.Step+" "+want.OtherField)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return err
	}
	const rounding = 1e-9 // so that a difference of exactly the tolerance passes
	if math.Abs(ours-theirs) > want.Tolerance*math.Abs(theirs)*(1+rounding) {
		return cause.New(sayDisagree, want.Field, plain(ours), want.Step, plain(theirs), want.Tolerance*100)
	}
	return nil
}

func number(doc any, pointer, label string) (float64, error) {
	value, found := follow(doc, pointer)
	if !found {
		return 0, cause.New(sayNoField, "agree", label)
	}
	n, ok := numberOf(value)
	if !ok {
		return 0, cause.New(sayNoNumber, label, brief(value))
	}
	return n, nil
}

// Span writes a duration as the config would: 1h, not 1h0m0s.
func Span(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
