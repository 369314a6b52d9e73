package store

// Meta returns a small stored value, or "" if there is none.
func (q *queries) Meta(key string) (string, error) {
	return orZero(one(q, itself[string], `SELECT value FROM facts WHERE key = ?`, key))
}

// SetMeta stores a small value.
func (tx *Tx) SetMeta(key, value string) error {
	return tx.exec(`INSERT OR REPLACE INTO facts VALUES (?, ?)`, key, value)
}
