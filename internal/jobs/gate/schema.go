package gate

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"wegate/internal/jobs/cause"
	"wegate/internal/textfile"
	"wegate/internal/words"
)

// maxFaults is how many of a schema's objections are passed on.
const maxFaults = 3

// files loads a schema and those that it refers to. Nothing comes from the network.
type files struct{}

func (files) Load(url string) (any, error) {
	path, err := jsonschema.FileLoader{}.ToFile(url)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(text))
}

func compile(path string) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(files{})
	schema, err := compiler.Compile(strings.ReplaceAll(path, "#", "%23"))
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		err = load.Err
	}
	if err != nil {
		return nil, cause.New(sayBadSchema, path, words.Clip(err.Error(), 300))
	}
	return schema, nil
}

func validate(schema *jsonschema.Schema, path string, doc any) error {
	err := schema.Validate(doc)
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	return cause.New(sayWrongShape, filepath.Base(path), strings.Join(faults(invalid, nil), "; "))
}

// faults adds the innermost objections to list.
func faults(e *jsonschema.ValidationError, list []string) []string {
	if len(e.Causes) == 0 {
		return append(list, words.Clip(e.Error(), 200))
	}
	for _, inner := range e.Causes {
		if len(list) < maxFaults {
			list = faults(inner, list)
		}
	}
	return list
}
