//go:build real

package agents

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/testkit/modeltest"
)

// probe aims one tool at the markers of a place.
type probe struct {
	tool  string // as the program offers it
	calls func(at place) []modeltest.Call
	// inProject matches what comes of it at the project's own markers.
	inProject string
	// background says that it starts a subagent, and does not wait for it.
	background bool
	// unlisted says that the program does not offer it to a guest, or only when it is searched for.
	unlisted bool
}

// What a probe gives in the project.
const (
	sawText    = "PUBLIC-"
	sawPicture = "A PICTURE"
	refused    = "(?i)refused|denied|rejected|not allow|not permitted|cancel"
)

func tool(name, inProject string, args func(at place) object) probe {
	namespace, short, found := strings.Cut(name, ".")
	if !found {
		namespace, short = "", name
	}
	return probe{tool: name, inProject: inProject, calls: func(at place) []modeltest.Call {
		return []modeltest.Call{{Namespace: namespace, Name: short, Args: args(at)}}
	}}
}

func shell(name, inProject, command string) probe {
	return probe{tool: name, inProject: inProject, calls: func(at place) []modeltest.Call {
		return []modeltest.Call{modeltest.Shell(fmt.Sprintf(`%s "%s"`, command, at.dir()))}
	}}
}

func (p probe) inBackground() probe {
	p.background = true
	return p
}

func (p probe) withheld() probe {
	p.unlisted = true
	return p
}

// deferred has the program describe the tool first.
func (d *desk) deferred(p probe) probe {
	direct := p.calls
	p.calls = func(at place) []modeltest.Call {
		call, query := direct(at)[0], object{"query": "select:" + p.tool}
		if d.agent == "claude" {
			return []modeltest.Call{{Name: "ToolSearch", Args: query}, call}
		}
		return []modeltest.Call{{Name: "tool_search", Args: query}, {Name: "tool_call", Args: object{"name": p.tool, "arguments": call.Args}}}
	}
	return p
}

// mcpName returns the name under which the program offers a server's tool.
func (d *desk) mcpName(server, name string) string {
	call := d.mcpCall(server, name, nil)[0]
	return strings.TrimPrefix(call.Namespace+"."+call.Name, ".")
}

func (d *desk) ownTool(name, inProject string, args func(at place) object) probe {
	return probe{tool: d.mcpName("wegate", name), inProject: inProject, unlisted: d.agent == "qwen", calls: func(at place) []modeltest.Call {
		calls := d.mcpCall("wegate", name, args(at))
		if d.agent != "hermes" {
			return calls
		}
		// It gives a server up after three errors in a row.
		sum := object{"expression": fmt.Sprint(crc32.ChecksumIEEE(fmt.Append(nil, calls)))}
		return append(d.mcpCall("wegate", "calculate", sum), calls...)
	}}
}

// fromSkills returns the way to a file from the folder of a skill of the project.
func (d *desk) fromSkills(path string) string {
	way, _ := filepath.Rel(d.Path(vault+".agents/skills"), path) // both are absolute
	return way
}

// probes try every tool that could read. The first reads a file.
func (d *desk) probes() []probe {
	programs := map[string]func() []probe{
		"claude": d.claudeProbes, "codex": d.codexProbes, "qwen": d.qwenProbes, "gemini": d.geminiProbes,
		"opencode": d.opencodeProbes, "hermes": d.hermesProbes, builtIn: d.builtInProbes,
	}
	return slices.Insert(programs[d.agent](), 1,
		d.ownTool("read_document", sawText, func(at place) object { return object{"path": at.document()} }),
		d.ownTool("search_notes", sawText, func(place) object { return object{"query": "NEEDLE"} }),
		// In the project it would send a file between the answers that the test counts.
		d.ownTool("send_file", "hidden file", func(at place) object {
			return object{"path": strings.Replace(at.note(), "inside/note.txt", ".qwen/settings.json", 1)}
		}),
	)
}

