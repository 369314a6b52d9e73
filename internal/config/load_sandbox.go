package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// SandboxMode says whose turns the operating system confines.
type SandboxMode string

// The modes.
const (
	SandboxGuests SandboxMode = "guests"
	SandboxAll    SandboxMode = "all"
	SandboxOff    SandboxMode = "off"
)

// confinement reads the keys that limit a project's turns.
func (t *table) confinement(p *Project) {
	p.Sandbox = oneOf(t.get("sandbox"), SandboxGuests, SandboxGuests, SandboxAll, SandboxOff)
	for _, item := range t.get("sandbox_paths").items() {
		extra := item.filePath()
		if !filepath.IsAbs(extra) {
			item.reject(sayNotAbsolute)
		}
		p.SandboxPaths = append(p.SandboxPaths, filepath.Clean(extra))
	}
	tools := t.get("guest_tools")
	if tools.isSet() {
		p.GuestTools = []string{}
	}
	for _, item := range tools.items() {
		if _, err := path.Match(item.text(), ""); err != nil {
			item.reject(sayNotToolPattern)
		}
		p.GuestTools = append(p.GuestTools, item.text())
	}
}

// SandboxLine returns the project's line of sandbox_paths, with one more path.
func (p *Project) SandboxLine(more string) string {
	var quoted []string
	for _, extra := range append(slices.Clone(p.SandboxPaths), more) {
		quoted = append(quoted, quoteTOML(extra))
	}
	return "sandbox_paths = [" + strings.Join(quoted, ", ") + "]"
}
