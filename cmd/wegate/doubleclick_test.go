package main

import (
	"strings"
	"testing"
)

func TestADoubleClickStartsWegateAndAnErrorStaysInView(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{{"", 0, "start"}, {"", 1, "start hold"}, {"status --json", 0, "status --json hold"}} {
		var steps []string
		run := func(args []string) int {
			steps = append(steps, args...)
			return c.status
		}
		status := inOwnWindow(strings.Fields(c.args), run, func() { steps = append(steps, "hold") })
		if got := strings.Join(steps, " "); got != c.want || status != c.status {
			t.Errorf("with %q: %s and status %d, want %s and %d", c.args, got, status, c.want, c.status)
		}
	}
}
