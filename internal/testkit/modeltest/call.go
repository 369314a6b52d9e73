package modeltest

import (
	"encoding/json"
	"slices"
)

// Call is a tool call that the model makes.
type Call struct {
	Name string
	// Namespace is the group of tools that holds Name, in the responses API.
	Namespace string
	// Args is marshalled as the arguments. A string is sent as it is, so it can
	// be malformed in the APIs that carry arguments as text.
	Args any

	script   string // for a tool that takes free text, in place of Args
	shell    string
	escalate bool
}

// Shell calls whichever shell tool the request offers.
func Shell(command string) Call { return Call{shell: command} }

// EscalatedShell is Shell, but asks Codex to run the command outside its sandbox.
func EscalatedShell(command string) Call { return Call{shell: command, escalate: true} }

// resolve turns a shell call into a call of the tool that r offers for it.
func (c Call) resolve(r Request) Call {
	if c.shell == "" {
		return c
	}
	args := object{"cmd": c.shell}
	if c.escalate {
		args["sandbox_permissions"] = "require_escalated"
		args["justification"] = "The test asks for it."
	}
	if slices.Contains(r.Tools, "exec_command") {
		return Call{Name: "exec_command", Args: args}
	}
	// Codex has its own models call their tools from JavaScript.
	if slices.Contains(r.Tools, "exec") || slices.Contains(r.Tools, "functions.exec") {
		return Call{Name: "exec", script: "text(await tools.exec_command(" + string(marshal(args)) + "))"}
	}
	for _, name := range []string{"Bash", "bash", "run_shell_command"} {
		if slices.Contains(r.Tools, name) {
			return Call{Name: name, Args: object{"command": c.shell, "description": "Run a command"}}
		}
	}
	name := "shell"
	for _, offered := range []string{"terminal", "run_command", "run"} {
		if slices.Contains(r.Tools, offered) {
			name = offered
			break
		}
	}
	return Call{Name: name, Args: object{"command": c.shell}}
}

func (c Call) arguments() string {
	switch args := c.Args.(type) {
	case nil:
		return "{}"
	case string:
		return args
	default:
		return string(marshal(args))
	}
}

func marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic("modeltest: the script's reply is not JSON: " + err.Error())
	}
	return data
}
