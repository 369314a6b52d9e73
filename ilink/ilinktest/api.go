package ilinktest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Endpoint is one kind of call, named by its path.
type Endpoint string

// The endpoints.
const (
	GetQRCode    Endpoint = "/ilink/bot/get_bot_qrcode"
	GetQRStatus  Endpoint = "/ilink/bot/get_qrcode_status"
	GetUpdates   Endpoint = "/ilink/bot/getupdates"
	SendMessage  Endpoint = "/ilink/bot/sendmessage"
	GetUploadURL Endpoint = "/ilink/bot/getuploadurl"
	GetConfig    Endpoint = "/ilink/bot/getconfig"
	SendTyping   Endpoint = "/ilink/bot/sendtyping"
	NotifyStart  Endpoint = "/ilink/bot/msg/notifystart"
	NotifyStop   Endpoint = "/ilink/bot/msg/notifystop"
	Upload       Endpoint = "/c2c/upload"
	Download     Endpoint = "/c2c/download"
)

const maxRequestBytes = 256 << 20

// Call is a request that reached the server.
type Call struct {
	Endpoint Endpoint
	At       time.Time
	Method   string
	Host     string
	Query    url.Values
	Header   http.Header
	Body     []byte // empty for Upload
}

// Calls returns the requests to an endpoint so far, failed ones included.
func (s *Server) Calls(e Endpoint) (calls []Call) {
	for _, c := range read(s, func() []Call { return s.calls }) {
		if c.Endpoint == e {
			calls = append(calls, c)
		}
	}
	return calls
}

// Violations lists how clients have broken the protocol: a wrong method, a
// missing header, a token sent to the CDN. A good client leaves it empty.
func (s *Server) Violations() []string {
	return read(s, func() []string { return slices.Clone(s.problems) })
}

// object is a response. These are built loosely, since their shape is what varies.
type object = map[string]any

// refusal is an error that the API reports with HTTP 200.
type refusal struct {
	code    int
	message string
}

var (
	staleToken    = &refusal{-14, "session timeout"}
	invalid       = &refusal{-2, "invalid arguments"}
	prepareFailed = &refusal{-2, "prepare failed"}
)

// request is a Call while it is being served.
type request struct {
	Call
	ctx context.Context
	bot *bot // nil during a login
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	req := &request{ctx: r.Context(), Call: Call{
		Endpoint: Endpoint(r.URL.Path), Method: r.Method, Host: r.Host, Query: r.URL.Query(), Header: r.Header, Body: body,
	}}
	var fault *injection
	s.update(func() {
		req.At = s.now()
		record := req.Call
		if req.Endpoint == Upload {
			record.Body = nil
		}
		s.calls = append(s.calls, record)
		fault = s.nextFault(req.Endpoint)
	})
	if fault != nil {
		s.misbehave(w, req, fault)
		return
	}
	s.route(w, req)
}

func (s *Server) route(w http.ResponseWriter, r *request) {
	if r.Endpoint == Upload || r.Endpoint == Download {
		s.serveCDN(w, r)
		return
	}
	handle := s.handler(r.Endpoint)
	if handle == nil {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	if problem := violation(r); problem != "" {
		s.violated(w, r, http.StatusBadRequest, problem)
		return
	}
	if r.Endpoint != GetQRCode && r.Endpoint != GetQRStatus {
		token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if r.bot = read(s, func() *bot { return s.bots[token] }); r.bot == nil || !bearer {
			s.respond(w, nil, staleToken)
			return
		}
	}
	body, refused := handle(r)
	s.respond(w, body, refused)
}

func (s *Server) handler(e Endpoint) func(*request) (object, *refusal) {
	switch e {
	case GetQRCode:
		return s.locked(s.newQR)
	case GetQRStatus:
		return s.qrStatus
	case GetUpdates:
		return s.getUpdates
	case SendMessage:
		return s.locked(s.sendMessage)
	case GetUploadURL:
		return s.locked(s.getUploadURL)
	case GetConfig:
		return s.locked(s.getConfig)
	case SendTyping:
		return s.locked(s.sendTyping)
	case NotifyStart, NotifyStop:
		return s.locked(notify)
	}
	return nil
}

func (s *Server) locked(handle func(*request) (object, *refusal)) func(*request) (object, *refusal) {
	return func(r *request) (body object, refused *refusal) {
		s.update(func() { body, refused = handle(r) })
		return body, refused
	}
}

func (s *Server) violated(w http.ResponseWriter, r *request, status int, problem string) {
	s.update(func() { s.problems = append(s.problems, fmt.Sprintf("%s: %s", r.Endpoint, problem)) })
	http.Error(w, problem, status)
}

// violation says what is wrong with the form of an API request.
func violation(r *request) string {
	isNumber := func(s string) bool { _, err := strconv.ParseUint(s, 10, 32); return err == nil }
	uin, _ := base64.StdEncoding.DecodeString(r.Header.Get("X-WECHAT-UIN"))
	login := r.Endpoint == GetQRCode || r.Endpoint == GetQRStatus
	var body struct {
		BaseInfo struct {
			Version string `json:"channel_version"`
		} `json:"base_info"`
	}
	switch {
	case r.Header.Get("iLink-App-Id") != "bot" || !isNumber(r.Header.Get("iLink-App-ClientVersion")):
		return "wrong iLink-App-Id or iLink-App-ClientVersion"
	case login && r.Header.Get("Authorization") != "":
		return "a login carries no token"
	case login && r.Method == http.MethodGet:
		return ""
	case r.Method != http.MethodPost || r.Endpoint == GetQRStatus:
		return "wrong method " + r.Method
	case r.Header.Get("Content-Type") != "application/json" || r.Header.Get("AuthorizationType") != "ilink_bot_token":
		return "wrong Content-Type or AuthorizationType"
	case !isNumber(string(uin)):
		return "X-WECHAT-UIN is not base64 of a decimal uint32"
	case json.Unmarshal(r.Body, &body) != nil:
		return "the body is not a JSON object"
	case !login && body.BaseInfo.Version == "":
		return "no base_info.channel_version"
	}
	return ""
}

func (s *Server) respond(w http.ResponseWriter, body object, refused *refusal) {
	b := read(s, func() Behavior { return s.behavior })
	if body == nil {
		body = object{}
	}
	if b.RetZero {
		body["ret"] = 0
	}
	if len(body) > 1 { // the bare successes stay as they are reported
		body["future_field"] = object{"unknown": []int{1}}
	}
	if refused != nil {
		body = refused.render(b)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may be gone
}

func (r *refusal) render(b Behavior) object {
	body, style := object{}, b.Errors
	if style == AsReported && r.code == staleToken.code {
		style = InErrCode
	}
	if style != InErrCode {
		body["ret"] = r.code
	}
	if style == InErrCode || style == InBoth {
		body["errcode"] = r.code
	}
	if !b.NoErrMsg && r.message != "" {
		body["errmsg"] = r.message
	}
	return body
}

// wireID is a message id in the form that the Behavior asks for.
func (s *Server) wireID(id string) any {
	if s.behavior.StringIDs {
		return id
	}
	if n, err := strconv.ParseUint(id, 10, 64); err == nil {
		return n
	}
	return id
}
