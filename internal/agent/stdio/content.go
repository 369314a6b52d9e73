package stdio

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Content is the text of a tool's result. It arrives as a string, or as a list
// of MCP's content blocks.
type Content string

// UnmarshalJSON takes any other shape for no text.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct {
		Text     string
		Resource struct{ Text string }
	}
	Decode(data, &blocks)
	var texts []string
	for _, block := range blocks {
		if text := cmp.Or(block.Text, block.Resource.Text); text != "" {
			texts = append(texts, text)
		}
	}
	*c = Content(strings.Join(texts, "\n"))
	return nil
}
