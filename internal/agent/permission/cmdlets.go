package permission

import (
	"slices"
	"strings"
)

// A parameter of a cmdlet is one of these.
type parameter int

const (
	unknownParameter parameter = iota
	switchParameter            // it has no value
	textParameter              // its value names no file
	nameParameter              // its value selects among names in a folder
	pathParameter
	propertyParameter
)

var parameters = map[parameter]string{
	switchParameter: "-allmatches -autosize -casesensitive -character -descending -directory -file -force -line -list -name " +
		"-notmatch -quiet -raw -recurse -simplematch -sum -unique -word -wrap",
	textParameter:     "-context -depth -encoding -erroraction -first -head -last -pathtype -pattern -skip -tail -totalcount -width",
	nameParameter:     "-exclude -filter -include",
	pathParameter:     "-literalpath -path",
	propertyParameter: "-expandproperty -property",
}

// properties tell of a file or a match, and lead to no other file.
var properties = strings.Fields("basename count creationtime extension filename fullname lastwritetime length line linenumber lines mode name path")

// cmdlet is a command of PowerShell that only reads.
type cmdlet struct {
	names      string      // with its aliases, separated by spaces
	options    string      // besides -ErrorAction; PowerShell would take others for abbreviations
	positional []parameter // what its values without a name are
	filters    bool        // it may follow a pipe, and takes no path from there
	lists      bool        // it gives the files in a folder
}

var cmdlets = []cmdlet{
	{
		names:      "get-content gc cat type",
		options:    "-path -literalpath -raw -encoding -totalcount -head -first -tail -last",
		positional: []parameter{pathParameter},
	},
	{
		names:      "get-childitem gci ls dir",
		options:    "-path -literalpath -filter -include -exclude -recurse -depth -file -directory -force -name",
		positional: []parameter{pathParameter}, lists: true,
	},
	{
		names:      "select-string sls",
		options:    "-pattern -path -literalpath -simplematch -casesensitive -notmatch -allmatches -list -quiet -context -encoding",
		positional: []parameter{textParameter, pathParameter}, filters: true,
	},
	{names: "get-item gi", options: "-path -literalpath -force", positional: []parameter{pathParameter}},
	{names: "test-path", options: "-path -literalpath -pathtype", positional: []parameter{pathParameter}},
	{names: "get-location gl pwd"},
	{names: "select-object select", options: "-property -expandproperty -first -last -skip -unique", positional: byProperty, filters: true},
	{names: "sort-object sort", options: "-property -descending -unique", positional: byProperty, filters: true},
	{names: "measure-object measure", options: "-property -line -word -character -sum", positional: byProperty, filters: true},
	{names: "format-table ft", options: "-property -autosize -wrap", positional: byProperty, filters: true},
	{names: "format-list fl", options: "-property", positional: byProperty, filters: true},
	{names: "out-string", options: "-width", filters: true},
}

var byProperty = []parameter{propertyParameter}

func cmdletNamed(name string) (cmdlet, bool) {
	i := slices.IndexFunc(cmdlets, func(c cmdlet) bool { return hasField(c.names, strings.ToLower(name)) })
	if i < 0 {
		return cmdlet{}, false
	}
	return cmdlets[i], true
}

func hasField(fields, field string) bool { return slices.Contains(strings.Fields(fields), field) }

func (c cmdlet) parameter(option string) parameter {
	for kind, options := range parameters {
		if hasField(options, option) && hasField(c.options+" -erroraction", option) {
			return kind
		}
	}
	return unknownParameter
}

// binding is what a cmdlet was given.
type binding struct {
	options []string // in lower case
	values  map[parameter][]string
}

// bind sorts the arguments of a call by their parameters.
func (c cmdlet) bind(call invocation) (b binding, ok bool) {
	b.values = map[parameter][]string{}
	var unnamed [][]string
	for i := 1; i < len(call.args); {
		kind := unknownParameter
		if call.isOption(i) {
			option := strings.ToLower(call.args[i])
			b.options = append(b.options, option)
			if kind = c.parameter(option); kind == unknownParameter {
				return b, false
			}
			i++
		}
		if kind == switchParameter {
			continue
		}
		var list []string
		if list, i = call.list(i); list == nil {
			return b, false
		}
		if kind == unknownParameter {
			unnamed = append(unnamed, list)
		} else {
			b.values[kind] = append(b.values[kind], list...)
		}
	}
	// Values without a name fill the places that no name has taken.
	free := slices.DeleteFunc(slices.Clone(c.positional), b.isNamed)
	if len(unnamed) > len(free) {
		return b, false
	}
	for i, list := range unnamed {
		b.values[free[i]] = append(b.values[free[i]], list...)
	}
	return b, true
}

// isNamed reports whether a positional parameter was given by its name.
func (b binding) isNamed(kind parameter) bool {
	if kind == textParameter {
		return slices.Contains(b.options, "-pattern")
	}
	return len(b.values[kind]) > 0
}

func (c invocation) isOption(i int) bool { return !c.quoted[i] && strings.HasPrefix(c.args[i], "-") }

// list returns the items of the value that begins at args[i], as in "Name, Length",
// and the index after it. There are none if the value is missing.
func (c invocation) list(i int) (items []string, next int) {
	for ; i < len(c.args) && !c.isOption(i); i++ {
		if c.quoted[i] {
			return append(items, c.args[i]), i + 1
		}
		text, goesOn := strings.CutSuffix(c.args[i], ",")
		items = append(items, strings.Split(text, ",")...)
		if slices.Contains(items, "") {
			break
		}
		if !goesOn {
			return items, i + 1
		}
	}
	return nil, i
}

// cmdlet judges a call of one of the cmdlets.
func (r *reading) cmdlet(c cmdlet, call invocation) bool {
	b, ok := c.bind(call)
	isProperty := func(name string) bool { return slices.Contains(properties, strings.ToLower(name)) }
	isName := func(name string) bool { return !strings.ContainsAny(name, `/\:`) && !strings.Contains(name, "..") }
	if !ok || call.fromPipe && !c.filters || !every(b.values[propertyParameter], isProperty) || !every(b.values[nameParameter], isName) {
		return false
	}
	paths := b.values[pathParameter]
	if !c.lists {
		return every(paths, func(path string) bool { return r.files(path, false) })
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	recurses := slices.Contains(b.options, "-recurse") || slices.Contains(b.options, "-depth")
	return every(paths, func(path string) bool {
		switch {
		case recurses || strings.ContainsAny(path, r.wildcards()): // a folder that matches is listed too
			return r.tree(path)
		case call.toPipe: // Select-String opens the files that it is given
			return r.contents(path, false)
		}
		return r.file(path)
	})
}
