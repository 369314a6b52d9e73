package jobs

import (
	"path"
	"path/filepath"

	"wegate/internal/config"
	"wegate/internal/jobs/inbox"
	"wegate/internal/store"
)

// inboxesOf lists the inbox of each job that has on_files.
func inboxesOf(cfg *config.Config) (boxes []inbox.Box) {
	for _, job := range cfg.Jobs {
		if job.OnFiles != "" {
			boxes = append(boxes, inbox.Box{Job: job.Name, Project: cfg.Project(job.Project).Dir, Pattern: job.OnFiles})
		}
	}
	return boxes
}

// takeFile queues a run for a file that has arrived in an inbox.
func (s *Service) takeFile(box inbox.Box, f inbox.File) error {
	job := s.rules().Job(box.Job)
	name, err := filepath.Rel(box.Project, f.Path)
	if job == nil || err != nil {
		return err
	}
	r := s.queued(job, store.Trigger{Kind: store.ByFile, Name: filepath.ToSlash(name), Payload: f.Text, Digest: f.Digest, Opaque: f.Opaque})
	r.Inbox = f.Path
	_, err = s.enqueue(nil, r)
	return err
}

// moveOutOfInbox moves the file of a run that has ended. If that fails the file
// stays taken, so that it is not run twice, and the next start tries again.
func (s *Service) moveOutOfInbox(r store.Run) {
	if r.Inbox == "" {
		return
	}
	folder := inbox.Failed
	if r.Status == store.RunPassed {
		folder = inbox.Done
	}
	moved, err := inbox.PutAway(r.Inbox, r.Trigger.Digest, folder)
	if moved != "" {
		r.MovedTo = path.Join(path.Dir(r.Trigger.Name), folder, filepath.Base(moved))
	}
	r.Inbox = ""
	if err == nil {
		err = s.store.Commit(func(tx *store.Tx) error { return tx.SetRun(r) })
	}
	if err != nil {
		s.log.Error("a file could not be moved out of its inbox", "run", r.ID, "error", err)
	}
	s.inboxes.Kick()
}
