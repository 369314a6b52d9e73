// Package doctor finds what is wrong with a set-up, and says how to mend it. It
// changes nothing, takes no lock, and never competes with a running gateway for
// its messages.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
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

// Level is how much a finding matters.
type Level string

// The levels. Only a fault keeps something from working.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is one thing that a check saw. Unless it is OK, it has a remedy.
type Finding struct {
	Level  Level  `json:"level"`
	Check  string `json:"check"` // what was looked at, such as "store" or "agent claude"
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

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
}

// Examine runs the checks, and reports their findings in a fixed order.
func Examine(ctx context.Context, o Options) Report {
	e := &exam{Options: o}
	var loaded findings
	e.load(&loaded)
	checks := e.plan()
	results := make([]findings, len(checks))
	var running errgroup.Group
	running.SetLimit(maxParallel)
	for i, c := range checks {
		running.Go(func() error {
			results[i] = c.run(ctx)
			return nil
		})
	}
	_ = running.Wait()
	return e.report(append(loaded.of("config"), slices.Concat(results...)...))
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
		configured = append(configured, check{"proxy", e.proxy})
	}
	if e.CanStart {
		return append(agents, check{"store", e.storeFormat})
	}
	return append(configured,
		check{"gateway", e.gateway}, check{"service", e.service},
		check{"store", e.storeIntegrity}, check{"file modes", e.modes}, check{"disk", e.disk},
	)
}

func (e *exam) load(f *findings) {
	cfg, err := config.Load(string(e.Home), e.Env)
	mistakes, mistaken := errors.AsType[*config.Error](err)
	_, noStore := os.Stat(e.Home.Store())
	switch {
	case mistaken:
		f.fault(mistakes.Error(), "correct that, and save the file; a running gateway keeps its last good config meanwhile")
	case errors.Is(err, fs.ErrNotExist) && noStore != nil:
		f.warn("there is no config at "+e.Home.Config()+" yet", "run `wegate start`, which writes one")
	case errors.Is(err, fs.ErrNotExist):
		f.fault(e.Home.Config()+" is gone", "put it back, or let `wegate start` write a new one")
	case err != nil:
		f.fault(err.Error(), "make it a text file that you can read")
	default:
		f.ok(cfg.Path)
		for _, warning := range cfg.Warnings {
			f.warn(warning.Error(), "edit that line, unless it is meant")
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
		f.Detail, f.Remedy = secrets.Clean(f.Detail), secrets.Clean(f.Remedy)
		r.Findings = append(r.Findings, f)
		switch f.Level {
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
	name string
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
		f.fault(fmt.Sprintf("there was no answer within %s", checkTimeout), "see whether a program, a drive or the network hangs, then run `wegate doctor` again")
	}
	return f.of(c.name)
}

type findings []Finding

// of marks the findings as those of a check, whose name they then need not repeat.
func (f findings) of(check string) findings {
	for i := range f {
		f[i].Check = check
		f[i].Detail = strings.TrimPrefix(strings.TrimPrefix(f[i].Detail, check+": "), check+", ")
	}
	return f
}

func (f *findings) ok(detail string)            { f.add(OK, detail, "") }
func (f *findings) warn(detail, remedy string)  { f.add(Warning, detail, remedy) }
func (f *findings) fault(detail, remedy string) { f.add(Fault, detail, remedy) }

func (f *findings) add(level Level, detail, remedy string) {
	*f = append(*f, Finding{Level: level, Detail: detail, Remedy: remedy})
}

// otherwise reports that all is well, if nothing has been found.
func (f *findings) otherwise(detail string) {
	if len(*f) == 0 {
		f.ok(detail)
	}
}
