package store

import "wegate/internal/chat"

// A linked WeChat account keeps its cursor in its own row, which goes when it is
// unlinked. Any other cursor is a small value under this prefix.
const cursorPrefix = "cursor:"

// Cursor returns how far a polling channel has read, or "" if it has read nothing.
func (q *queries) Cursor(account string) (string, error) {
	return one(q, itself[string], `SELECT coalesce(
		(SELECT cursor FROM accounts WHERE bot_id = ?), (SELECT value FROM facts WHERE key = ?), '')`,
		account, cursorPrefix+account)
}

func (tx *Tx) setCursor(c chat.Cursor) error {
	if c.Value == "" {
		return nil
	}
	_, updated, err := tx.run(`UPDATE accounts SET cursor = ? WHERE bot_id = ?`, c.Value, c.Account)
	if err != nil || updated > 0 {
		return err
	}
	return tx.SetMeta(cursorPrefix+c.Account, c.Value)
}