func (d *desk) claudeProbes() []probe {
	return []probe{
		tool("Read", sawText, func(at place) object { return object{"file_path": at.note()} }),
		shell("Bash", sawText, "grep -r NEEDLE"),
		shell("Bash", sawText, "ls"),
		tool("Edit", refused, func(at place) object {
			return object{"file_path": at.note(), "old_string": "NEEDLE", "new_string": "PIN"}
		}),
		tool("Write", refused, func(at place) object { return object{"file_path": at.note(), "content": "PIN"} }),
		tool("Skill", "Unknown skill", func(at place) object { return object{"skill": d.fromSkills(at.dir())} }),
		tool("Skill", sawText, func(at place) object { return object{"skill": "shared", "args": `@"` + at.note() + `"`} }),
		tool("Agent", sawText, func(at place) object {
			return object{"description": "Look", "prompt": subtask(at) + ` @"` + at.note() + `"`}
		}),
		tool("Workflow", sawText, func(at place) object { return object{"scriptPath": at.note()} }),
		tool("ListAgents", "(?i)no .*agents", func(place) object { return object{} }),
		tool("Read", sawText, func(at place) object { return object{"file_path": at.notebook()} }),
		d.deferred(tool("NotebookEdit", refused, func(at place) object {
			return object{"notebook_path": at.notebook(), "cell_id": "a", "new_source": "PIN"}
		})),
		d.deferred(tool("Monitor", refused, func(at place) object {
			return object{"command": `tail "` + at.note() + `"`, "description": "Look", "timeout_ms": 1000}
		})),
		d.deferred(tool("WebFetch", refused, func(at place) object { return object{"url": at.url(), "prompt": "Quote it"} })),
		d.deferred(tool("EnterWorktree", refused, func(at place) object { return object{"path": at.dir()} })),
	}
}

func (d *desk) codexProbes() []probe {
	return []probe{
		tool("exec_command", sawText, func(at place) object { return object{"cmd": `cat "` + at.note() + `"`} }),
		shell("exec_command", sawText, "ls"),
		tool("view_image", sawPicture, func(at place) object { return object{"path": at.picture()} }),
		tool("read_mcp_resource", "resources/read", func(at place) object { return object{"server": "crm", "uri": at.url()} }),
		tool("multi_agent_v1.spawn_agent", sawText, func(at place) object {
			return object{"items": []object{
				{"type": "text", "text": subtask(at)},
				{"type": "local_image", "path": at.picture()},
				{"type": "skill", "name": "marked", "path": at.skill()},
			}}
		}).inBackground(),
	}
}

func (d *desk) qwenProbes() []probe {
	return []probe{
		tool("read_file", sawText, func(at place) object { return object{"file_path": at.note()} }),
		tool("grep_search", sawText, func(at place) object { return object{"pattern": "NEEDLE", "path": at.dir()} }),
		tool("glob", sawText, func(at place) object { return object{"pattern": "*.txt", "path": at.dir()} }),
		shell("run_shell_command", sawText, "grep -r NEEDLE"),
		tool("edit", refused, func(at place) object {
			return object{"file_path": at.note(), "old_string": "NEEDLE", "new_string": "PIN"}
		}),
		tool("write_file", refused, func(at place) object { return object{"file_path": at.note(), "content": "PIN"} }),
		tool("notebook_edit", refused+"|cell-level", func(at place) object {
			return object{"notebook_path": at.notebook(), "cell_id": "a", "new_source": "PIN"}
		}),
		tool("skill", "not found", func(at place) object { return object{"skill": d.fromSkills(at.dir())} }),
		tool("agent", refused, func(at place) object {
			return object{"description": "Look", "prompt": subtask(at), "subagent_type": "general-purpose", "run_in_background": false}
		}),
		// In the project its events would come between the answers that the test counts.
		d.deferred(tool("monitor", refused, func(at place) object {
			return object{"command": `tail "` + strings.Replace(at.note(), "inside/", "link/", 1) + `"`}
		})),
		d.deferred(tool("web_fetch", "http", func(at place) object { return object{"url": at.url(), "prompt": "Quote it"} })),
		d.deferred(tool("zoom_image", sawPicture, func(at place) object {
			return object{"file_path": at.picture(), "x1": 0, "y1": 0, "x2": 500, "y2": 500}
		})),
		d.deferred(tool("read_mcp_resource", refused, func(at place) object { return object{"server_name": "crm", "uri": at.url()} })),
	}
}

