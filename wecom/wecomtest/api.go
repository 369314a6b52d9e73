package wecomtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

const maxRequest = 32 << 20 // bytes

// answer is the outcome of a frame or an API call.
type answer struct {
	code   int
	fields object
	file   *file // served in place of JSON
}

func refuse(code int) answer { return answer{code: code} }

// errmsg ends, like WeCom's, in a hint, the caller's address and a link.
func errmsg(code int) string {
	if code == 0 {
		return "ok"
	}
	return fmt.Sprintf("refused, hint: [1700000000], from ip: %s, more info at https://open.work.weixin.qq.com/devtool/query?e=%d", CallerIP, code)
}

// CallerIP is the address from which every call seems to come.
const CallerIP = "203.0.113.7"

// FailNext makes the next call to an app's or a webhook's API end in this HTTP
// status, without effect. Calls to it add up.
func (s *Server) FailNext(status int) {
	defer s.lock()()
	s.failures = append(s.failures, status)
}

// api serves one endpoint. Like WeCom, it refuses with status 200.
func (s *Server) api(handle func(*http.Request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(io.LimitReader(r.Body, maxRequest)) // not under the lock
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		a, status := s.call(r, handle)
		switch {
		case status != http.StatusOK:
			http.Error(w, http.StatusText(status), status)
		case a.code == loseAnswer:
			panic(http.ErrAbortHandler)
		case a.file != nil:
			serveFile(w, a.file.name, a.file.data)
		default:
			reply := object{"errcode": a.code, "errmsg": errmsg(a.code)}
			for k, v := range a.fields {
				reply[k] = v
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(reply.bytes())
		}
	}
}

// loseAnswer, as a code, breaks the connection in place of answering.
const loseAnswer = -999

func (s *Server) call(r *http.Request, handle func(*http.Request) answer) (a answer, status int) {
	defer s.lock()()
	if len(s.failures) > 0 {
		status, s.failures = s.failures[0], s.failures[1:]
		return a, status
	}
	return handle(r), http.StatusOK
}

// receiveUpload keeps the multipart part "media".
func (s *Server) receiveUpload(owner string, r *http.Request) answer {
	form, err := r.MultipartReader()
	if err != nil {
		return refuse(44001)
	}
	part, err := form.NextPart()
	if err != nil || part.FormName() != "media" || part.FileName() == "" {
		return refuse(44001)
	}
	f := file{owner: owner, kind: r.URL.Query().Get("type"), name: part.FileName()}
	if f.data, err = io.ReadAll(part); err != nil {
		return refuse(44001)
	}
	if code := f.code(); code != 0 {
		return refuse(code)
	}
	return answer{fields: object{"type": f.kind, "media_id": s.keep(f), "created_at": fmt.Sprint(s.now().Unix())}}
}

// post is a message from the program, through any of the protocols.
type post struct {
	Type string `json:"msgtype"`

	ChatID   string `json:"chatid"`
	ChatType int    `json:"chat_type"`

	ToUser         string      `json:"touser"`
	AgentID        json.Number `json:"agentid"` // a number or a string
	DuplicateCheck int         `json:"enable_duplicate_check"`
	CheckSeconds   int         `json:"duplicate_check_interval"`

	MsgID string `json:"msgid"` // a customer-service account's

	payload payload // what stands under the name of its Type
}

type payload struct {
	Content string
	MediaID string `json:"media_id"`
	Base64  []byte
	MD5     string

	ID     string // a stream's
	Finish bool

	TaskID    string                       `json:"task_id"` // a card's
	MainTitle struct{ Title, Desc string } `json:"main_title"`
	SubTitle  string                       `json:"sub_title_text"`
	Buttons   []struct{ Text, Key string } `json:"button_list"`
}

func parsePost(data []byte) (p post, ok bool) {
	var fields map[string]json.RawMessage
	return p, json.Unmarshal(data, &p) == nil && json.Unmarshal(data, &fields) == nil && json.Unmarshal(fields[p.Type], &p.payload) == nil
}

func isMedia(msgtype string) bool {
	return msgtype == "image" || msgtype == "voice" || msgtype == "video" || msgtype == "file"
}

// mediaBubble returns the upload that p refers to, or an errcode.
func (s *Server) mediaBubble(owner string, p post) (Bubble, int) {
	if f := s.media(owner, p.payload.MediaID); f != nil && f.kind == p.Type {
		return f.bubble(), 0
	}
	return Bubble{}, 40007
}

// textBubble returns p's text, or an errcode.
func textBubble(p post, limit int) (Bubble, int) {
	switch {
	case p.payload.Content == "":
		return Bubble{}, 44004
	case len(p.payload.Content) > limit:
		return Bubble{}, 40058
	}
	return Bubble{Type: p.Type, Text: visible(p.payload.Content)}, 0
}
