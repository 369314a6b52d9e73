// Package metrics serves /metrics in Prometheus's format, and /readyz. No label
// holds a person or a message.
package metrics

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/VictoriaMetrics/metrics"

	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
)

// durationBuckets are in seconds. An agent takes from a moment to half an hour.
var durationBuckets = []float64{0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300, 600, 1800}

var channelStates = []chat.State{chat.Connected, chat.Connecting, chat.NeedsLogin, chat.Evicted, chat.Failing}

// Counters count what this process has done. Their methods may be called concurrently.
type Counters struct{ set *metrics.Set }

// NewCounters returns counters at zero.
func NewCounters() *Counters { return &Counters{metrics.NewSet()} }

// TurnEnded counts a turn of a chat or a job.
func (c *Counters) TurnEnded(t store.Turn) {
	c.turns(t.Project, t.Status).Inc()
	c.set.GetOrCreatePrometheusHistogramExt(name("wegate_turn_duration_seconds", "project", t.Project), durationBuckets).
		Update(t.EndedAt.Sub(t.StartedAt).Seconds())
	if t.Agent != "" {
		c.tokens(t.Project, t.Agent, "input").AddInt64(t.Usage.InputTokens)
		c.tokens(t.Project, t.Agent, "output").AddInt64(t.Usage.OutputTokens)
	}
}

// RunEnded counts a run of a job.
func (c *Counters) RunEnded(r store.Run) { c.runs(r.Job, r.Status).Inc() }

func (c *Counters) turns(project string, status store.TurnStatus) *metrics.Counter {
	return c.set.GetOrCreateCounter(name("wegate_turns_total", "project", project, "status", string(status)))
}

func (c *Counters) tokens(project, agent, direction string) *metrics.Counter {
	return c.set.GetOrCreateCounter(name("wegate_tokens_total", "project", project, "agent", agent, "direction", direction))
}

// runs has the label "name", since Prometheus uses "job" for the target that it scrapes.
func (c *Counters) runs(job string, status store.RunStatus) *metrics.Counter {
	return c.set.GetOrCreateCounter(name("wegate_job_runs_total", "name", job, "status", string(status)))
}

// write first makes the counters that a config leads one to expect, since
// Prometheus sees no increase in a series that begins at 1.
func (c *Counters) write(w io.Writer, cfg *config.Config) {
	for _, p := range cfg.Projects {
		c.turns(p.Name, store.TurnAnswered)
		c.turns(p.Name, store.TurnFailed)
	}
	for _, job := range cfg.Jobs {
		c.runs(job.Name, store.RunPassed)
		c.runs(job.Name, store.RunFailed)
	}
	c.set.WritePrometheus(w)
}

// State is how wegate stands at one moment.
type State struct {
	Config       *config.Config
	Channels     []channel.Status
	WaitingSends int
	StoreFails   bool
}

// faults lists why wegate is not ready.
func (s State) faults() (faults []string) {
	for _, c := range s.Channels {
		if c.State != chat.Connected {
			faults = append(faults, fmt.Sprintf("channel %s: %s", channel.WithoutAccount(c.Name), c.State))
		}
	}
	if s.StoreFails {
		faults = append(faults, "store: failing")
	}
	return faults
}

// Ready reports whether every channel is connected, and the store works.
func (s State) Ready() bool { return len(s.faults()) == 0 }

func (s State) write(w io.Writer) {
	set := metrics.NewSet()
	ready := set.GetOrCreateGauge("wegate_ready", nil)
	if s.Ready() {
		ready.Set(1)
	}
	set.GetOrCreateGauge("wegate_waiting_sends", nil).Set(float64(s.WaitingSends))
	for _, c := range s.Channels {
		for _, state := range channelStates {
			gauge := set.GetOrCreateGauge(name("wegate_channel_state", "channel", channel.WithoutAccount(c.Name), "state", string(state)), nil)
			if c.State == state {
				gauge.Inc()
			}
		}
	}
	set.WritePrometheus(w)
}

var escapeLabel = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

// name returns a series' name. labels are pairs of a name and a value.
func name(family string, labels ...string) string {
	var pairs []string
	for label := range slices.Chunk(labels, 2) {
		pairs = append(pairs, label[0]+`="`+escapeLabel(label[1])+`"`)
	}
	return family + "{" + strings.Join(pairs, ",") + "}"
}
