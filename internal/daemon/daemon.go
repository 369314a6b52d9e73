// Package daemon puts wegate's parts together in the one process that holds the
// home's lock, and answers the other processes over the home's socket.
package daemon

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/channel"
	"wegate/internal/channel/terminal"
	"wegate/internal/config"
	"wegate/internal/daemon/control"
	"wegate/internal/daemon/home"
	"wegate/internal/gateway"
	"wegate/internal/gateway/admission"
	"wegate/internal/gateway/attachments"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/jobs"
	"wegate/internal/jobs/remind"
	"wegate/internal/ops/alerts"
	"wegate/internal/ops/metrics"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/redact"
)

// How long a shutdown waits for turns in progress, and then for their answers to go out.
const (
	drainTurns = 8 * time.Second
	drainSends = 3 * time.Second
)

// Options say which wegate to run.
type Options struct {
	Home    home.Dir
	Env     config.Env
	Version string
	Log     io.Writer
	// Notify, if set, tells the person who ran the command why it waits.
	Notify func(i18n.Text)
}

// Daemon is wegate at work.
type Daemon struct {
	Options
	// serving is false in a command that works while no gateway runs. It does not
	// poll, listen, follow the config or recover.
	serving bool
	started time.Time

	rules     atomic.Pointer[access.Rules]
	reloading sync.Mutex
	secrets   redact.Filter
	log       *slog.Logger

	store      *store.Store
	changes    *changes.Service
	runner     *turn.Runner
	outbox     *outbox.Outbox
	downloader *attachments.Downloader
	gateway    *gateway.Gateway
	jobs       *jobs.Service
	scheduler  *scheduler.Scheduler
	admission  *admission.Service
	alerts     *alerts.Monitor
	metrics    metrics.Server
	reminders  *remind.Service
	channels   channel.Manager
	terminal   *terminal.Channel
	control    control.Server

	background     sync.WaitGroup
	stopBackground context.CancelFunc
	unlock         func()

	greeting sync.Mutex
	logins   atomic.Int64 // so far; each one connects the accounts afresh
	linked   context.Context
	noteLink context.CancelFunc
}

