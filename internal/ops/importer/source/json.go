package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"wegate/internal/util/i18n"
)

// maxDepth bounds the nesting of a JSON file.
const maxDepth = 64

// parseJSON reads JSON as people leave it: with comments, final commas and line
// breaks in strings. Of a broken file it returns what came before the fault,
// less any list item that the fault cut short.
func parseJSON(text string) (tree, error) {
	in := json.NewDecoder(strings.NewReader(tidyJSON(unfence(text))))
	in.UseNumber()
	root, err := jsonValue(in, 0)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return tree{root}, i18n.Errorf(sayJSONCut)
	case err != nil:
		return tree{root}, i18n.Errorf(sayJSONBroken, in.InputOffset())
	}
	if _, err := in.Token(); !errors.Is(err, io.EOF) {
		return tree{root}, i18n.Errorf(sayAfterJSON)
	}
	return tree{root}, nil
}

func jsonValue(in *json.Decoder, depth int) (*yaml.Node, error) {
	token, err := in.Token()
	switch {
	case err != nil:
		return nil, err
	case depth > maxDepth:
		return nil, errors.New("nested too deeply")
	case token == json.Delim('{'):
		return jsonContent(in, &yaml.Node{Kind: yaml.MappingNode}, depth)
	case token == json.Delim('['):
		return jsonContent(in, &yaml.Node{Kind: yaml.SequenceNode}, depth)
	case token == nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}, nil
}

// jsonContent reads an object or array to its end. A fault may leave a last key
// without its value, which a tree passes over.
func jsonContent(in *json.Decoder, n *yaml.Node, depth int) (*yaml.Node, error) {
	for in.More() {
		child, err := jsonValue(in, depth+1)
		if err == nil || child != nil && n.Kind == yaml.MappingNode {
			n.Content = append(n.Content, child)
		}
		if err != nil {
			return n, err
		}
	}
	_, err := in.Token()
	return n, err
}

// tidyJSON drops comments and final commas, and escapes control characters in strings.
func tidyJSON(text string) string {
	out := make([]byte, 0, len(text))
	quoted, comma := false, -1 // comma is where in out one waits for a next value
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case quoted && c == '\\' && i+1 < len(text):
			i++
			out = append(out, c, text[i])
		case quoted && c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		case quoted:
			out, quoted = append(out, c), c != '"'
		case strings.HasPrefix(text[i:], "//"):
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment)
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, _ := strings.Cut(text[i+2:], "*/")
			i += len(comment) + 3
		case strings.HasPrefix(text[i:], "NaN") || strings.HasPrefix(text[i:], "Infinity"): // as Python writes them
			out, comma = append(out, "null"...), -1
			i += strings.IndexAny(text[i+1:], "Ny") + 1
		case c <= ' ':
			out = append(out, ' ')
		default:
			if comma >= 0 && (c == '}' || c == ']') {
				out[comma] = ' '
			}
			comma = -1
			if c == ',' {
				comma = len(out)
			}
			out, quoted = append(out, c), c == '"'
		}
	}
	return string(out)
}

var (
	sayJSONCut    = i18n.Phrase{ZH: "它的 JSON 不完整", EN: "its JSON is cut short"}
	sayJSONBroken = i18n.Phrase{ZH: "它的 JSON 在大约第 %d 字节处有错", EN: "its JSON is broken after about %d bytes"}
	sayAfterJSON  = i18n.Phrase{ZH: "它的 JSON 后面还有多余的文字", EN: "there is more text after its JSON"}
)
