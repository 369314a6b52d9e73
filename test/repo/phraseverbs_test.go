package repo

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// argument is what is known of an argument: the verbs that can print it.
type argument struct{ name, verbs string }

// anyVerb is for an argument of a template, whose type is known only when it runs.
const anyVerb = "bcdefgoqstUvxX"

func argumentOf(t types.Type) argument {
	if t == nil {
		return argument{name: "of unknown type"}
	}
	return argument{types.TypeString(t, (*types.Package).Name), verbsFor(t)}
}

func verbsFor(t types.Type) string {
	switch {
	case hasMethod(t, "Error"):
		return "qsvw"
	case hasMethod(t, "String"):
		return "qs" + verbsForKind(t)
	}
	return verbsForKind(t)
}

func verbsForKind(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicVerbs(u.Info())
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return "qsvxX"
		}
		return strings.TrimSuffix(verbsFor(u.Elem()), "w")
	}
	return "v"
}

func basicVerbs(info types.BasicInfo) string {
	switch {
	case info&types.IsString != 0:
		return "qsvxX"
	case info&types.IsInteger != 0:
		return "bcdoUvxX"
	case info&types.IsFloat != 0:
		return "efgv"
	case info&types.IsBoolean != 0:
		return "tv"
	}
	return "" // nil
}

func hasMethod(t types.Type, name string) bool { return types.NewMethodSet(t).Lookup(nil, name) != nil }

// probe stands for an argument, and notes the verbs with which fmt prints it.
type probe struct{ verbs []rune }

func (p *probe) Format(_ fmt.State, verb rune) { p.verbs = append(p.verbs, verb) }

// errorProbe is a probe that %w takes.
type errorProbe struct{ *probe }

func (errorProbe) Error() string { return "" }

// misfits lets fmt itself read a format. It returns what does not fit the
// arguments, and which of them are printed.
func misfits(format string, args []argument) (faults []string, used []bool) {
	probes := make([]probe, len(args))
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = &probes[i]
		if strings.Contains(arg.verbs, "w") {
			values[i] = errorProbe{&probes[i]}
		}
	}
	text := fmt.Errorf(format, values...).Error()
	for mark, fault := range map[string]string{
		"(MISSING)": "too few arguments", "(BADINDEX)": "too few arguments", "%!(EXTRA": "too many arguments",
		"%!w(*": "%w needs an error", "%!(NOVERB)": "a % has no verb", "%!(BADWIDTH)": "cannot follow a width of *", "%!(BADPREC)": "cannot follow a precision of *",
	} {
		if strings.Contains(text, mark) {
			faults = append(faults, fault)
		}
	}
	used = make([]bool, len(args))
	for i, p := range probes {
		used[i] = len(p.verbs) > 0 || len(faults) > 0
		for _, verb := range p.verbs {
			if !strings.ContainsRune(args[i].verbs, verb) {
				faults = append(faults, fmt.Sprintf("%%%c does not fit argument %d, %s", verb, i+1, args[i].name))
			}
		}
	}
	slices.Sort(faults)
	return faults, used
}
