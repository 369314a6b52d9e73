package config

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"wegate/internal/util/template"
)

// stepReader reads a job's steps in order, since each may use only what comes
// before it.
type stepReader struct {
	project *Project
	earlier []string // the steps so far
	names   []string // all that {{name}} may say so far, besides event.FIELD
}

func newStepReader(j *Job, p *Project) *stepReader {
	r := &stepReader{project: p, names: []string{"date", "event"}}
	if j.OnFiles != "" {
		r.names = append(r.names, "file")
	}
	if j.OnMessage != nil {
		r.names = append(r.names, "message")
		for i, group := range j.OnMessage.SubexpNames() {
			r.names = append(r.names, strconv.Itoa(i))
			if group != "" {
				r.names = append(r.names, group)
			}
		}
	}
	return r
}

func (r *stepReader) read(v value) []Step {
	var steps []Step
	for _, item := range v.items() {
		s := r.step(item.table())
		steps = append(steps, s)
		r.earlier, r.names = append(r.earlier, s.Name), append(r.names, s.Name)
	}
	if len(steps) == 0 {
		v.fail(sayNoSteps, keyPath(v.path))
	}
	return steps
}

func (r *stepReader) step(t *table) Step {
	s := Step{Name: r.stepName(t.get("name")), Line: t.at.line}
	for _, kind := range []StepKind{RunStep, MCPStep, PromptStep, CheckStep} {
		if v := t.get(string(kind)); v.isSet() && s.Kind != "" {
			v.fail(sayTwoActions, s.Kind)
		} else if v.isSet() {
			s.Kind = kind
		}
	}
	switch action := t.peek(string(s.Kind)); s.Kind {
	case RunStep:
		s.Run, s.Env = r.run(action), t.get("env").environment()
	case MCPStep:
		s.MCP = r.toolCall(action.table())
	case PromptStep, CheckStep:
		s.Text = r.template(action, action.need(`"..."`).text())
		if s.Agents = t.get("agent").chain(); s.Agents == nil {
			s.Agents = r.project.Agents
		}
	default:
		t.fail(sayNoAction)
	}
	r.gates(t, &s)
	t.done()
	return s
}

func (r *stepReader) stepName(v value) string {
	name := v.need(`"prices"`).text()
	use, err := template.Parse("{{" + name + "}}")
	if err != nil || !slices.Equal(use.Names(), []string{name}) || strings.Contains(name, ".") {
		v.reject(sayBadStepName)
	} else if slices.Contains(r.names, name) {
		v.reject(sayStepNameTaken, name)
	}
	return name
}

func (r *stepReader) run(v value) []template.Template {
	var run []template.Template
	items := v.items()
	for i, word := range v.need(`["python3", "fetch.py"]`).command() {
		run = append(run, r.template(items[i], word))
	}
	if len(run) > 0 && len(run[0].Names()) > 0 {
		v.fail(sayDataChoosesProgram, run[0].Names()[0])
	}
	return run
}

func (r *stepReader) toolCall(t *table) ToolCall {
	call := ToolCall{
		Server: t.get("server").need(`"NAME"`).mcpServer(),
		Tool:   t.get("tool").need(`"NAME"`).text(),
	}
	if args := t.get("args").table(); len(args.fields) > 0 {
		source, err := json.Marshal(args.fields)
		if err == nil {
			call.Args, err = template.ParseJSON(source)
		}
		if err != nil {
			args.failWith(err)
		}
		r.checkNames(args.value, call.Args.Names())
	}
	t.done()
	return call
}

func (r *stepReader) gates(t *table, s *Step) {
	s.Timeout = t.get("timeout").limit(t.l.c.TurnTimeout)
	s.Sections = t.get("sections").texts()
	s.Figures = r.figures(t.get("figures"), s.Kind)
	if s.Schema = t.get("schema").filePath(); s.Schema != "" && !filepath.IsAbs(s.Schema) {
		s.Schema = filepath.Join(r.project.Dir, s.Schema)
	}
	if fresh := t.get("fresh").table(); fresh.fields != nil {
		s.Fresh = &Fresh{
			Field:  fresh.get("field").need(`"/timestamp"`).pointer(),
			Within: fresh.get("within").need(`"1h"`).limit(0),
		}
		fresh.done()
	}
	if agree := t.get("agree").table(); agree.fields != nil {
		s.Agree = &Agree{
			Field:      agree.get("field").need(`"/price"`).pointer(),
			Step:       agree.get("step").need(`"NAME"`).reference(sayEarlierStep, r.earlier),
			OtherField: agree.get("other_field").pointer(),
			Tolerance:  agree.get("tolerance").fraction(),
		}
		if s.Agree.OtherField == "" {
			s.Agree.OtherField = s.Agree.Field
		}
		agree.done()
	}
}

// figures reads the steps from which a prompt's figures must come.
func (r *stepReader) figures(v value, kind StepKind) (steps []string) {
	for _, item := range v.items() {
		steps = append(steps, item.reference(sayEarlierStep, r.earlier))
	}
	switch {
	case !v.isSet():
	case kind != PromptStep:
		v.fail(sayFiguresNeedPrompt)
	case len(steps) == 0:
		v.fail(sayFiguresNameNothing)
	}
	return steps
}

// template parses text, which was read from v.
func (r *stepReader) template(v value, text string) template.Template {
	t, err := template.Parse(text)
	if err != nil {
		v.failWith(err)
	}
	r.checkNames(v, t.Names())
	return t
}

func (r *stepReader) checkNames(v value, names []string) {
	for _, name := range names {
		field, isField := strings.CutPrefix(name, "event.")
		// "yesterday" is not among the names, so that a step may have that name.
		if isField && field != "" || name == "yesterday" || slices.Contains(r.names, name) {
			continue
		}
		v.fail(sayUnknownPlaceholder, name, suggest(name, append(slices.Clip(r.names), "yesterday")))
		return
	}
}

func (v value) pointer() string {
	s := v.text()
	if v.isSet() && !strings.HasPrefix(s, "/") {
		v.reject(sayNotPointer)
	}
	return s
}

func (v value) fraction() float64 {
	f, ok := v.data.(float64)
	if n, whole := v.data.(int64); whole {
		f, ok = float64(n), true
	}
	if v.isSet() && (!ok || f < 0 || math.IsNaN(f) || math.IsInf(f, 0)) {
		v.fail(sayNotFraction)
	}
	return f
}
