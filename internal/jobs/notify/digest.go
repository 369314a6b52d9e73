package notify

import (
	"wegate/internal/config"
	"wegate/internal/store"
)

// Digest is one notice in place of several that were held back from one target.
type Digest struct {
	Text     string
	Project  string
	Fallback config.Target  // zero if there is none
	Replaces []store.Notice // oldest first; there is at least one
}

// SendDigests stores digests, together with also, and starts sending them. Each
// becomes the notice of the last run in it, and the others point to that run.
func (s *Sender) SendDigests(digests []Digest, also func(*store.Tx) error) error {
	b := s.newBatch()
	for _, d := range digests {
		last := len(d.Replaces) - 1
		n := d.Replaces[last]
		target, err := b.rules.ParseTarget(n.Target)
		if err != nil { // it has left the config
			n.State = store.Failed
			n.Detail = err.Error()
			b.notices = append(b.notices, n)
			continue
		}
		for _, earlier := range d.Replaces[:last] {
			earlier.InDigestOf = n.Run
			b.notices = append(b.notices, earlier)
		}
		n.State = ""
		n.Text = d.Text
		n.Rank = store.GoodNews
		if d.Fallback != target {
			n.Fallback = d.Fallback.String()
		}
		b.recipients = nil // each digest has other reports
		b.add(n, target, d.Project, false)
	}
	return s.commit(b, also)
}
