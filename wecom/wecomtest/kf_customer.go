package wecomtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"time"
)

// The origins of an entry in sync_msg.
const (
	fromCustomer   = 3
	fromSystem     = 4
	fromHumanAgent = 5
)

// KFContent is what a customer can send, by itself or inside a chat record.
type KFContent struct {
	msgtype string
	payload any
}

func (c KFContent) message() object { return object{"msgtype": c.msgtype, c.msgtype: c.payload} }

// KFRaw is a message of any type, whose payload is given as JSON.
func KFRaw(msgtype, payload string) KFContent { return KFContent{msgtype, json.RawMessage(payload)} }

// KFText is a text.
func KFText(text string) KFContent { return KFContent{"text", object{"content": text}} }

// KFLink is an article's card.
func KFLink(title, description, url string) KFContent {
	return KFContent{"link", object{"title": title, "desc": description, "url": url, "pic_url": ""}}
}

// Media is an "image", "voice", "video" or "file".
func (k *KF) Media(msgtype, name string, data []byte) KFContent {
	defer k.server.lock()()
	id := k.server.keep(file{owner: k.App.CorpID, kind: msgtype, name: name, data: data})
	return KFContent{msgtype, object{"media_id": id}}
}

// KFItem is one message in a chat record.
type KFItem struct {
	Sender  string
	At      time.Time
	Content KFContent
	// Damaged cuts the item's inner JSON short.
	Damaged bool
}

// KFRecord is a forwarded chat record.
func KFRecord(title string, items ...KFItem) KFContent {
	list := []object{}
	for _, item := range items {
		inner := item.Content.message().bytes()
		if item.Damaged {
			inner = inner[:len(inner)/2]
		}
		list = append(list, object{
			"sender_name": item.Sender, "send_time": max(item.At.Unix(), 0),
			"msgtype": item.Content.msgtype, "msg_content": string(inner),
		})
	}
	return KFContent{"merged_msg", object{"title": title, "item": list}}
}

// Say makes a customer write. Like all that follow, it returns at once, with the
// callback that tells of it. The Delivery's ID is the entry's msgid.
func (k *KF) Say(user, text string) *Delivery { return k.Push(user, KFText(text)) }

// Push makes a customer send anything.
func (k *KF) Push(user string, c KFContent) *Delivery { return k.PushAt(user, c, time.Now()) }

// PushAt is Push for a message that was sent at an earlier time.
func (k *KF) PushAt(user string, c KFContent, at time.Time) *Delivery {
	defer k.server.lock()()
	who := k.customer(user)
	who.wroteAt = at.Add(k.server.ahead)
	who.sends = 0
	return k.record(fromCustomer, at, k.addressed(user, c.message()))
}

// Enter makes a customer open the chat, which is an event.
func (k *KF) Enter(user string) *Delivery {
	defer k.server.lock()()
	k.customer(user)
	return k.event(user, "enter_session", object{"welcome_code": newID("code")})
}

// HumanSays makes a human agent take a customer's conversation, and write in it.
func (k *KF) HumanSays(user, text string) *Delivery {
	defer k.server.lock()()
	k.customer(user).takenOver = true
	message := k.addressed(user, KFText(text).message())
	message["servicer_userid"] = "agent"
	return k.record(fromHumanAgent, time.Now(), message)
}

// HumanLeaves gives a customer's conversation back to the API.
func (k *KF) HumanLeaves(user string) *Delivery {
	defer k.server.lock()()
	k.customer(user).takenOver = false
	return k.event(user, "session_status_change", object{"change_type": 3, "old_servicer_userid": "agent"})
}

func (k *KF) customer(user string) *customer {
	k.customers[user] = cmp.Or(k.customers[user], &customer{})
	return k.customers[user]
}

func (k *KF) addressed(user string, fields object) object {
	maps.Copy(fields, object{"open_kfid": k.OpenKFID, "external_userid": user})
	return fields
}

func (k *KF) event(user, eventType string, fields object) *Delivery {
	fields["event_type"] = eventType
	return k.record(fromSystem, time.Now(), object{"msgtype": "event", "event": k.addressed(user, fields)})
}

// record adds an entry for sync_msg, and starts the callback that tells of it.
func (k *KF) record(origin int, at time.Time, fields object) *Delivery {
	id, token := newID("msg"), newID("ENC")
	maps.Copy(fields, object{"msgid": id, "origin": origin, "send_time": at.Unix()})
	k.history = append(k.history, kfEntry{at.Add(k.server.ahead), fields})
	k.tokens[token] = k.server.now()
	xml := "<xml>" + Field("ToUserName", k.App.CorpID) + fmt.Sprintf("<CreateTime>%d</CreateTime>", time.Now().Unix()) +
		Field("MsgType", "event") + Field("Event", "kf_msg_or_event") + Field("Token", token) + Field("OpenKfId", k.OpenKFID) + "</xml>"
	return k.App.enqueue(&Delivery{ID: id, XML: xml, user: k.OpenKFID})
}
