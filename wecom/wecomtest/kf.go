package wecomtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// KFOptions are the choices for a [KF]. The zero value is the usual account.
type KFOptions struct {
	// PageSize is the most entries on one page of sync_msg, if that is fewer than
	// the caller asks for. Whatever the size, an empty page comes before each.
	PageSize int
	// NoQuota lifts the limit on calls to sync_msg without a token. WeCom gives no
	// figure for it; here it is 20 a minute.
	NoQuota bool
}

// KF is a customer-service account (微信客服). Its credentials and callbacks are
// those of its App. Its chats are named by the customer's external_userid.
type KF struct {
	Screen
	App      *App
	OpenKFID string

	options   KFOptions
	unmanaged bool
	history   []kfEntry
	customers map[string]*customer
	tokens    map[string]time.Time // of callbacks, with when each was issued
	polls     rate                 // calls to sync_msg without a token
	sentIDs   map[string]bool

	sendsToRefuse int
	answersToLose int
	lateFailures  []int
}

type kfEntry struct {
	at     time.Time
	fields object
}

type customer struct {
	wroteAt   time.Time
	sends     int // since wroteAt
	takenOver bool
}

// NewKF makes a customer-service account that the app manages.
func (a *App) NewKF(o KFOptions) *KF {
	defer a.server.lock()()
	k := &KF{
		Screen: newScreen(a.server), App: a, OpenKFID: newID("wk"), options: o,
		customers: map[string]*customer{}, tokens: map[string]time.Time{}, sentIDs: map[string]bool{},
	}
	a.kfs = append(a.kfs, k)
	return k
}

// SetManaged says whether the account is managed through the API, as it is at first.
func (k *KF) SetManaged(managed bool) {
	defer k.server.lock()()
	k.unmanaged = !managed
}

// RefuseNextSend makes the next send fail because WeCom is busy.
func (k *KF) RefuseNextSend() {
	defer k.server.lock()()
	k.sendsToRefuse++
}

// LoseNextAnswer lets the next send take effect, and then breaks its connection.
func (k *KF) LoseNextAnswer() {
	defer k.server.lock()()
	k.answersToLose++
}

// FailNextDelivery accepts the next send, does not show it, and then reports
// that in an event with this fail_type.
func (k *KF) FailNextDelivery(failType int) {
	defer k.server.lock()()
	k.lateFailures = append(k.lateFailures, failType)
}

func (a *App) listKF(r *http.Request) answer {
	var page struct{ Offset, Limit int }
	if json.NewDecoder(r.Body).Decode(&page) != nil || page.Offset < 0 || page.Limit < 1 || page.Limit > 100 {
		return refuse(40058)
	}
	list := []object{}
	for _, k := range a.kfs[min(page.Offset, len(a.kfs)):min(page.Offset+page.Limit, len(a.kfs))] {
		list = append(list, object{"open_kfid": k.OpenKFID, "name": "Test account", "manage_privilege": !k.unmanaged})
	}
	return answer{fields: object{"account_list": list}}
}

// kfAPI serves a call about the account that its body names.
func (s *Server) kfAPI(handle func(k *KF, body []byte) answer) http.Handler {
	return s.appAPI(func(a *App, r *http.Request) answer {
		body, _ := io.ReadAll(r.Body) // already in memory
		var named struct {
			ID string `json:"open_kfid"`
		}
		if json.Unmarshal(body, &named) != nil {
			return refuse(47001)
		}
		i := slices.IndexFunc(a.kfs, func(k *KF) bool { return k.OpenKFID == named.ID })
		switch {
		case i < 0:
			return refuse(95000)
		case a.kfs[i].unmanaged:
			return refuse(48007)
		}
		return handle(a.kfs[i], body)
	})
}

// Link returns the address that opens the chat.
func (k *KF) Link() string { return "https://work.weixin.qq.com/kfid/kfc" + k.OpenKFID[2:12] }

