package jobs

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/internal/config"
	"wegate/internal/figures"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/template"
)

// outputs returns the output of each step that has passed.
func (r *run) outputs() map[string]string {
	outputs := map[string]string{}
	for _, c := range r.steps {
		if c.Verdict == store.StepPassed {
			outputs[c.Name] = c.Output
		}
	}
	return outputs
}

func (r *run) isStep(name string) bool {
	return slices.ContainsFunc(r.job.Steps, func(s config.Step) bool { return s.Name == name })
}

// value is the run's template.Lookup. What the trigger did not bring is an
// error, never a blank for a model to fill.
func (r *run) value(name string) (string, error) {
	t := r.record.Trigger
	if output, ok := r.outputs()[name]; ok {
		return output, nil
	}
	if group, ok := t.Groups[strings.TrimPrefix(name, "event.")]; ok {
		return group, nil
	}
	switch field, isField := strings.CutPrefix(name, "event."); {
	case name == "date":
		return t.At.In(r.rules.Location).Format(time.DateOnly), nil
	case name == "yesterday":
		return t.At.In(r.rules.Location).AddDate(0, 0, -1).Format(time.DateOnly), nil
	case name == "message" && t.Kind == store.ByMessage:
		return t.Message, nil
	case name == "file" && t.Kind == store.ByFile:
		return t.Name, nil
	case name == "event" && !t.Opaque:
		return t.Payload, nil
	case isField:
		if value, found := gate.Field(t.Payload, strings.Split(field, ".")); found {
			return value, nil
		}
	}
	return "", cause.New(sayNoValue, name)
}

// valueForAgent is value, except that a step that returned nothing says so. A
// model would fill a blank.
func (r *run) valueForAgent(name string) (string, error) {
	value, err := r.value(name)
	if slices.ContainsFunc(r.steps, func(c store.Checkpoint) bool { return c.Name == name && returnedNothing(c) }) {
		value = strings.TrimSpace(value + " (The step " + name + " returned nothing: there is no data.)")
	}
	return value, err
}

func returnedNothing(c store.Checkpoint) bool {
	return c.Verdict == store.StepPassed && figures.IsEmpty(c.Output)
}

// mentions reports whether any step of a job uses a name.
func mentions(job *config.Job, name string) bool {
	return slices.ContainsFunc(job.Steps, func(s config.Step) bool {
		names := slices.Concat(s.Text.Names(), s.MCP.Args.Names())
		for _, arg := range s.Run {
			names = append(names, arg.Names()...)
		}
		return slices.Contains(names, name)
	})
}

// command returns a run step's arguments: one for each that the config has.
func (r *run) command(args []template.Template) (command []string, err error) {
	for _, arg := range args {
		text, err := arg.Expand(r.value)
		if err == nil {
			err = r.checkArgument(arg, text, slices.Contains(command, "--"))
		}
		if err != nil {
			return nil, err
		}
		command = append(command, text)
	}
	return command, nil
}

// checkArgument refuses an argument that the trigger's data has turned into a
// path that climbs out of the project, or that a guest's has turned into an
// absolute path or an option.
func (r *run) checkArgument(arg template.Template, text string, optionsEnded bool) error {
	harmless, _ := arg.Expand(func(name string) (string, error) {
		if r.isStep(name) {
			return r.value(name)
		}
		return "x", nil
	})
	guest := r.record.Trigger.Guest
	_, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case (guest || safefs.IsRelative(text)) && r.leaves(text) && !r.leaves(harmless):
		return cause.New(sayArgumentLeaves, i18n.Clip(text, 80))
	case guest && !optionsEnded && notNumber != nil && strings.HasPrefix(text, "-") && !strings.HasPrefix(harmless, "-"):
		return cause.New(sayArgumentIsOption, i18n.Clip(text, 80))
	}
	return nil
}

// leaves reports whether an argument, or the value of an --option=value, is a
// path outside the project.
func (r *run) leaves(arg string) bool {
	if _, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(arg, "-") {
		arg = value
	}
	_, err := safefs.Resolve(r.project.Dir, arg)
	return errors.Is(err, safefs.ErrOutside)
}

// locateOutput works out where the report goes. Inserted values can neither
// leave the project nor climb out of the folder that the config names.
func (r *run) locateOutput() error {
	if r.job.Output.IsZero() {
		return nil
	}
	name, err := r.job.Output.Expand(r.value)
	if err != nil {
		return err
	}
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	climbs := slices.Contains(parts, "..") && len(r.job.Output.Names()) > 0
	_, err = safefs.Resolve(r.project.Dir, name)
	if errors.Is(err, safefs.ErrInvalidName) {
		return cause.New(sayOutputInvalid, i18n.Clip(name, 80))
	}
	if err != nil || climbs || !filepath.IsLocal(name) || strings.ContainsAny(name, "\n\r") {
		return cause.New(sayOutputLeaves, i18n.Clip(name, 80))
	}
	r.record.Output = filepath.ToSlash(filepath.Clean(name))
	return nil
}
