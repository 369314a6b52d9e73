package config

import (
	"slices"

	"wegate/internal/agent/permission"
)

// PowerFiles returns the files that grant power in a project, as the disk is now.
func (c *Config) PowerFiles(p *Project) permission.PowerFiles {
	var commands [][]string
	for _, other := range c.Projects {
		if other.Dir == p.Dir {
			commands = append(commands, c.unaskedCommands(other)...)
		}
	}
	return permission.NewPowerFiles(p.Dir, c.Home, commands)
}

// unaskedCommands returns what runs in a project's folder with no approval.
func (c *Config) unaskedCommands(p *Project) (commands [][]string) {
	for _, pattern := range p.AllowCommands {
		commands = append(commands, permission.PatternArguments(pattern))
	}
	servers := slices.Clone(p.MCP)
	for _, job := range c.Jobs {
		if job.Project != p.Name {
			continue
		}
		for _, step := range job.Steps {
			servers = append(servers, step.MCP.Server)
			commands = append(commands, step.runPattern())
		}
	}
	for _, name := range servers {
		commands = append(commands, c.MCP[name].Command)
	}
	for _, name := range p.Agents {
		commands = append(commands, c.Agents[name].Command)
	}
	return commands
}

// runPattern returns a step's command, with a * for each value that is filled in.
func (s Step) runPattern() (args []string) {
	for _, arg := range s.Run {
		text, _ := arg.Expand(func(string) (string, error) { return "*", nil }) // only the lookup could fail
		args = append(args, text)
	}
	return args
}
