package daemon

import (
	"context"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/turn/confine"
	"wegate/internal/util/proxy"
)

// followConfig puts each good edit of the config in force, until ctx ends.
func (h *Daemon) followConfig(ctx context.Context) {
	err := config.Watch(ctx, string(h.Home), h.Env, func(cfg *config.Config, err error) {
		if current := h.Rules(); err == nil && current.ReloadError == nil && cfg.Same(current.Config) {
			return
		}
		if err == nil {
			err = h.applyConfig(cfg)
		}
		if err != nil {
			h.log.Error("the config was not reloaded, and the last good one stays in force", "error", err)
			h.reject(err)
			return
		}
		h.log.Info("reloaded the config")
	})
	if err != nil {
		h.log.Warn("edits to the config will need a restart", "error", err)
	}
}

// catchUp adopts an edit that is too recent to have been followed, as when a
// script adds a project and uses it at once. A bad edit is followConfig's to report.
func (h *Daemon) catchUp() error {
	cfg, err := config.Load(string(h.Home), h.Env)
	if err != nil || cfg.Same(h.Rules().Config) {
		return nil
	}
	return h.applyConfig(cfg)
}

// applyConfig puts a config in force, or with nil the same one again, together with
// the accounts that are stored now.
func (h *Daemon) applyConfig(cfg *config.Config) error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	var stale error
	if cfg == nil {
		cfg, stale = h.Rules().Config, h.Rules().ReloadError
	}
	rules, err := access.Load(cfg, h.store)
	if err != nil {
		return err
	}
	rules.ReloadError = stale
	h.secrets.Learn(cfg.Secrets()...)
	for _, a := range rules.Accounts {
		h.secrets.Learn(a.Token)
	}
	proxy.Use(cfg.Proxy)
	first := h.rules.Swap(rules) == nil
	h.runner.Configure(cfg)
	h.channels.Apply(h.specs(rules))
	if !h.serving {
		return nil
	}
	if err := h.metrics.Listen(cfg.MetricsListen); err != nil {
		h.log.Error("the metrics are not served", "error", err)
	}
	for _, warning := range cfg.Warnings {
		h.log.Warn(warning.Error())
	}
	for _, p := range cfg.Projects {
		h.changes.Prepare(p.Dir)
		for _, warning := range confine.Warnings(cfg, p) {
			h.log.Warn(warning.Error())
		}
	}
	if err := h.gateway.Warm(); err != nil {
		h.log.Warn("the default agent was not started ahead of time", "error", err)
	}
	h.jobs.Reconfigure()
	if first {
		return nil // recovery looks at the outbox first
	}
	return h.outbox.ResumeAll()
}

// reject records why the config on disk is not the one in force.
func (h *Daemon) reject(cause error) {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	rules := *h.Rules()
	rules.ReloadError = cause
	h.rules.Store(&rules)
}
