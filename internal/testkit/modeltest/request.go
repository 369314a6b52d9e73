package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Dialect is one of the APIs.
type Dialect string

// The dialects.
const (
	Anthropic Dialect = "anthropic"
	Responses Dialect = "responses"
	Chat      Dialect = "chat"
	Gemini    Dialect = "gemini"
)

func dialectOf(path string) Dialect {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return Anthropic
	case strings.HasSuffix(path, "/responses"):
		return Responses
	case strings.HasSuffix(path, "/chat/completions"):
		return Chat
	case strings.HasSuffix(path, ":streamGenerateContent"), strings.HasSuffix(path, ":generateContent"):
		return Gemini
	}
	return ""
}

// Request is what the model was sent, in the same form for every dialect.
type Request struct {
	Dialect Dialect
	Model   string
	Stream  bool

	System   string // system and developer text
	Text     string // all text in order: system, history and tool results
	LastUser string // the newest run of user text
	// Results are the tool results since LastUser, so there are none in the
	// first request of a turn.
	Results []string
	// Tools are the names of the tools on offer. One in a namespace is listed as
	// "namespace.name".
	Tools  []string
	Images []string // the media type of each picture

	Header http.Header
	Body   []byte
}

// sideMarks occur in the requests that agents make for their own ends.
var sideMarks = []string{
	"title generator", "generate a title", "generate a concise", "generate a short", "short title",
	"concise title", "descriptive title", "session title", "next_speaker", "task routing ai",
}

// side reports whether an agent made the request for itself, not for the user.
func (r Request) side() bool {
	if strings.Contains(r.LastUser, "[SUGGESTION MODE") {
		return true
	}
	if len(r.Tools) > 0 {
		return false
	}
	text := strings.ToLower(r.Text)
	return slices.ContainsFunc(sideMarks, func(mark string) bool { return strings.Contains(text, mark) })
}

// body has the fields of all four dialects, which do not clash.
type body struct {
	Model             string `json:"model"`
	Stream            bool   `json:"stream"`
	System            nodes  `json:"system"`
	Instructions      nodes  `json:"instructions"`
	SystemInstruction nodes  `json:"systemInstruction"`
	Messages          nodes  `json:"messages"`
	Input             nodes  `json:"input"`
	Contents          nodes  `json:"contents"`
	Tools             []tool `json:"tools"`
}

type tool struct {
	Type         string `json:"type"`
	Name         string `json:"name"`
	Function     *tool  `json:"function"`
	Declarations []tool `json:"functionDeclarations"`
	Tools        []tool `json:"tools"`
}

func toolNames(prefix string, tools []tool) []string {
	var names []string
	for _, t := range tools {
		switch {
		case t.Function != nil:
			names = append(names, t.Function.Name)
		case t.Declarations != nil:
			names = append(names, toolNames("", t.Declarations)...)
		case t.Tools != nil:
			names = append(names, toolNames(t.Name+".", t.Tools)...)
		default:
			names = append(names, prefix+cmp.Or(t.Name, t.Type))
		}
	}
	return names
}

// node is a message or a part of one.
type node struct {
	Type    string `json:"type"`
	Role    string `json:"role"`
	Text    string `json:"text"`
	Content nodes  `json:"content"`
	Parts   nodes  `json:"parts"`
	Output  nodes  `json:"output"`
	Tools   []tool `json:"tools"` // Codex offers some models their tools in the input

	FunctionResponse *struct {
		Response json.RawMessage `json:"response"`
	} `json:"functionResponse"`
	Source struct {
		MediaType string `json:"media_type"`
	} `json:"source"`
	InlineData struct {
		MIMEType string `json:"mimeType"`
	} `json:"inlineData"`
	ImageURL json.RawMessage `json:"image_url"`
}

// nodes is written as a list, as one node or as plain text.
type nodes []node

func (n *nodes) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*n = make(nodes, 1)
		return json.Unmarshal(data, &(*n)[0].Text)
	case '{':
		*n = make(nodes, 1)
		return json.Unmarshal(data, &(*n)[0])
	}
	return json.Unmarshal(data, (*[]node)(n))
}

func (n node) imageType() string {
	if _, rest, ok := strings.Cut(string(n.ImageURL), "data:"); ok {
		mediaType, _, _ := strings.Cut(rest, ";")
		return mediaType
	}
	return cmp.Or(n.Source.MediaType, n.InlineData.MIMEType)
}

func parse(dialect Dialect, path string, header http.Header, data []byte) (Request, error) {
	var b body
	if err := json.Unmarshal(data, &b); err != nil {
		return Request{}, fmt.Errorf("not a request of the %s API: %w", dialect, err)
	}
	if dialect == Gemini {
		model, method, _ := strings.Cut(path[strings.LastIndex(path, "/")+1:], ":")
		b.Model, b.Stream = model, method == "streamGenerateContent"
	}
	var f flattener
	for _, n := range slices.Concat(b.System, b.Instructions, b.SystemInstruction) {
		n.Role = "system"
		f.add("", n)
	}
	for _, n := range slices.Concat(b.Messages, b.Input, b.Contents) {
		f.add("user", n)
		b.Tools = append(b.Tools, n.Tools...)
	}
	return Request{
		Dialect: dialect, Model: b.Model, Stream: b.Stream,
		System: strings.Join(f.system, "\n"), Text: strings.Join(f.all, "\n"), LastUser: strings.Join(f.user, "\n"),
		Results: f.results, Tools: toolNames("", b.Tools), Images: f.images,
		Header: header, Body: data,
	}, nil
}

// flattener reads a conversation from its start.
type flattener struct {
	all, system, user, results, images []string

	answered bool // the model has spoken since the newest user text
}

func (f *flattener) add(role string, n node) {
	role = cmp.Or(n.Role, role)
	if mediaType := n.imageType(); mediaType != "" {
		f.images = append(f.images, mediaType)
	}
	children := slices.Concat(n.Content, n.Parts, n.Output)
	switch {
	case n.FunctionResponse != nil:
		f.addResult(string(n.FunctionResponse.Response))
	case role == "tool" || n.Type == "tool_result" || strings.HasSuffix(n.Type, "_output"):
		var inner flattener
		for _, child := range children {
			inner.add("", child)
		}
		f.images = append(f.images, inner.images...)
		f.addResult(strings.Join(inner.all, "\n"))
	case n.Type == "reasoning":
	case n.Text != "":
		f.addText(role, n.Text)
	default:
		for _, child := range children {
			f.add(role, child)
		}
	}
}

func (f *flattener) addResult(text string) {
	f.all = append(f.all, text)
	f.results = append(f.results, text)
	f.answered = true
}

func (f *flattener) addText(role, text string) {
	f.all = append(f.all, text)
	switch role {
	case "system", "developer":
		f.system = append(f.system, text)
	case "user":
		if len(f.results) > 0 && strings.HasPrefix(strings.TrimSpace(text), "<system-reminder>") {
			return // the agent's own note on a tool result
		}
		if f.answered {
			f.user, f.results, f.answered = nil, nil, false
		}
		f.user = append(f.user, text)
	default:
		f.answered = true
	}
}
