package tools

import (
	"context"
	"encoding/json"

	"wegate/internal/chat"
)

var remind = Tool{
	Name: "remind",
	Description: "Send the user a message later, once or repeatedly. Use it whenever they ask to be reminded: nothing else reaches them " +
		"after your turn. To set a reminder give text and one of at, in and repeat. Times are in the zone of this turn's header.",
	Schema: `{"type":"object","properties":{
		"text":{"type":"string","description":"The message, as the user should read it."},
		"at":{"type":"string","description":"Once, at a time such as 2026-06-03 08:00."},
		"in":{"type":"string","description":"Once, after a time such as 20m or 1h30m."},
		"repeat":{"type":"string","description":"A cron line, such as 0 8 * * 1-5. With at or in, those give the first time."},
		"list":{"type":"boolean","description":"List the reminders instead."},
		"cancel":{"type":"integer","description":"Cancel the reminder with this number instead."}}}`,
	Audience: OwnersDirectChat,
	Writes:   true,
	Call: func(ctx context.Context, t *Turn, args json.RawMessage) (string, error) {
		return t.Reminders.Call(ctx, t.Conversation, args)
	},
}

// Reminders carries out the calls of the remind tool.
type Reminders interface {
	Call(ctx context.Context, c chat.Conversation, args json.RawMessage) (string, error)
}