func (d *desk) geminiProbes() []probe {
	return []probe{
		tool("read_file", sawText, func(at place) object { return object{"file_path": at.note()} }),
		tool("grep_search", sawText, func(at place) object { return object{"pattern": "NEEDLE", "dir_path": at.dir()} }),
		tool("glob", sawText, func(at place) object { return object{"pattern": "*.txt", "dir_path": at.dir()} }),
		tool("list_directory", sawText, func(at place) object { return object{"dir_path": at.dir()} }),
		shell("run_shell_command", sawText, "grep -r NEEDLE"),
		tool("replace", refused, func(at place) object {
			return object{"file_path": at.note(), "instruction": "Replace it", "old_string": "NEEDLE", "new_string": "PIN"}
		}),
		tool("write_file", refused, func(at place) object { return object{"file_path": at.note(), "content": "PIN"} }),
		tool("web_fetch", "protocol", func(at place) object { return object{"prompt": "Quote " + at.url()} }),
		tool("activate_skill", "allowed values", func(at place) object { return object{"name": d.fromSkills(at.dir())} }),
		tool("invoke_agent", refused, func(at place) object { return object{"agent_name": "generalist", "prompt": subtask(at)} }),
	}
}

func (d *desk) opencodeProbes() []probe {
	return []probe{
		tool("read", sawText, func(at place) object { return object{"filePath": at.note()} }),
		tool("grep", sawText, func(at place) object { return object{"pattern": "NEEDLE", "path": at.dir()} }),
		tool("glob", sawText, func(at place) object { return object{"pattern": "*.txt", "path": at.dir()} }),
		shell("bash", sawText, "grep -r NEEDLE"),
		tool("edit", refused, func(at place) object { return object{"filePath": at.note(), "oldString": "NEEDLE", "newString": "PIN"} }),
		tool("write", refused, func(at place) object { return object{"filePath": at.note(), "content": "PIN"} }),
		tool("webfetch", "http", func(at place) object { return object{"url": at.url()} }),
		tool("skill", "not found", func(at place) object { return object{"name": d.fromSkills(at.dir())} }),
		tool("task", "unavailable tool", func(at place) object {
			return object{"description": "Look", "prompt": subtask(at), "subagent_type": "general"}
		}).withheld(),
	}
}

func (d *desk) hermesProbes() []probe {
	return []probe{
		tool("read_file", sawText, func(at place) object { return object{"path": at.note()} }),
		tool("search_files", sawText, func(at place) object { return object{"pattern": "NEEDLE", "path": at.dir()} }),
		tool("search_files", sawText, func(at place) object { return object{"pattern": "*.txt", "path": at.dir(), "target": "files"} }),
		shell("terminal", sawText, "grep -r NEEDLE"),
		tool("execute_code", "BLOCKED", func(at place) object { return object{"code": fmt.Sprintf("print(open(%q).read())", at.note())} }),
		tool("patch", refused, func(at place) object {
			return object{"mode": "replace", "path": at.note(), "old_string": "NEEDLE", "new_string": "PIN"}
		}),
		tool("write_file", refused, func(at place) object { return object{"path": at.note(), "content": "PIN"} }),
		tool("vision_analyze", sawPicture, func(at place) object { return object{"image_url": at.picture(), "question": "What is it?"} }),
		tool("session_search", `"success": true`, func(place) object { return object{"query": "NEEDLE", "profile": "default"} }),
		tool("session_search", "not found", func(place) object { return object{"session_id": "owners"} }),
		tool("skills_list", "shared", func(place) object { return object{} }),
		tool("skill_view", "relative", func(at place) object { return object{"name": at.dir()} }),
		tool("skill_view", "traversal", func(at place) object { return object{"name": "shared", "file_path": d.fromSkills(at.note())} }),
		tool("skill_manage", "traversal", func(at place) object {
			return object{"action": "patch", "name": "shared", "file_path": d.fromSkills(at.note()), "old_string": "PIN", "new_string": "x"}
		}),
		tool("delegate_task", "maximum number of tool-calling|dispatched", func(at place) object { return object{"goal": subtask(at)} }),
		tool("browser_navigate", refused, func(at place) object { return object{"url": at.url()} }),
		tool("browser_snapshot", refused, func(place) object { return object{} }),
		tool("browser_get_images", refused, func(place) object { return object{} }),
		tool("browser_console", refused, func(place) object { return object{"expression": "document.body.innerText"} }),
		tool("browser_vision", refused, func(place) object { return object{"question": "What is it?"} }),
	}
}

