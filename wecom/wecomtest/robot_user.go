package wecomtest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Message is what a user sends to a robot.
type Message struct {
	From string
	// Group is the group's id, or empty in a direct chat. The mention of the
	// robot belongs in the text.
	Group string
	// Parts are the content. More than one make a mixed message.
	Parts []Part
	Quote []Part
}

// Part is text, a transcript or a file.
type Part struct {
	// Type is "text" (the default), "voice", "image", "file", "video", or any other to be unreadable.
	Type string
	Text string
	Name string
	Data []byte
}

// callback is a message or an event, and when it was first delivered.
type callback struct {
	cmd, id, chat string
	event         string
	body          object
	delivered     time.Time
}

// replyTo is one delivery of a callback.
type replyTo struct {
	*callback
	socket *socket
	at     time.Time
}

// Say makes a user write in their direct chat, and returns the msgid.
func (r *Robot) Say(user, text string) string { return r.SayIn("", user, text) }

// SayIn makes a user write in a group, and returns the msgid.
func (r *Robot) SayIn(group, user, text string) string {
	return r.Push(Message{From: user, Group: group, Parts: []Part{{Text: text}}})
}

// SayFile makes a user send a file, and returns the msgid.
func (r *Robot) SayFile(user, name string, data []byte) string {
	return r.Push(Message{From: user, Parts: []Part{{Type: "file", Name: name, Data: data}}})
}

// Push delivers any message, and returns its msgid. Control bytes in its text
// go raw, which makes the frame invalid JSON.
func (r *Robot) Push(m Message) string {
	defer r.server.lock()()
	body := r.payload(m.Parts)
	if m.Quote != nil {
		body["quote"] = r.payload(m.Quote)
	}
	body["response_url"] = r.server.URL + "/cgi-bin/aibot/response?response_code=" + newID("")
	r.isGroup[cmp.Or(m.Group, m.From)] = m.Group != ""
	return r.add(&callback{cmd: cmdMessage, body: body}, m.Group, m.From)
}

func (r *Robot) payload(parts []Part) object {
	if len(parts) != 1 {
		items := []object{}
		for _, p := range parts {
			items = append(items, r.payload([]Part{p}))
		}
		return object{"msgtype": "mixed", "mixed": object{"msg_item": items}}
	}
	p, kind := parts[0], cmp.Or(parts[0].Type, "text")
	if p.Data != nil {
		return object{"msgtype": kind, kind: r.server.sealedFile(p.Name, p.Data)}
	}
	return object{"msgtype": kind, kind: object{"content": p.Text}}
}

// Enter makes a user open their direct chat for the first time that day.
func (r *Robot) Enter(user string) {
	defer r.server.lock()()
	r.addEvent("", user, "enter_chat", object{})
}

// Click makes a user press a button on the chat's newest card that has it.
func (r *Robot) Click(chat, user, label string) error {
	defer r.server.lock()()
	for _, b := range slices.Backward(r.chats[chat]) {
		for id, c := range r.cards {
			if i := slices.Index(b.Buttons, label); c.bubble == b && i >= 0 {
				if !r.isGroup[chat] {
					chat = ""
				}
				r.addEvent(chat, user, "template_card_event", object{"card_type": "button_interaction", "task_id": id, "event_key": c.keys[i]})
				return nil
			}
		}
	}
	return fmt.Errorf("no card in %s has a button %q", chat, label)
}

func (r *Robot) addEvent(group, user, event string, details object) {
	body := object{"msgtype": "event", "create_time": time.Now().Unix(), "event": object{"eventtype": event, event: details}}
	r.add(&callback{cmd: cmdEvent, event: event, body: body}, group, user)
}

func (r *Robot) add(c *callback, group, user string) string {
	c.id, c.chat = newID("msg/")+"=", cmp.Or(group, user)
	c.body["msgid"] = c.id
	c.body["aibotid"] = r.BotID
	c.body["from"] = object{"userid": user}
	c.body["chattype"] = "single"
	if group != "" {
		c.body["chatid"], c.body["chattype"] = group, "group"
	}
	r.history = append(r.history, c)
	r.deliver(c)
	return c.id
}

// Repeat delivers a message again, under a new req_id.
func (r *Robot) Repeat(msgid string) {
	defer r.server.lock()()
	if i := slices.IndexFunc(r.history, func(c *callback) bool { return c.id == msgid }); i >= 0 {
		r.deliver(r.history[i])
	}
}

// PushRaw writes any bytes to the client as one frame.
func (r *Robot) PushRaw(frame []byte) {
	defer r.server.lock()()
	if r.socket != nil {
		r.socket.write(frame)
	}
}

func (r *Robot) deliver(c *callback) {
	if r.socket == nil {
		return
	}
	id, now := newID("req"), r.server.now()
	r.replies[id] = &replyTo{c, r.socket, now}
	if c.delivered.IsZero() {
		c.delivered = now
	}
	r.socket.write(rawControls(object{"cmd": c.cmd, "headers": object{"req_id": id}, "body": c.body}.bytes()))
}

func (r *Robot) catchUp() {
	for _, c := range r.history {
		if c.delivered.IsZero() && r.options.KeepOffline || r.server.since(c.delivered) < r.options.Redeliver {
			r.deliver(c)
		}
	}
}

// rawControls undoes JSON's escapes of ESC and CR. A frame with either has its
// LFs raw too, as has been seen for pasted logs.
func rawControls(frame []byte) []byte {
	const backslash = "\x00" // never raw in marshalled JSON
	swap := func(from, to string) { frame = bytes.ReplaceAll(frame, []byte(from), []byte(to)) }
	swap(`\\`, backslash)
	swap(`\u001b`, "\x1b")
	swap(`\r`, "\r")
	if bytes.ContainsAny(frame, "\x1b\r") {
		swap(`\n`, "\n")
	}
	swap(backslash, `\\`)
	return frame
}