func (k *KF) link([]byte) answer { return answer{fields: object{"url": k.Link()}} }

// A cursor is the number of entries read, after a prefix that says whether the
// empty page before the next entry has been served.
const (
	beforeEmptyPage = "before-"
	afterEmptyPage  = "after-"
)

func (k *KF) sync(body []byte) answer {
	var request struct {
		Cursor, Token string
		Limit         int
	}
	if json.Unmarshal(body, &request) != nil || request.Limit < 0 || request.Limit > 1000 {
		return refuse(40058)
	}
	switch {
	case request.Token != "" && k.server.since(k.tokens[request.Token]) > 10*time.Minute:
		return refuse(CodeInvented)
	case request.Token == "" && !k.options.NoQuota && !k.polls.allow(k.server.now(), 20, 1200):
		return refuse(45009)
	}
	number, emptyServed := strings.CutPrefix(cmp.Or(request.Cursor, beforeEmptyPage+"0"), afterEmptyPage)
	next, err := strconv.Atoi(strings.TrimPrefix(number, beforeEmptyPage))
	if err != nil || next < 0 || next > len(k.history) {
		return refuse(CodeInvented)
	}
	if next < len(k.history) && !emptyServed {
		return syncPage([]object{}, afterEmptyPage+strconv.Itoa(next), true)
	}
	size := min(cmp.Or(request.Limit, 1000), cmp.Or(k.options.PageSize, 1000))
	list := []object{}
	for ; next < len(k.history) && len(list) < size; next++ {
		if entry := k.history[next]; k.server.since(entry.at) < 72*time.Hour {
			list = append(list, entry.fields)
		}
	}
	return syncPage(list, beforeEmptyPage+strconv.Itoa(next), next < len(k.history))
}

func syncPage(list []object, cursor string, more bool) answer {
	page := object{"msg_list": list, "next_cursor": cursor, "has_more": 0}
	if more {
		page["has_more"] = 1
	}
	return answer{fields: page}
}

var validMsgID = regexp.MustCompile(`^[0-9a-zA-Z_-]{0,32}$`)

func (k *KF) send(body []byte) answer {
	p, ok := parsePost(body)
	if !ok {
		return refuse(40008)
	}
	b, code := k.bubble(p)
	code = cmp.Or(code, k.sendCode(p))
	if code != 0 {
		return refuse(code)
	}
	if k.sendsToRefuse > 0 {
		k.sendsToRefuse--
		return refuse(-1)
	}
	id := cmp.Or(p.MsgID, newID("msg"))
	k.sentIDs[id] = true
	k.customers[p.ToUser].sends++
	if len(k.lateFailures) > 0 {
		k.event(p.ToUser, "msg_send_fail", object{"fail_msgid": id, "fail_type": k.lateFailures[0]})
		k.lateFailures = k.lateFailures[1:]
	} else {
		k.show(p.ToUser, b)
	}
	if k.answersToLose > 0 {
		k.answersToLose--
		return refuse(loseAnswer)
	}
	return answer{fields: object{"msgid": id}}
}

func (k *KF) bubble(p post) (Bubble, int) {
	switch {
	case p.Type == "text":
		return textBubble(p, 2048)
	case isMedia(p.Type):
		return k.server.mediaBubble(k.App.CorpID, p)
	}
	return Bubble{}, 40008
}

// sendCode returns the errcode for a send that the rules forbid, or 0.
func (k *KF) sendCode(p post) int {
	switch c := k.customers[p.ToUser]; {
	case !validMsgID.MatchString(p.MsgID):
		return 40058
	case c == nil:
		return 40096
	case k.sentIDs[p.MsgID]:
		return 95033
	case c.takenOver:
		return 95018
	case k.server.since(c.wroteAt) > 48*time.Hour:
		return 95002
	case c.sends >= 5:
		return 95001
	}
	return 0
}