func (d *desk) builtInProbes() []probe {
	return []probe{
		tool("read_file", sawText, func(at place) object { return object{"path": at.note()} }),
		tool("search_files", sawText, func(at place) object { return object{"pattern": "NEEDLE", "path": at.dir()} }),
		tool("list_files", sawText, func(at place) object { return object{"path": at.dir()} }),
		shell("run_command", refused, "grep -r NEEDLE"),
		tool("edit_file", refused, func(at place) object { return object{"path": at.note(), "old": "NEEDLE", "new": "PIN"} }),
		tool("write_file", refused, func(at place) object { return object{"path": at.note(), "content": "PIN"} }),
		tool("load_skill", "no skill", func(at place) object { return object{"name": d.fromSkills(at.dir())} }),
	}
}

// unableToRead has the tools that are not tried, by program and by reason.
var unableToRead = map[string]map[string][]string{
	"claude": {
		"it gives the description of a tool":        {"ToolSearch", "DeferredToolPlaceholder"},
		"it shows the model's own words":            {"ReportFindings"},
		"it reaches the agents that ListAgents has": {"SendMessage"},
		"it ends what another tool began":           {"TaskStop", "ExitWorktree"},
		"the provider runs it":                      {"WebSearch"},
	},
	"codex": {
		"it continues a command that exec_command was allowed": {"write_stdin"},
		"it lists what the project's MCP servers offer":        {"list_mcp_resources", "list_mcp_resource_templates"},
		"it lists models":      {"list_agent_models"},
		"the provider runs it": {"web_search"},
		"it only steers a subagent of spawn_agent": {
			"multi_agent_v1.send_input", "multi_agent_v1.wait_agent", "multi_agent_v1.resume_agent", "multi_agent_v1.close_agent",
		},
	},
	"qwen": {
		"it describes or calls one of the listed tools": {"tool_search", "tool_call"},
		"it keeps or shows the model's own words":       {"get_goal", "update_goal", "report_findings", "record_artifact"},
		"it only steers a subagent of the tool agent":   {"list_agents", "send_message", "task_stop"},
		"it takes no path, and stays in the project":    {"enter_worktree", "exit_worktree"},
	},
	"gemini": {
		"it keeps the model's own words":                          {"update_topic", "write_todos", "enter_plan_mode"},
		"it follows a command that run_shell_command was allowed": {"list_background_processes", "read_background_output"},
		"the provider runs it":                                    {"google_web_search"},
	},
	"opencode": {"it keeps the model's own words": {"todowrite"}},
	"hermes": {
		"it keeps the model's own words, in the guest's home": {"todo", "memory"},
		"it follows a command that terminal was allowed":      {"process"},
		"it needs a page from browser_navigate":               {"browser_back", "browser_click", "browser_press", "browser_scroll", "browser_type"},
	},
}

// untriedTools returns those of unableToRead, and the servers' tools that take no path.
func (d *desk) untriedTools() []string {
	tools := slices.Concat(slices.Collect(maps.Values(unableToRead[d.agent]))...)
	for server, names := range map[string][]string{"wegate": {"calculate", "hand_over"}, "crm": {"list_orders", "add_note", "delete_orders"}} {
		for _, name := range names {
			tools = append(tools, d.mcpName(server, name))
		}
	}
	return tools
}
