package store

import "time"

// JobState is what is remembered of a job between its runs.
type JobState struct {
	// No time of Schedule up to ServedTo is still owed a run.
	Schedule string
	ServedTo time.Time
	// NotifiedAt is its last notice of success, and Unreported counts the successes since.
	NotifiedAt time.Time
	Unreported int
	// Retrying says that a notice has announced retries, and no run has passed since.
	Retrying bool
}

// JobState returns the state of a job, known or not.
func (q *queries) JobState(job string) (JobState, error) {
	return orZero(one(q, func(s *JobState) []any {
		return []any{&s.Schedule, asTime{&s.ServedTo}, asTime{&s.NotifiedAt}, &s.Unreported, &s.Retrying}
	}, `SELECT schedule, served_to, notified_at, unreported, retrying FROM jobs WHERE name = ?`, job))
}

// ServeSchedule notes that no time of a job's schedule up to the given one is owed.
func (tx *Tx) ServeSchedule(job, schedule string, to time.Time) error {
	return tx.exec(`INSERT INTO jobs (name, schedule, served_to) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET schedule = excluded.schedule, served_to = excluded.served_to`, job, schedule, millis(to))
}

// ForgetSchedules forgets the schedule of every job but those named, so that
// one that comes back does not owe the time in between.
func (tx *Tx) ForgetSchedules(except []string) error {
	return tx.exec(`UPDATE jobs SET schedule = '', served_to = 0
		WHERE schedule != '' AND name NOT IN (SELECT value FROM json_each(?))`, asJSON{append([]string{}, except...)})
}

// SetNoticeState stores a job's NotifiedAt, Unreported and Retrying.
func (tx *Tx) SetNoticeState(job string, s JobState) error {
	return tx.exec(`INSERT INTO jobs (name, notified_at, unreported, retrying) VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET notified_at = excluded.notified_at, unreported = excluded.unreported, retrying = excluded.retrying`,
		job, millis(s.NotifiedAt), s.Unreported, s.Retrying)
}