// open builds a daemon. The caller has taken the writer's lock, which the daemon
// releases when it closes, or now if it cannot open.
func open(o Options, serving bool, unlock func()) (*Daemon, error) {
	h := &Daemon{Options: o, serving: serving, started: time.Now(), terminal: terminal.New(), unlock: unlock}
	cfg, err := config.Load(string(o.Home), o.Env)
	if err == nil {
		changes.NewService(o.Home.Snapshots(), changes.Options{}).GiveRoom() // a full disk could keep the store shut
		h.store, err = store.Open(o.Home.Store())
	}
	if err != nil {
		unlock()
		return nil, err
	}
	h.assemble(cfg)
	if err := h.start(cfg); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// assemble makes the parts. None of them does anything yet.
func (h *Daemon) assemble(cfg *config.Config) {
	h.log = h.newLogger(cfg.Location)
	self, _ := os.Executable() // without it, agents merely lack wegate's tools
	h.changes = changes.NewService(h.Home.Snapshots(), changes.Options{Exclude: []string{string(h.Home)}, Log: h.log})
	h.runner = turn.New(turn.Options{Changes: h.changes, Secrets: &h.secrets, Bridge: []string{self, "mcp"}, ControlSocket: Socket(h.Home), Log: h.log})
	h.downloader = attachments.NewDownloader(h.Home.Incoming(), h.store, h.channels.Channel, h.log)
	h.assembleMonitoring()
	h.outbox = outbox.New(outbox.Options{
		Store: h.store, Channel: h.channelFor, Spool: h.Home.Outgoing(), Log: h.log,
		Language: func() i18n.Language { return h.Rules().Language },
		Sent:     h.alerts.Sent,
	})
	h.assembleAdmission()
	h.scheduler = scheduler.New(scheduler.Options{
		Ended:   h.turnEnded,
		Config:  func() *config.Config { return h.Rules().Config },
		Runner:  h.runner,
		Store:   h.store,
		Secrets: &h.secrets,
		Log:     h.log,
	})
	adviser := dispatch.Adviser{Rules: h.Rules, Store: h.store, Outbox: h.outbox, Log: h.log}
	h.assembleJobs(h.scheduler, adviser)
	h.gateway = gateway.New(gateway.Options{
		Rules:      h.Rules,
		Channel:    h.channels.Channel,
		Store:      h.store,
		Outbox:     h.outbox,
		Scheduler:  h.scheduler,
		Admission:  h.admission,
		Runner:     h.runner,
		Changes:    h.changes,
		Downloader: h.downloader,
		Adviser:    adviser,
		Jobs:       h.jobs,
		Reminders:  h.reminders,
		Secrets:    &h.secrets,
		Log:        h.log,
	})
	h.channels.Inbox, h.channels.Log = h.gateway.Inbox, h.log
	h.linked, h.noteLink = context.WithCancel(context.Background())
	h.addRoutes()
	h.addJobRoutes()
}

func (h *Daemon) start(cfg *config.Config) error {
	ctx, stop := context.WithCancel(context.Background())
	h.stopBackground = stop
	if err := proc.EndLeftovers(h.Home.Running()); err != nil {
		h.log.Warn("programs left by a crash could not be looked for", "error", err)
	}
	if err := h.gateway.CloseTerminal(); err != nil {
		return err
	}
	if err := h.alerts.Open(); err != nil {
		return err
	}
	if err := h.jobs.Open(); err != nil {
		return err
	}
	if err := h.applyConfig(cfg); err != nil {
		return err
	}
	if h.serving {
		if err := h.gateway.Recover(); err != nil {
			return err
		}
		if err := h.jobs.Recover(); err != nil {
			return err
		}
		h.greet()
		h.background.Go(func() { h.jobs.Serve(ctx) })
		h.background.Go(func() { h.reminders.Run(ctx) })
		h.background.Go(func() { h.alerts.Run(ctx) })
		h.background.Go(func() { h.followConfig(ctx) })
		h.background.Go(func() { h.runCleanup(ctx) })
	}
	return h.control.Listen(Socket(h.Home))
}

// Rules returns the config and accounts that are in force.
func (h *Daemon) Rules() *access.Rules { return h.rules.Load() }

// FirstSnapshots reports on the snapshots that a gateway takes of the projects as it starts.
func (h *Daemon) FirstSnapshots() changes.Progress { return h.changes.Progress() }

// Close lets turns and runs in progress finish and their answers go out, for a while,
// then stops everything and releases the home.
func (h *Daemon) Close() error {
	h.log.Info("stopping: turns in progress may finish first; a second Ctrl-C ends at once", "within", drainTurns)
	h.stopBackground()
	h.background.Wait()
	within(drainTurns, h.drain)
	within(drainSends, h.outbox.FlushAll)
	within(100*time.Millisecond, h.control.Linger)
	h.outbox.Close()
	h.downloader.Close()
	h.channels.Apply(nil)
	defer h.unlock()
	return errors.Join(h.metrics.Listen(""), h.runner.Close(), h.changes.Close(), h.store.Close())
}

func within(limit time.Duration, do func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	do(ctx)
}

// newLogger returns a logger of readable lines, without secrets. A command's
// own output says what became of its work, so it logs only errors.
func (h *Daemon) newLogger(zone *time.Location) *slog.Logger {
	options := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Value.Kind() == slog.KindTime {
			return slog.String(a.Key, a.Value.Time().In(zone).Format(time.DateTime))
		}
		return a
	}}
	if !h.serving {
		options.Level = slog.LevelError
	}
	return slog.New(slog.NewTextHandler(h.secrets.Writer(h.Log), options))
}
