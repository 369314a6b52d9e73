package access

import (
	"slices"
	"strings"

	"wegate/internal/config"
)

// JobFor returns the first job whose on_message fits a caller's text, among
// those in the projects that the caller reaches, or nil.
func (r *Rules) JobFor(who Caller, text string) *config.Job {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	for _, job := range r.Jobs {
		if job.OnMessage != nil && job.OnMessage.MatchString(text) && slices.Contains(who.Projects(), job.Project) {
			return job
		}
	}
	return nil
}
