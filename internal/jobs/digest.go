package jobs

import (
	"maps"
	"slices"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/jobs/alarm"
	"wegate/internal/jobs/notify"
	"wegate/internal/store"
)

// sendDueDigests sends what notify_every has held back of each job whose window
// has ended, and returns when the next window ends.
func (s *Service) sendDueDigests(now time.Time) (next time.Time) {
	s.noticeState.Lock()
	defer s.noticeState.Unlock()
	rules := s.rules()
	names, err := s.store.JobsWithHeldReports()
	for i := 0; i < len(names) && err == nil; i++ {
		var windowEnds time.Time
		windowEnds, err = s.sendDigestIfDue(rules, names[i], now)
		next = alarm.Sooner(next, windowEnds)
	}
	if err != nil {
		s.log.Error("digests wait, because the store has failed", "error", err)
		return now.Add(afterFault)
	}
	return next
}

// sendDigestIfDue returns when the job's window ends, if it has not.
func (s *Service) sendDigestIfDue(rules *access.Rules, name string, now time.Time) (windowEnds time.Time, err error) {
	state, err := s.store.JobState(name)
	if err != nil {
		return time.Time{}, err
	}
	job := rules.Job(name)
	if inWindow(job, state, now) {
		return state.NotifiedAt.Add(job.NotifyEvery), nil
	}
	held, err := s.store.HeldReports(name)
	if err != nil {
		return time.Time{}, err
	}
	digests := digestsOf(rules, name, held)
	state.NotifiedAt = now
	state.Unreported = 0
	return time.Time{}, s.notices.SendDigests(digests, func(tx *store.Tx) error { return tx.SetNoticeState(name, state) })
}

// inWindow reports whether notify_every holds back a notice of success now.
func inWindow(job *config.Job, state store.JobState, now time.Time) bool {
	since := now.Sub(state.NotifiedAt)
	return job != nil && since >= 0 && since < job.NotifyEvery
}

// digestsOf returns a digest for each target, with the reports that it has missed.
func digestsOf(rules *access.Rules, name string, held []store.HeldReport) (digests []notify.Digest) {
	byTarget := map[string][]store.HeldReport{}
	for _, h := range held {
		byTarget[h.Notice.Target] = append(byTarget[h.Notice.Target], h)
	}
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		missed := byTarget[target]
		var digest notify.Digest
		texts := []string{rules.Language.Say(sayDigest, name, len(missed))}
		for _, h := range missed {
			texts = append(texts, h.Report)
			digest.Replaces = append(digest.Replaces, h.Notice)
		}
		digest.Text = strings.Join(texts, "\n\n━━━━━━━━\n\n")
		if job := rules.Job(name); job != nil {
			digest.Project = job.Project
			digest.Fallback = job.NotifyFallback
		}
		digests = append(digests, digest)
	}
	return digests
}
