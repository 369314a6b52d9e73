package wecom

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/silenceper/wechat/v2/work/kf/syncmsg"
)

const (
	// WeCom allows 1,000 messages on a page, but each may be a long chat record.
	syncPageSize = 100
	maxSyncPage  = 64 << 20 // bytes of JSON

	originCustomer = 3
)

// KFPage is one page of what has happened in a customer-service account. It
// leaves out what human agents wrote, and every event but a failed send.
type KFPage struct {
	Messages []KFMessage
	Failures []KFFailure
	// Cursor is where the next page starts.
	Cursor string
	// More says that another page follows, even if this one is empty.
	More bool
}

// KFMessage is something that a customer sent.
type KFMessage struct {
	ID     string
	From   string // the customer's external_userid
	SentAt time.Time
	Content
}

// KFFailure is a send that WeCom accepted, and then could not deliver.
type KFFailure struct {
	ID     string // as given to [KF.SendText]
	To     string
	Reason string
}

// Sync returns the page that starts at cursor. With none, it starts three days
// ago. Without the token of a recent callback, WeCom allows far fewer calls.
func (k *KF) Sync(ctx context.Context, cursor, token string) (KFPage, error) {
	request := struct {
		Account string `json:"open_kfid"`
		Cursor  string `json:"cursor,omitempty"`
		Token   string `json:"token,omitempty"`
		Limit   int    `json:"limit"`
	}{k.id, cursor, token, syncPageSize}
	var result struct {
		List   []json.RawMessage `json:"msg_list"`
		Cursor string            `json:"next_cursor"`
		More   int               `json:"has_more"`
	}
	err := k.corp.do(ctx, call{path: "kf/sync_msg", query: url.Values{}, json: request, maxAnswer: maxSyncPage}, &result)
	if err != nil {
		return KFPage{}, err
	}
	page := KFPage{Cursor: cursor, More: result.More != 0}
	if result.Cursor != "" {
		page.Cursor = result.Cursor
	}
	for _, entry := range result.List {
		page.add(entry)
	}
	return page, nil
}

// add reads one entry by itself, so that an odd one costs no other.
func (p *KFPage) add(entry []byte) {
	head := decode[syncmsg.Message](entry)
	if head.MsgType == "event" {
		if e := decode[syncmsg.MsgSendFailEvent](entry).Event; e.EventType == "msg_send_fail" {
			p.Failures = append(p.Failures, KFFailure{ID: e.FailMsgID, To: e.ExternalUserID, Reason: failureReason(e.FailType)})
		}
		return
	}
	if head.Origin != originCustomer || head.MsgID == "" || head.ExternalUserID == "" {
		return
	}
	p.Messages = append(p.Messages, KFMessage{
		ID: head.MsgID, From: head.ExternalUserID,
		SentAt:  sentAt(int64(head.SendTime)), //nolint:gosec // sentAt refuses what overflows
		Content: new(contentReader).read(head.MsgType, entry, 0),
	})
}

// decode returns the fields that can be read. The others are zero.
func decode[T any](data []byte) (v T) {
	_ = json.Unmarshal(data, &v)
	return v
}

func failureReason(failType uint32) string {
	switch failType {
	case 1:
		return "the customer-service account has been deleted"
	case 2:
		return "the app has been disabled"
	case 4:
		return "the customer last wrote more than 48 hours ago"
	case 5:
		return "the conversation has been closed"
	case 6:
		return fmt.Sprintf("the customer has had %d messages since they last wrote", MaxKFSends)
	case 7, 8, 9:
		return "the company is not verified, or has no Channels account (视频号) bound to it"
	case 10:
		return "the customer refuses messages from this account"
	}
	return fmt.Sprintf("WeCom gives fail_type %d", failType)
}
