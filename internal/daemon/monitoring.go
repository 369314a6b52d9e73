package daemon

import (
	"cmp"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/jobs/notify"
	"wegate/internal/ops/alerts"
	"wegate/internal/ops/metrics"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/diskspace"
)

func (h *Daemon) assembleMonitoring() {
	h.metrics.Counters = metrics.NewCounters()
	h.metrics.State = h.metricsState
	h.alerts = alerts.New(alerts.Options{
		Rules:     h.Rules,
		Store:     h.store,
		Channels:  h.channels.Statuses,
		ChannelOf: h.channelNameFor,
		FreeSpace: func() (uint64, error) { return diskspace.Free(string(h.Home)) },
		Send:      h.sendAlert,
		Log:       h.log,
	})
}

func (h *Daemon) turnEnded(record store.Turn, failures []turn.Failure) {
	h.metrics.Counters.TurnEnded(record)
	h.alerts.TurnEnded(record, failures)
}

// sendAlert goes the way of a job's report, so it has the same targets. Alerts
// and their ends have one rank, so that a digest keeps them in order.
func (h *Daemon) sendAlert(text string, to []config.Target, also func(*store.Tx) error) error {
	return h.jobs.Notify(notify.Report{Text: h.secrets.Clean(text), Rank: store.BadNews, Targets: to}, also)
}

func (h *Daemon) channelNameFor(c chat.Conversation) string {
	window, _ := h.store.SendWindow(c) // after a fault, c's own name for it will do
	if channel := h.channelFor(c, window.Channel); channel != nil {
		return channel.Name()
	}
	return window.Channel
}

func (h *Daemon) metricsState() metrics.State {
	status, err := h.Status()
	if err != nil {
		status.StoreError = cmp.Or(status.StoreError, err.Error())
	}
	return status.forMetrics(h.Rules().Config)
}

func (s Status) forMetrics(cfg *config.Config) metrics.State {
	return metrics.State{Config: cfg, Channels: s.Channels, WaitingSends: s.Waiting, StoreFails: s.StoreError != ""}
}

// Ready reports whether a gateway runs, and /readyz would succeed.
func (s Status) Ready() bool { return s.Running && s.forMetrics(nil).Ready() }
