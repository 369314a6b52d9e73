// Package doctor finds what is wrong with a set-up, and says how to mend it. It
// changes nothing, takes no lock, and never competes with a running gateway for
// its messages.
package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proxy"
	"wegate/internal/util/redact"
)

const (
	// checkTimeout bounds each check. Some agents take many seconds to start.
	checkTimeout = 90 * time.Second
	// windDown is the time that a check then has to stop what it started.
	windDown = 5 * time.Second
	// maxParallel bounds the checks that run at once, since many start a program.
	maxParallel = 6
)

// Report is what `wegate doctor --json` prints. It holds no secret.
type Report struct {
	Faults   int       `json:"faults"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

// Options say what to examine.
type Options struct {
	daemon.Options
	// AskModels sends each agent one short request, which may cost money.
	AskModels bool
	// CanStart checks only what a new gateway needs: the config, the store's
	// format and the agents.
	CanStart bool
	// Language is that of each finding's Shown.
	Language i18n.Language
	// Progress, if it is set, is told what is being checked.
	Progress func(i18n.Text)
}

// Examine runs the checks, and reports their findings in a fixed order.
func Examine(ctx context.Context, o Options) Report {
	e := &exam{Options: o}
	var loaded findings
	e.load(&loaded)
	checks := e.plan()
	results := make([]findings, len(checks))
	progress := progress{tell: o.Progress, checks: checks}
	progress.show()
	var running errgroup.Group
	running.SetLimit(maxParallel)
	for i, c := range checks {
		running.Go(func() error {
			results[i] = c.run(ctx)
			progress.end(i)
			return nil
		})
	}
	_ = running.Wait()
	return e.report(append(loaded.of(sayConfigCheck.With()), slices.Concat(results...)...))
}

// exam is one run of the doctor.
type exam struct {
	Options
	rules *access.Rules // nil if the config cannot be used
}

func (e *exam) plan() []check {
	var configured, agents []check
	if e.rules != nil {
		agents = e.agentChecks()
		configured = slices.Concat(e.projectChecks(), agents, e.unusedAgentChecks(), e.serverChecks(), e.jobChecks(), e.loginChecks())
		configured = append(configured, check{sayProxyCheck.With(), e.proxy})
	}
	if e.CanStart {
		return append(agents, check{sayStoreCheck.With(), e.storeFormat})
	}
	return append(configured,
		check{sayGatewayCheck.With(), e.gateway}, check{sayServiceCheck.With(), e.service},
		check{sayStoreCheck.With(), e.storeIntegrity}, check{sayModesCheck.With(), e.modes}, check{sayDiskCheck.With(), e.disk},
	)
}

func (e *exam) load(f *findings) {
	cfg, err := config.Load(string(e.Home), e.Env)
	mistakes, mistaken := errors.AsType[*config.Error](err)
	_, noStore := os.Stat(e.Home.Store())
	switch {
	case mistaken:
		f.fault(advised(i18n.Cause(mistakes), sayMendLine.With(mistakes.Problems[0].Path, mistakes.Problems[0].Line)), sayCorrectConfig.With())
	case errors.Is(err, fs.ErrNotExist) && noStore != nil:
		f.warn(sayNoConfig.With(e.Home.Config()), sayStartForConfig.With())
	case errors.Is(err, fs.ErrNotExist):
		f.fault(sayConfigGone.With(e.Home.Config()), sayPutConfigBack.With())
	case err != nil:
		f.fault(i18n.Cause(err), sayMakeReadable.With())
	default:
		f.ok(i18n.Plain(cfg.Path))
		for _, warning := range cfg.Warnings {
			f.warn(i18n.Cause(warning), sayEditLine.With())
		}
		proxy.Use(cfg.Proxy)
		e.rules = rulesOf(cfg, e.Home.Store())
	}
}

// rulesOf joins cfg with the linked accounts. If the store cannot be read, which
// its own check reports, it goes on as if there were none.
func rulesOf(cfg *config.Config, storePath string) *access.Rules {
	const noStore = ""
	for _, path := range []string{storePath, noStore} {
		st, err := store.OpenReadOnly(path)
		if err != nil {
			continue
		}
		rules, err := access.Load(cfg, st)
		_ = st.Close()
		if err == nil {
			return rules
		}
	}
	return nil
}

func (e *exam) report(all findings) Report {
	var secrets redact.Filter
	if e.rules != nil {
		secrets.Learn(e.rules.Secrets()...)
		for _, a := range e.rules.Accounts {
			secrets.Learn(a.Token)
		}
	}
	secrets.Learn(secretsIn(e.Env)...)
	var r Report
	for _, f := range all {
		r.Findings = append(r.Findings, f.worded(e.Language, secrets.Clean))
		switch f.level {
		case Fault:
			r.Faults++
		case Warning:
			r.Warnings++
		}
	}
	return r
}

// check looks at one thing.
type check struct {
	name i18n.Text
	look func(context.Context, *findings)
}

// run gives the check its time. One that takes longer, as on a dead network
// drive, is left to end with the process.
func (c check) run(ctx context.Context) findings {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	done := make(chan findings, 1)
	go func() {
		var f findings
		c.look(ctx, &f)
		done <- f
	}()
	var f findings
	select {
	case f = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(windDown):
		}
	}
	if ctx.Err() != nil {
		f = nil
		f.fault(sayNoAnswer.With(checkTimeout), sayFindWhatHangs.With())
	}
	return f.of(c.name)
}
