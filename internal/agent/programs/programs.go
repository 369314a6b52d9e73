// Package programs is the table of the agent programs that have a preset. It
// holds only data, so that the config can read it without knowing any driver.
package programs

import "slices"

// Program is an agent program that a project can name without defining it.
type Program struct {
	Name    string
	Driver  string // as the config's key type spells it
	Command []string

	Install string // the command that installs it, for the user
	Login   string // the command that logs it in, for the user

	ResumeArg    string   // comes before a session's id in a terminal
	LocationVars []string // the variables that say where it keeps sessions
	// Compact is its own command that shortens a session's history, if it has one.
	Compact string
	// AnswersWithSummary says that its answer to Compact is the whole summary.
	AnswersWithSummary bool
	// UnattendedArgs withhold its tools for plans and questions from a whole process.
	UnattendedArgs []string
	// OwnSessionsOnly says that it cannot continue a session that began in a terminal.
	OwnSessionsOnly bool

	// ProcessPerSession says that a process holds one session, or gives all its
	// sessions the tool servers of one.
	ProcessPerSession bool
	// StartsAlone says that two starts at once can break each other, as when both
	// set up the program's database.
	StartsAlone bool
}

// All returns the programs, in the order in which a first run looks for them.
func All() []Program {
	return []Program{
		{
			Name: "claude", Driver: "claude", Command: []string{"claude"},
			Install: "npm install -g @anthropic-ai/claude-code", Login: "claude auth login",
			ResumeArg: "--resume", LocationVars: []string{"CLAUDE_CONFIG_DIR"}, Compact: "/compact",
			ProcessPerSession: true,
		},
		{
			Name: "codex", Driver: "codex", Command: []string{"codex"},
			Install: "npm install -g @openai/codex", Login: "codex login",
			ResumeArg: "resume", LocationVars: []string{"CODEX_HOME"}, Compact: "/compact",
		},
		{
			Name: "qwen", Driver: "acp", Command: []string{"qwen", "--acp"},
			Install: "npm install -g @qwen-code/qwen-code", Login: "qwen",
			ResumeArg: "--resume", LocationVars: []string{"QWEN_HOME", "QWEN_RUNTIME_DIR"}, Compact: "/compress",
			UnattendedArgs: []string{"--exclude-tools=ask_user_question,enter_plan_mode,exit_plan_mode"},
		},
		{
			Name: "gemini", Driver: "acp", Command: []string{"gemini", "--acp"},
			Install: "npm install -g @google/gemini-cli", Login: "gemini",
			ResumeArg: "--resume", LocationVars: []string{"GEMINI_CLI_HOME"},
		},
		{
			Name: "opencode", Driver: "acp", Command: []string{"opencode", "acp"},
			Install: "npm install -g opencode-ai", Login: "opencode auth login",
			ResumeArg: "--session", LocationVars: []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "OPENCODE_CONFIG"},
			Compact: "/compact", AnswersWithSummary: true,
			ProcessPerSession: true, StartsAlone: true,
		},
		{
			Name: "hermes", Driver: "acp", Command: []string{"hermes", "acp"},
			Install: "pip install 'hermes-agent[acp,mcp]'", Login: "hermes model",
			ResumeArg: "--resume", LocationVars: []string{"HERMES_HOME"}, Compact: "/compact",
			ProcessPerSession: true, OwnSessionsOnly: true,
		},
	}
}

// Names returns the names of All.
func Names() (names []string) {
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}

// Named returns the program with that name, or else the zero Program.
func Named(name string) Program {
	all := All()
	if i := slices.IndexFunc(all, func(p Program) bool { return p.Name == name }); i >= 0 {
		return all[i]
	}
	return Program{}
}
