package jobs

import (
	"wegate/internal/jobs/notify"
	"wegate/internal/store"
)

// Notify sends a report that is of no run, such as an alert, the way of those that are.
func (s *Service) Notify(report notify.Report, also func(*store.Tx) error) error {
	return s.notices.Send(report, also)
}
