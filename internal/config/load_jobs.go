package config

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func (l *loader) jobs(v value) {
	tables := v.named()
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.key()
	}
	after := map[string]string{}
	for _, t := range tables {
		j := l.job(t, names)
		l.c.Jobs, after[j.Name] = append(l.c.Jobs, j), j.After
	}
	for _, t := range tables {
		if loop := cycle(after, t.key()); loop != nil {
			t.get("after").fail(sayJobCycle, strings.Join(loop, " → "))
			break
		}
	}
}

// cycle returns the way from start back to itself, if there is one.
func cycle(next map[string]string, start string) []string {
	way := []string{start}
	for name := next[start]; name != "" && len(way) <= len(next); name = next[name] {
		if way = append(way, name); name == start {
			return way
		}
	}
	return nil
}

func (l *loader) job(t *table, jobNames []string) *Job {
	j := &Job{
		Name:         t.key(),
		Line:         t.at.line,
		Project:      l.c.DefaultProject,
		ScheduleText: t.get("schedule").text(),
		Schedule:     t.get("schedule").schedule(),
		LateLimit:    t.get("late_limit").duration(6 * time.Hour),
		OnEvent:      t.get("on_event").text(),
		OnMessage:    t.get("on_message").pattern(),
		After:        t.get("after").reference(sayJob, jobNames),
		NotifyEvery:  t.get("notify_every").duration(0),
		State:        []string{"STATE.md"},
		Retries:      t.get("retries").integer(0, 0),
	}
	if project := t.get("project"); project.isSet() || len(l.c.Projects) > 1 {
		j.Project = project.need(quoteTOML(j.Project)).reference(sayProject, l.c.projectNames())
	}
	if event := t.get("on_event"); event.isSet() {
		event.checkName(j.OnEvent)
	}
	p := l.c.Project(j.Project)
	if p == nil {
		p = &Project{} // already reported
	}
	j.OnFiles = t.get("on_files").inbox(p.Dir)
	if state := t.get("state"); state.isSet() {
		j.State = nil
		for _, item := range state.items() {
			j.State = append(j.State, item.need(`["STATE.md"]`).insidePath(p.Dir))
		}
	}
	j.Notify = t.get("notify").targets([]Target{{Kind: ToOwner}})
	j.NotifyFailures = t.get("notify_failures").targets(j.Notify)
	j.FailuresApart = t.get("notify_failures").isSet()
	if fallback := t.get("notify_fallback"); fallback.isSet() {
		j.NotifyFallback = fallback.target()
	}

	steps := newStepReader(j, p)
	j.Steps = steps.read(t.get("steps"))
	j.Output = steps.template(t.get("output"), t.get("output").insidePath(p.Dir))
	t.done()
	return j
}

func (v value) targets(fallback []Target) (targets []Target) {
	if !v.isSet() {
		return fallback
	}
	for _, item := range v.items() {
		if target := item.target(); !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func (v value) target() Target {
	s := v.text()
	target, err := v.l.c.ParseTarget(s)
	if err != nil {
		v.fail(sayBadTarget, err, fullWidthHint(s))
	}
	return target
}

// inbox reads a pattern for the files of one folder.
func (v value) inbox(dir string) string {
	pattern := v.insidePath(dir)
	if _, err := filepath.Match(pattern, ""); err != nil || strings.ContainsAny(filepath.Dir(pattern), "*?[") {
		v.reject(sayNotInbox)
	}
	return pattern
}
