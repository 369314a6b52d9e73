package store

// Fact returns a small stored value, or "" if there is none.
func (q *queries) Fact(key string) (string, error) {
	return orZero(one(q, itself[string], `SELECT value FROM facts WHERE key = ?`, key))
}

// SetFact stores a small value.
func (tx *Tx) SetFact(key, value string) error {
	return tx.exec(`INSERT OR REPLACE INTO facts VALUES (?, ?)`, key, value)
}
