package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
	"wegate/internal/util/textfile"
)

// maxFileBytes bounds config.toml and .env.
const maxFileBytes = 1 << 20

// Load reads the home's config. The error wraps fs.ErrNotExist if there is no
// config file, and is an *Error if there are mistakes in it.
func Load(home string, env Env) (*Config, error) {
	src, err := readSource(home)
	if err != nil {
		return nil, err
	}
	return src.load(env)
}

// source is the text of a home's two files.
type source struct{ home, config, dotenv string }

func (s source) configPath() string { return filepath.Join(s.home, FileName) }
func (s source) dotenvPath() string { return filepath.Join(s.home, EnvFileName) }

func readSource(home string) (s source, err error) {
	if s.home, err = filepath.Abs(home); err != nil {
		return s, err
	}
	if s.config, err = textfile.Read(s.configPath()); errors.Is(err, fs.ErrNotExist) {
		return s, i18n.Errorf(sayNoConfig, err)
	} else if err != nil {
		return s, i18n.Errorf(sayReadConfig, err)
	}
	if s.dotenv, err = textfile.Read(s.dotenvPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, i18n.Errorf(sayReadVariables, err)
	}
	return s, nil
}

// loader is one reading of a config.
type loader struct {
	c    *Config
	env  Env
	vars map[string]variable // from .env

	topKeys  []string
	problems []Problem
	warnings []Problem
	failed   map[string]bool // the values that have a problem
	used     map[string]bool // the variables that the config refers to
	hidden   map[string]bool // the variables that agents must not get
	secrets  map[string]bool
}

func (s source) load(env Env) (*Config, error) {
	for path, text := range map[string]string{s.configPath(): s.config, s.dotenvPath(): s.dotenv} {
		if len(text) > maxFileBytes {
			return nil, errorAt(path, 1, sayFileTooLarge.With(maxFileBytes>>20))
		}
	}
	vars, err := parseDotenv(s.dotenvPath(), s.dotenv, env)
	if err != nil {
		return nil, err
	}
	values, root, err := parseTOML(s.configPath(), s.config)
	if err != nil {
		return nil, err
	}
	l := &loader{
		c: &Config{Home: s.home, Path: s.configPath(), source: s}, env: env, vars: vars,
		failed: map[string]bool{}, used: map[string]bool{}, hidden: map[string]bool{}, secrets: map[string]bool{},
	}
	l.read(&table{value: value{l: l, data: values, at: root}, fields: values})
	return l.finish()
}

// read goes through the file so that each part comes after those it can name.
func (l *loader) read(t *table) {
	l.settings(t)
	defaultProject, owners := t.get("default_project"), t.get("owners")
	revoked := t.get("revoked")
	l.topKeys = slices.Clone(t.known)

	l.wechat(t.get("wechat").table())
	l.wecom(t.get("wecom").table())
	l.api(t.get("api").table())
	l.clip(t.get("clip").table())
	l.people(t.get("people"))
	l.owners(owners)
	l.revoked(revoked)
	l.notifiers(t.get("notifiers"))
	l.alerts(t.get("alerts").table())
	l.metrics(t.get("metrics").table())
	l.billingNotice(t.get("billing_notice").table())
	l.converters(t.get("converters").table())
	l.agents(t.get("agents"))
	l.mcpServers(t.get("mcp"))
	l.projects(t.get("projects"), defaultProject)
	l.jobs(t.get("jobs"))
	t.done()
}

func (l *loader) settings(t *table) {
	c := l.c
	c.Language = oneOf(t.get("language"), i18n.Chinese, i18n.Chinese, i18n.English)
	c.Location = l.location(t.get("timezone"))
	c.FollowUp = t.get("follow_up").duration(5 * time.Minute)
	c.SessionIdle = t.get("session_idle").limit(12 * time.Hour)
	c.TurnTimeout = t.get("turn_timeout").limit(30 * time.Minute)
	c.ApprovalTimeout = t.get("approval_timeout").limit(5 * time.Minute)
	c.ProgressAfter = t.get("progress_after").duration(time.Minute)
	c.AgentIdle = t.get("agent_idle").limit(30 * time.Minute)
	c.Retention = t.get("retention").duration(0)
	c.MaxTurns = t.get("max_turns").integer(8, 1)
	c.MaxAgents = t.get("max_agents").integer(4, 1)
	c.MaxAttachment = t.get("max_attachment").size(100 << 20)
	if c.Retention > 0 && c.Retention < 24*time.Hour {
		t.get("retention").reject(sayShortRetention)
	}
}

func (l *loader) billingNotice(t *table) {
	l.c.BillingNotice = BillingNotice{
		Enabled:      t.get("enabled").boolean(false),
		PSOnly:       t.get("ps_only").boolean(true),
		DMOnly:       t.get("dm_only").boolean(true),
		MaxFrequency: oneOf(t.get("max_frequency"), Daily, Daily, Weekly, Once),
	}
	t.done()
}

func (l *loader) finish() (*Config, error) {
	c := l.c
	l.readProxy()
	l.dotenvSecrets()
	c.secrets, c.childEnv = l.secretList(), l.childEnv()
	for name, v := range l.vars {
		if set := l.env.Get(name); l.used[name] && set != "" && set != v.value {
			l.warnOfOverride(name, v)
		}
	}
	hide := func(text string) string { return redact.Remove(text, c.secrets...) }
	for _, list := range [][]Problem{l.problems, l.warnings} {
		slices.SortStableFunc(list, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		for i := range list {
			list[i].Err = i18n.Rewrite(list[i].Err, hide)
		}
	}
	if len(l.problems) > 0 {
		return nil, &Error{Problems: l.problems}
	}
	for _, w := range l.warnings {
		c.Warnings = append(c.Warnings, w)
	}
	return c, nil
}

// warnOfOverride warns that the environment wins over a line of .env.
func (l *loader) warnOfOverride(name string, v variable) {
	err := i18n.AdviseAfterColon(sayOverridden.With(name), sayOverriddenRemedy.With())
	l.warnings = append(l.warnings, Problem{l.c.source.dotenvPath(), v.line, err})
}

// Same reports whether two configs were read from the same text.
func (c *Config) Same(other *Config) bool { return other != nil && c.source == other.source }
