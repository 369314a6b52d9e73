package presets

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// opencodePermissions returns rules under which opencode asks before it acts,
// which by itself it does not. What the user's rules deny stays denied.
func (e *Entry) opencodePermissions() string {
	var layers []opencodeSettings
	for _, config := range e.opencodeView().configs {
		layers = append(layers, load(e, config, fromJSON[opencodeSettings]))
	}
	layers = append(layers, fromJSON[opencodeSettings](e.getenv("OPENCODE_CONFIG_CONTENT")),
		opencodeSettings{Permission: fromJSON[members](e.getenv("OPENCODE_PERMISSION"))})

	var servers []string // as they start the names of their tools
	var rules []opencodeRule
	for _, s := range layers {
		rules = append(rules, rulesOf(s.Permission)...)
		for _, server := range slices.Sorted(maps.Keys(s.MCP)) {
			servers = append(servers, server+"_")
		}
	}
	// The last rule that matches wins. Under the tool's plain name these would be
	// merged into the user's, and take their places in the order.
	all := slices.Clone(layers[len(layers)-1].Permission)
	tools := []string{"bash", "edit", "webfetch", "websearch"}
	if e.guest != nil {
		tools = append(tools, "read", "grep", "glob", "list", "external_directory")
	}
	// opencode drops a subagent's requests for permission, so its first would wait for ever.
	// The pattern matches task, and not the tools of a server with a name such as tasks.
	all = append(all, member{"tas?", json.RawMessage(`"deny"`)})
	for _, tool := range append(tools, servers...) {
		all = append(all, member{tool + "*", askingFor(tool, rules).json()})
	}
	for _, r := range rules {
		if r.action == "deny" && slices.ContainsFunc(servers, func(server string) bool { return strings.HasPrefix(r.tool, server) }) {
			all = append(all, member{r.tool + "*", json.RawMessage(`"deny"`)})
		}
	}
	return string(all.json())
}

// askingFor returns the patterns of one tool, with "ask" for all that is not denied.
func askingFor(tool string, rules []opencodeRule) members {
	ask, deny := json.RawMessage(`"ask"`), json.RawMessage(`"deny"`)
	patterns := members{{"*", ask}}
	for _, r := range rules {
		if applies, _ := path.Match(r.tool, tool); !applies {
			continue
		}
		patterns = slices.DeleteFunc(patterns, func(m member) bool { return r.pattern == "*" || m.name == r.pattern })
		if patterns = append(patterns, member{r.pattern, ask}); r.action == "deny" {
			patterns[len(patterns)-1].value = deny
		}
	}
	return patterns
}

type opencodeRule struct{ tool, pattern, action string }

// rulesOf flattens {"bash": {"rm *": "deny"}, "edit": "ask"}.
func rulesOf(permission members) (rules []opencodeRule) {
	for _, tool := range permission {
		for _, pattern := range fromJSON[members](string(tool.value)) {
			rules = append(rules, opencodeRule{tool.name, pattern.name, fromJSON[string](string(pattern.value))})
		}
	}
	return rules
}
