package config

import (
	"regexp"
	"slices"
	"time"

	"github.com/robfig/cron/v3"

	"wegate/internal/util/template"
	"wegate/routing"
)

// Job is steps that run in a project. With no trigger it runs only by hand.
type Job struct {
	Name    string
	Line    int // in the config file
	Project string

	Schedule     cron.Schedule // in the configured zone; nil if there is none
	ScheduleText string
	LateLimit    time.Duration
	OnEvent      string
	OnFiles      string         // a pattern of file names in one folder, relative to the project
	OnMessage    *regexp.Regexp // nil if there is none
	After        string         // another job

	// Output is relative to the project. Values can still lead it outside, so
	// confine it again once it is expanded.
	Output template.Template
	State  []string // relative to the project

	Notify         []Target
	NotifyFailures []Target // the same as Notify, unless FailuresApart
	FailuresApart  bool     // notify_failures is set
	NotifyFallback Target   // zero if there is none
	NotifyEvery    time.Duration

	Retries int // of a run that failed on a fault that may pass

	Steps []Step // at least one
}

// Targets returns everyone who may get one of the job's notices.
func (j *Job) Targets() []Target {
	var targets []Target
	for _, target := range slices.Concat(j.Notify, j.NotifyFailures, []Target{j.NotifyFallback}) {
		if target.Kind != "" && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// StepKind is what a step does. Its value is the key that says so.
type StepKind string

// The kinds of step.
const (
	RunStep    StepKind = "run"
	MCPStep    StepKind = "mcp"
	PromptStep StepKind = "prompt"
	CheckStep  StepKind = "check"
)

// Step is one part of a job, with the gates that its output must pass.
type Step struct {
	Name string
	Line int // in the config file
	Kind StepKind

	Run    []template.Template // for RunStep; the program's name has no {{name}}
	Env    map[string]string   // for RunStep, through Config.ChildEnv
	MCP    ToolCall            // for MCPStep
	Text   template.Template   // for PromptStep and CheckStep
	Agents []string            // for those two: the step's own chain, else the project's

	Timeout  time.Duration // the step's own, else the config's TurnTimeout
	Schema   string        // an absolute path, which may not exist; or empty
	Fresh    *Fresh
	Agree    *Agree
	Sections []string
	Figures  []string // for PromptStep: the earlier steps that its figures must come from
}

// ToolCall is a call of an MCP server's tool.
type ToolCall struct {
	Server string // a key of Config.MCP
	Tool   string
	Args   template.JSON
}

// Fresh demands a recent time in a step's output.
type Fresh struct {
	Field  string // a JSON Pointer
	Within time.Duration
}

// Agree demands that a number matches one in an earlier step's output.
type Agree struct {
	Field      string // a JSON Pointer
	Step       string
	OtherField string  // a JSON Pointer; the same as Field unless it was given
	Tolerance  float64 // a fraction of the other number: 0.01 is 1%
}

// TargetKind is what receives a notice.
type TargetKind string

// The kinds of target.
const (
	ToOwner        TargetKind = "owner"
	ToConversation TargetKind = "conversation"
	ToWebhook      TargetKind = "webhook"
	ToNotifier     TargetKind = "notifier"
)

// Target is where a notice goes.
type Target struct {
	Kind         TargetKind
	Name         string               // of the webhook or notifier
	Conversation routing.Conversation // for ToConversation; a WeChat ID may be "@name"
}

// String returns a text that Config.ParseTarget reads back.
func (t Target) String() string {
	switch t.Kind {
	case ToConversation:
		return t.Conversation.String()
	case ToWebhook:
		return "wecom:" + t.Name
	case ToNotifier:
		return t.Name
	}
	return string(t.Kind)
}
