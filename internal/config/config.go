// Package config reads, checks, watches and edits the home's config.toml and
// .env. A Config is resolved: defaults are applied, paths are absolute, and
// every name in it refers to something that exists.
package config

import (
	"encoding/json"
	"regexp"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proxy"
	"wegate/routing"
	"wegate/vaults"
)

// The files of a home that this package reads.
const (
	FileName    = "config.toml"
	EnvFileName = ".env"
)

// Config is one good version of the configuration. It is shared between
// goroutines, so nothing in it may be changed.
type Config struct {
	Home string // wegate's home
	Path string // the config file

	DefaultProject string // always the name of a project
	Language       i18n.Language
	// Location's String is its IANA name, or "Local" if the machine's zone has
	// none that can be found.
	Location *time.Location
	Owners   []routing.Conversation // a WeChat ID may be "@name"
	Revoked  []routing.Conversation // shut out of every project; likewise
	People   []Person               // in file order

	FollowUp        time.Duration // zero is off
	SessionIdle     time.Duration
	TurnTimeout     time.Duration
	ApprovalTimeout time.Duration
	ProgressAfter   time.Duration // zero for no progress lines
	AgentIdle       time.Duration
	Retention       time.Duration // zero keeps everything
	MaxTurns        int
	MaxAgents       int
	MaxAttachment   int64 // bytes

	Projects      []*Project        // in file order; at least one
	Agents        map[string]*Agent // the presets too
	MCP           map[string]agent.MCPServer
	WeChat        WeChat
	WeCom         WeCom
	API           API
	Clip          Clip
	Notifiers     map[string]Notifier
	BillingNotice BillingNotice
	AlertsTo      []Target
	MetricsListen string // empty if they are not served
	Jobs          []*Job // in file order

	// Converters has, by extension in lower case, the command that prints a file's text.
	Converters map[string][]string

	// Proxy comes from the environment and .env.
	Proxy proxy.Settings

	// Warnings are about what is allowed but probably not meant. Each has a
	// remedy, for [i18n.Language.Apart].
	Warnings []error

	source   source
	secrets  []string
	childEnv []string
}

// Project returns the project with exactly this name, or nil.
func (c *Config) Project(name string) *Project {
	for _, p := range c.Projects {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Job returns the job with exactly this name, or nil.
func (c *Config) Job(name string) *Job {
	for _, j := range c.Jobs {
		if j.Name == name {
			return j
		}
	}
	return nil
}

// Project is a name for an absolute folder.
type Project struct {
	Name        string
	Line        int    // in the config file
	Dir         string // absolute and clean; it may not exist
	Vault       string // the name by which Dir was looked up, if it was
	Description string
	Aliases     []string
	Keywords    []string
	Patterns    []*regexp.Regexp
	// Conversations are text forms in which * is a wildcard. A WeChat ID may be "@name".
	Conversations []string

	Agents           []string // the fallback chain: keys of Config.Agents, at least one
	MCP              []string // keys of Config.MCP
	Permissions      agent.Level
	GuestPermissions agent.Level
	GuestDailyTurns  int // for each guest; zero is no cap
	GuestDailyTokens int // likewise
	AllowCommands    []string
	Sandbox          SandboxMode
	SandboxPaths     []string // absolute
	GuestTools       []string // patterns; nil if guests get every tool
	RequireTools     RequireTools
	CheckFigures     FigureCheck // as written; see FigureCheck
	EmptyMessage     string

	Capture vaults.Capture
	// Clippings is the folder for clips, from the root, with slashes.
	Clippings string
	// ClipLinks says that a message which is only a link and a remark is clipped.
	ClipLinks bool
}

// OpenVault returns the project's folder as a vault, with Capture applied.
func (p *Project) OpenVault() *vaults.Vault { return vaults.OpenWith(p.Dir, p.Capture) }

// RequireTools says whether an answer needs a successful tool call.
type RequireTools struct {
	On bool
	// Only, unless it is empty, has the patterns of the only tools and commands
	// that count; * is a wildcard.
	Only []string
}

// AgentType is the driver that runs an agent.
type AgentType string

// The types. Only the preset "capture" has the type Capture.
const (
	ACP     AgentType = "acp"
	Claude  AgentType = "claude"
	Codex   AgentType = "codex"
	Command AgentType = "command"
	Model   AgentType = "model"
	Capture AgentType = "capture"
)

// Agent is a program or model that answers.
type Agent struct {
	Name string
	Type AgentType
	// Preset is the known program that this agent is, whatever its Name: one of
	// package programs, or capture. It is empty for others.
	Preset string
	// Command is the program and its arguments. The claude and codex drivers add
	// their own arguments.
	Command []string
	Env     map[string]string // for Config.ChildEnv
	// Price is nil if it is not given. It is no part of the Fingerprint.
	Price *Price `json:"-"`

	// The rest is for the type Model.
	BaseURL       string // without a final slash
	Model         string
	APIKey        string // may be empty
	Vision        *bool  // nil if unset: pictures are tried
	ContextTokens int
	MaxSteps      int
	// These leave a stored Fingerprint as it is while they are unset.
	StallTimeout time.Duration              `json:",omitzero"` // zero for the driver's default
	Headers      map[string]string          `json:",omitempty"`
	ExtraBody    map[string]json.RawMessage `json:",omitempty"`
}

// WeChat is how to reach WeChat.
type WeChat struct {
	BaseURL        string
	CDNURL         string // empty for the one that goes with BaseURL
	ChannelVersion string // empty for the protocol library's own
	SendGap        time.Duration
	SendBudget     int
	CaptionWait    time.Duration
}

// WeCom lists the WeCom channels in file order. Their names all differ.
type WeCom struct {
	Robots   []Robot
	Apps     []App
	Webhooks []Webhook
	KF       []KF
}

// Robot is a WeCom smart robot.
type Robot struct {
	Name        string
	BotID       string
	Secret      string
	DisplayName string // as it is mentioned in groups; may be empty
	URL         string // empty for WeCom's own
}

// App is a WeCom self-built app. Several may share one Listen address.
type App struct {
	Name    string
	CorpID  string
	AgentID int64
	Secret  string
	Token   string
	AESKey  string
	Listen  string
	BaseURL string // empty for WeCom's own
}

// KF is a WeCom customer-service account, with the credentials of the app that
// manages it. It may share its Listen address with others, and with apps.
type KF struct {
	Name     string
	CorpID   string
	OpenKFID string
	Secret   string
	Token    string
	AESKey   string
	Listen   string
	BaseURL  string // empty for WeCom's own
}

// Webhook is a WeCom group webhook.
type Webhook struct {
	Name    string
	Key     string
	BaseURL string // empty for WeCom's own
}

// API is the OpenAI-compatible channel.
type API struct {
	Listen    string            // empty if the API is closed
	Clients   map[string]string // tokens by client name
	RateLimit int               // requests a minute for each client; zero is no limit
}

// Notifier is a program that takes a notice on its standard input.
type Notifier struct {
	Name    string
	Command []string
	Env     map[string]string // for Config.ChildEnv
}

// BillingNotice is the reminder that a provider is unpaid.
type BillingNotice struct {
	Enabled      bool
	PSOnly       bool
	DMOnly       bool
	MaxFrequency Frequency
}

// Frequency is how often the billing reminder may be given.
type Frequency string

// The frequencies.
const (
	Daily  Frequency = "daily"
	Weekly Frequency = "weekly"
	Once   Frequency = "once"
)
