package store

import (
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// Account is a linked WeChat account.
type Account struct {
	Name     string    `json:"name"`
	UserID   string    `json:"user_id"`
	BotID    string    `json:"bot_id"`
	Token    string    `json:"token"`
	BaseURL  string    `json:"base_url"`
	Cursor   string    `json:"cursor"`
	LinkedAt time.Time `json:"linked_at"`
}

// Conversation returns the direct chat of the person who linked the account.
func (a Account) Conversation() chat.Conversation {
	return chat.Conversation{Channel: routing.WeChat, ID: a.UserID}
}

// Accounts lists the linked accounts, oldest first.
func (q *queries) Accounts() ([]Account, error) {
	return all(q, func(a *Account) []any {
		return []any{&a.Name, &a.UserID, &a.BotID, &a.Token, &a.BaseURL, &a.Cursor, asTime{&a.LinkedAt}}
	}, `SELECT name, user_id, bot_id, token, base_url, cursor, linked_at FROM accounts ORDER BY linked_at, name`)
}

// Owner returns the WeChat user who linked first, or "" if nobody has.
func (q *queries) Owner() (string, error) { return q.Meta("owner") }

// Link stores an account, in place of any earlier one of the same user. The
// first user ever linked becomes the owner, for good. A cursor and reply token
// belong to one bot, so they are kept only if the bot is the same.
func (tx *Tx) Link(a Account) error {
	return tx.steps(
		step(`UPDATE conversations SET held = 0, reply_token = iif(
			EXISTS (SELECT 1 FROM accounts WHERE bot_id = ?), reply_token, '') WHERE id = ?`,
			a.BotID, a.Conversation().String()),
		step(`INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id) DO UPDATE SET
			name = excluded.name, token = excluded.token, base_url = excluded.base_url, bot_id = excluded.bot_id,
			cursor = iif(bot_id = excluded.bot_id AND cursor != '', cursor, excluded.cursor)`,
			a.Name, a.UserID, a.BotID, a.Token, a.BaseURL, a.Cursor, millis(a.LinkedAt)),
		step(`INSERT OR IGNORE INTO facts VALUES ('owner', ?)`, a.UserID),
	)
}

// Unlink forgets an account's credentials. Its history and waiting sends stay.
func (tx *Tx) Unlink(name string) error {
	return tx.exec(`DELETE FROM accounts WHERE name = ?`, name)
}
