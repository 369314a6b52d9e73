package failure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"wegate/internal/util/redact"
)

const (
	maxPayload = 32 << 10 // bytes of an error that are classified
	maxDetail  = 400      // characters of its message that are kept
	maxBraces  = 8        // places in a text at which JSON is looked for
	// longWait is the wait from which a rate limit is a usage window.
	longWait = time.Hour
)

// FromHTTP classifies a provider's response, or one event of its stream. It
// returns nil for a 2xx response that holds no error. The words of a model's
// answer are never looked at.
func FromHTTP(status int, header http.Header, body []byte) *Error {
	success := status/100 == 2
	if success {
		if body = errorInside(body); body == nil {
			return nil
		}
	}
	r := read(string(body))
	if !success {
		r.status = status
	}
	e := r.classify(header, time.Now())
	e.Status = cmp.Or(r.status, status)
	if !success {
		e.Detail = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, e.Detail))
	}
	return e
}

// FromText classifies an error message that a terminal agent passed on, which
// often quotes a status or a body. It never returns nil.
func FromText(text string) *Error {
	return read(text).classify(nil, time.Now())
}

var rawRefusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:api error|error code|unexpected status):? [45]\d\d\b[^\n{]{0,40}\{.*\}(?:, url: \S+)?$`)
})

// InReply returns the provider's refusal that a program has passed off as its
// answer, or nil. An answer may well talk about errors, so the whole of it must
// be one line with a status and a raw body.
func InReply(reply string) error {
	reply = strings.TrimSpace(reply)
	if len(reply) > maxPayload || !strings.Contains(reply, "{") || !rawRefusal().MatchString(reply) {
		return nil
	}
	return FromText(reply)
}

// errorInside returns the part of a successful response that reports an error.
func errorInside(body []byte) []byte {
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("[")) { // Gemini wraps its object in an array
		var list []json.RawMessage
		if json.Unmarshal(body, &list) != nil || len(list) == 0 {
			return nil
		}
		body = list[0]
	}
	var v struct {
		Error    json.RawMessage `json:"error"`
		Code     json.RawMessage `json:"code"`
		Message  string          `json:"message"`
		Msg      string          `json:"msg"`
		BaseResp struct {
			Code int    `json:"status_code"`
			Text string `json:"status_msg"`
		} `json:"base_resp"`
		Choices []struct {
			Finish string          `json:"finish_reason"`
			Error  json.RawMessage `json:"error"`
		} `json:"choices"`
	}
	_ = json.Unmarshal(body, &v) // a field of another type must not hide the rest
	switch {
	case isSet(v.Error):
		return v.Error
	case v.BaseResp.Code != 0:
		return fmt.Appendf(nil, "%s (%d)", v.BaseResp.Text, v.BaseResp.Code)
	case len(v.Choices) == 0 && isSet(v.Code) && v.Message+v.Msg != "":
		return body
	}
	for _, c := range v.Choices {
		if isSet(c.Error) {
			return c.Error
		}
		switch c.Finish {
		case "error", "network_error", "insufficient_system_resource", "content_filter", "sensitive":
			return []byte("finish_reason: " + c.Finish)
		}
	}
	return nil
}

// isSet reports whether an error or code field says that something is wrong.
func isSet(field json.RawMessage) bool {
	switch string(field) {
	case "", "null", "false", "{}", `""`, "0", `"0"`, "200", `"200"`:
		return false
	}
	return true
}

// A report is an error with its envelope taken off.
type report struct {
	status  int    // as stated in the text; zero if not
	message string // the sentence meant for people
	text    string // everything, with JSON flattened to "key: value" lines
	page    bool   // a web page, whose words are not evidence
}

var statusPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|(?:\bhttp(?:/[\d.]+)?|status(?:[ _]?code)?|error|\bcode|failed)["']?[ :=(\[]+)([45]\d\d)(?:$|[^\w.,]|[.,](?:$|\D))`)
})

func read(payload string) report {
	payload = strings.TrimSpace(payload[:min(len(payload), maxPayload)])
	if !utf8.ValidString(payload) && len(payload) < maxPayload {
		payload, _ = simplifiedchinese.GB18030.NewDecoder().String(payload) // it replaces what it cannot read
	}
	r := report{text: payload, message: payload}
	if start := strings.ToLower(payload[:min(len(payload), 15)]); strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<html") {
		return report{page: true, message: "a web page in place of an answer"}
	}
	r.flattenJSON(payload)
	if m := statusPattern().FindStringSubmatch(r.text); m != nil {
		r.status, _ = strconv.Atoi(m[1])
	}
	return r
}

// flattenJSON decodes the first JSON object in the payload, if there is one.
func (r *report) flattenJSON(payload string) {
	for at, tries := 0, 0; tries < maxBraces; at, tries = at+1, tries+1 {
		i := strings.IndexByte(payload[at:], '{')
		if i < 0 {
			return
		}
		at += i
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(payload[at:])).Decode(&object) != nil {
			continue
		}
		before, after := strings.TrimLeft(payload[:at], "[ \n"), payload[at+len(object):]
		lines, message := flatten(object)
		r.text = before + "\n" + lines + after
		if message != "" {
			r.message = before + message
		}
		return
	}
}

// flatten lists the values in valid JSON, each after the key nearest before it,
// and picks out the first message.
func flatten(data []byte) (lines, message string) {
	var b strings.Builder
	var key string
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	for {
		token, err := d.Token()
		if err != nil {
			return b.String(), message
		}
		if _, ok := token.(json.Delim); ok || token == nil {
			continue
		}
		value := fmt.Sprint(token)
		if bytes.HasPrefix(bytes.TrimLeft(data[d.InputOffset():], " \t\r\n"), []byte(":")) {
			key = value
			continue
		}
		b.WriteString(key + ": " + value + "\n")
		switch key {
		case "message", "msg", "status_msg", "error", "detail":
			message = cmp.Or(message, value)
		}
	}
}

func (r report) classify(header http.Header, now time.Time) *Error {
	folded := strings.ToLower(strings.ReplaceAll(r.text, "’", "'"))
	e := &Error{Status: r.status, Detail: shorten(redact.Error(r.message))}
	e.Class, e.Cause = judge(folded, r.status)
	if r.page && !e.Class.Temporary() && r.status != http.StatusUnauthorized && e.Cause != ProxyLogin {
		e.Class, e.Cause = Other, Garbled // a proxy's or a firewall's page, or a wrong address
	}
	e.RetryAfter = cmp.Or(headerWait(header, now), statedWait(folded))
	if e.Class == RateLimit && e.RetryAfter >= longWait {
		e.Class = UsageWindow
	}
	if e.Class == UsageWindow {
		e.ResetsAt = resetTime(r.text, header, now)
		// A daily quota may come with a retry delay of seconds, which is not its reset.
		if e.ResetsAt.IsZero() && e.RetryAfter > time.Minute {
			e.ResetsAt = now.Add(e.RetryAfter)
		}
	}
	return e
}

func shorten(s string) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	if len(runes) > maxDetail {
		return string(runes[:maxDetail]) + "…"
	}
	return string(runes)
}
