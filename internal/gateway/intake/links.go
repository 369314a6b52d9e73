package intake

import (
	"strings"

	"wegate/internal/config"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/notes/clip"
	"wegate/internal/store"
	"wegate/routing"
)

// isClippedOn reports whether the message is only links and a remark, and the
// route's project clips those. A question about a link is left to the agent, if
// the project has one.
func (m *incoming) isClippedOn(route routing.Route) bool {
	p := m.rules.Project(route.Project)
	if p == nil || !p.ClipLinks || m.Quote != nil || len(m.Attachments)+len(m.media) > 0 || strings.HasPrefix(route.Text, "/") {
		return false
	}
	words := clip.ParseMessage(route.Text)
	if len(words.Links) == 0 || len(words.Links) > clip.MaxLinks {
		return false
	}
	hasAgent := p.Agents[0] != string(config.Capture)
	if hasAgent && words.IsRequest() {
		return false
	}
	return dispatch.BaseRequest(m.rules, m.caller, p, store.Plan{}).MayClip()
}
