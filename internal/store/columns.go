package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"wegate/internal/chat"
)

// itself is the columns of a row that has only one.
func itself[T any](v *T) []any { return []any{v} }

// asJSON is a column that holds a value as JSON. Empty text is the zero value.
type asJSON struct{ v any }

func (c asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(c.v)
	return string(data), err
}

func (c asJSON) Scan(src any) error {
	if text, _ := src.(string); text != "" {
		return json.Unmarshal([]byte(text), c.v)
	}
	return nil
}

// asTime is a column of Unix milliseconds, where 0 is the zero time.
type asTime struct{ t *time.Time }

func (c asTime) Scan(src any) error {
	if ms, _ := src.(int64); ms != 0 {
		*c.t = time.UnixMilli(ms)
	}
	return nil
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// asConversation is a column that holds a conversation's text form.
type asConversation struct{ c *chat.Conversation }

func (c asConversation) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("a conversation is stored as %T", src)
	}
	return c.c.UnmarshalText([]byte(text))
}

func conversationColumn(c *chat.Conversation) []any { return []any{asConversation{c}} }
