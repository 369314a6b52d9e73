package api

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"wegate/internal/chat"
)

const (
	maxTextBytes  = 1 << 20
	maxUploads    = 16 // in one message
	maxModelBytes = 256
)

// request is what wegate takes from a chat completion request.
type request struct {
	model      string
	stream     bool
	text       string
	uploads    []upload
	unreadable bool
}

// upload is a file that came inside a request.
type upload struct {
	kind chat.MediaKind
	name string
	data []byte
}

// contentPart is one element of a message's content.
type contentPart struct {
	Type     string   `json:"type"`
	Text     string   `json:"text"`
	ImageURL imageURL `json:"image_url"`
	Audio    struct {
		Data   string `json:"data"`
		Format string `json:"format"`
	} `json:"input_audio"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file"`
}

// imageURL is {"url": "..."}, or from some clients the bare string.
type imageURL struct {
	URL string `json:"url"`
}

func (u *imageURL) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &u.URL)
	}
	type object imageURL
	return json.Unmarshal(data, (*object)(u))
}

func isPlainUTF8(body []byte) bool {
	return utf8.Valid(body) && !bytes.HasPrefix(body, []byte("\ufeff")) && bytes.IndexByte(body, 0) < 0
}

// parseRequest keeps only the newest user message, since wegate has the history.
// With no such message the text is empty, as from a button with no payload.
func parseRequest(body []byte) (request, *refusal) {
	var wire struct {
		Model    string `json:"model"`
		Stream   bool   `json:"stream"`
		Messages []struct {
			Role    string          `json:"role"`
			Content json.RawMessage `json:"content"`
		} `json:"messages"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return request{}, badJSON(err)
	}
	if wire.Messages == nil {
		return request{}, badRequest(`messages is missing. Send {"messages": [{"role": "user", "content": "..."}]}.`)
	}
	if len(wire.Model) > maxModelBytes {
		return request{}, badRequest("model is longer than %d bytes. Name a project, or %q.", maxModelBytes, anyProject)
	}
	req := request{model: wire.Model, stream: wire.Stream}
	for _, m := range slices.Backward(wire.Messages) {
		if m.Role == "" {
			return request{}, badRequest(`A message has no role. Add "role": "user".`)
		}
		if strings.EqualFold(m.Role, "user") {
			if e := req.readContent(m.Content); e != nil {
				return request{}, e
			}
			break
		}
	}
	if len(req.text) > maxTextBytes {
		return request{}, refuse(http.StatusRequestEntityTooLarge, "request_too_large", "The message's text is larger than %d MB. Send it as a file part.", maxTextBytes>>20)
	}
	return req, nil
}

func badJSON(err error) *refusal {
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("%s cannot be a JSON %s. Follow OpenAI's chat completions format.", cmp.Or(e.Field, "The body or the content"), e.Value)
	}
	return badRequest("The body is not JSON (%v). Follow OpenAI's chat completions format.", err)
}

func (r *request) readContent(content json.RawMessage) *refusal {
	parts := []contentPart{{Type: "text"}}
	var into any = &parts[0].Text
	if bytes.HasPrefix(content, []byte("[")) {
		parts, into = nil, &parts
	}
	if len(content) > 0 {
		if err := json.Unmarshal(content, into); err != nil {
			return badJSON(err)
		}
	}
	var texts []string
	for _, part := range parts {
		text, e := r.readPart(part)
		if e != nil {
			return e
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	r.text = strings.Join(texts, "\n")
	return nil
}

func (r *request) readPart(p contentPart) (text string, e *refusal) {
	switch address := p.ImageURL.URL; {
	case p.Type == "text" || p.Type == "input_text":
		return p.Text, nil
	case strings.HasPrefix(address, "data:"):
		return "", r.attach(chat.Image, "image"+imageExtension(address), address)
	case address != "":
		// Fetching it would let a client reach whatever this machine can.
		return "[image, not downloaded: " + address + "]", nil
	case p.Audio.Data != "":
		return "", r.attach(chat.Audio, "voice."+cmp.Or(p.Audio.Format, "wav"), p.Audio.Data)
	case p.File.Data != "":
		return "", r.attach(chat.File, p.File.Name, p.File.Data)
	}
	r.unreadable = true
	return "", nil
}

// attach takes base64, bare or in a data: URL.
func (r *request) attach(kind chat.MediaKind, name, encoded string) *refusal {
	if len(r.uploads) == maxUploads {
		return badRequest("The message has more than %d files. Send them in several messages.", maxUploads)
	}
	if strings.HasPrefix(encoded, "data:") {
		_, encoded, _ = strings.Cut(encoded, ";base64,")
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(encoded, "-_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(encoded, "=\r\n "))
	if err != nil || len(data) == 0 {
		return badRequest("The %s part holds no valid base64. Send it as data:TYPE;base64,DATA.", kind)
	}
	r.uploads = append(r.uploads, upload{kind, name, data})
	return nil
}

func imageExtension(dataURL string) string {
	for _, format := range []string{"png", "gif", "webp", "bmp", "heic", "avif"} {
		if strings.HasPrefix(dataURL, "data:image/"+format) {
			return "." + format
		}
	}
	return ".jpg"
}
