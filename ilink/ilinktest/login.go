package ilinktest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	qrLife     = 5 * time.Minute
	wrongCodes = 3 // block a QR code
)

// Scan is how a login goes on the phone. The zero Scan confirms at once. If the
// gateway showed this user's token with its QR request, it is told that it is
// already linked; otherwise the user gets a new bot, and the old token fails.
type Scan struct {
	// Statuses are answered first, one for each poll: "scaned", "wait", or any
	// other. After "expired" or "verify_code_blocked" the scan moves to the next QR code.
	Statuses []string
	// Redirect sends the gateway to OtherURL; the first host then only says "wait".
	Redirect bool
	// Code is the digits that the phone shows. Three wrong ones block the QR code.
	Code string
	// CodeStatus is the status that asks for them; default "need_verifycode".
	CodeStatus string
	// BaseURL is confirmed as baseurl; default the server's URL.
	BaseURL string
	// Omit names fields to leave out of the confirmation, such as "ilink_bot_id".
	Omit []string
}

type scan struct {
	Scan
	phone *Phone
}

type qr struct {
	issued      time.Time
	knownTokens []string
	scan        *scan
	redirected  bool
	verified    bool
	wrong       int
	final       object // the answer from now on
}

// Scan makes the user scan the next QR code whose status is asked for, which may
// be one that is already showing. It does not wait.
func (p *Phone) Scan(how Scan) {
	p.s.update(func() { p.s.scans = append(p.s.scans, &scan{how, p}) })
}

func (s *Server) newQR(r *request) (object, *refusal) {
	var req struct {
		Tokens []string `json:"local_token_list"`
	}
	if r.Query.Get("bot_type") != "3" || len(r.Body) > 0 && json.Unmarshal(r.Body, &req) != nil || len(req.Tokens) > 10 {
		return nil, invalid
	}
	handle := randomHex()
	s.qrs[handle] = &qr{issued: s.now(), knownTokens: req.Tokens}
	return object{"qrcode": handle, "qrcode_img_content": s.URL + "/q/" + handle[:8]}, nil
}

func (s *Server) qrStatus(r *request) (body object, _ *refusal) {
	q := read(s, func() *qr { return s.qrs[r.Query.Get("qrcode")] })
	if q == nil {
		return status("expired"), nil
	}
	s.hold(r.ctx, read(s, func() Behavior { return s.behavior }).PollHold, func() bool {
		return q.scan != nil || q.final != nil || len(s.scans) > 0 || s.now().Sub(q.issued) > qrLife
	})
	s.update(func() {
		if r.ctx.Err() == nil { // a gateway that has gone uses up no scan
			body = s.advance(q, r)
		}
	})
	return body, nil
}

func status(s string) object { return object{"status": s} }

// advance takes a QR code one step on. It returns a fresh object each time.
func (s *Server) advance(q *qr, r *request) object {
	if q.final == nil && s.now().Sub(q.issued) > qrLife {
		s.end(q, "expired")
	}
	if q.final == nil && q.scan == nil && len(s.scans) > 0 {
		q.scan, s.scans = s.scans[0], s.scans[1:]
	}
	otherHost := strings.TrimPrefix(s.OtherURL, "http://")
	switch sc, code := q.scan, r.Query.Get("verify_code"); {
	case q.final != nil:
	case sc == nil, q.redirected && r.Host != otherHost:
		return status("wait")
	case len(sc.Statuses) > 0:
		next := sc.Statuses[0]
		sc.Statuses = sc.Statuses[1:]
		if next != "expired" && next != "verify_code_blocked" {
			return status(next)
		}
		s.end(q, next)
	case sc.Redirect && !q.redirected:
		q.redirected = true
		return object{"status": "scaned_but_redirect", "redirect_host": otherHost}
	case sc.Code == "" || q.verified:
		q.final = s.confirm(q)
	case code == sc.Code:
		q.verified = true
		return status("scaned")
	default:
		if code != "" {
			q.wrong++
		}
		if q.wrong < wrongCodes {
			return status(cmp.Or(sc.CodeStatus, "need_verifycode"))
		}
		s.end(q, "verify_code_blocked")
	}
	return maps.Clone(q.final)
}

// end kills a QR code, and leaves its scan for the next.
func (s *Server) end(q *qr, why string) {
	q.final = status(why)
	if q.scan != nil {
		s.scans = slices.Insert(s.scans, 0, q.scan)
	}
}

func (s *Server) confirm(q *qr) object {
	p := q.scan.phone
	if p.owner == p && s.bots[p.bot.token] != nil && slices.Contains(q.knownTokens, p.bot.token) {
		return status("binded_redirect")
	}
	p.link()
	body := object{
		"status": "confirmed", "bot_token": p.bot.token, "ilink_bot_id": p.bot.id,
		"ilink_user_id": p.UserID, "baseurl": cmp.Or(q.scan.BaseURL, s.URL),
	}
	for _, field := range q.scan.Omit {
		delete(body, field)
	}
	return body
}
