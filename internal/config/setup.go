package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wegate/configs"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// WriteFirst writes the commented config of a new home, with a project "notes"
// in ~/wegate-notes that the named preset serves, and creates that folder. If
// there is a config already, it is kept and the error wraps fs.ErrExist.
func WriteFirst(home string, env Env, agentName string) error {
	src := source{home: home}
	for _, path := range []string{src.configPath(), textfile.Placeholder(src.configPath())} {
		if _, err := os.Lstat(path); err == nil {
			return &fs.PathError{Op: "write", Path: src.configPath(), Err: fs.ErrExist}
		}
	}
	src.config = strings.Replace(configs.First, "\nagent = \"capture\"", "\nagent = "+quoteTOML(agentName), 1)
	c, err := src.load(env)
	if err != nil {
		return i18n.Errorf(sayWriteFirst, err)
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return i18n.Errorf(sayCreateHome, err)
	}
	if err := os.MkdirAll(c.Projects[0].Dir, 0o755); err != nil {
		return i18n.Errorf(sayCreateProject, err)
	}
	return safefs.WriteFile(src.configPath(), []byte(src.config), 0o600)
}

// NewProject is a project to add.
type NewProject struct {
	Name        string
	Dir         string // absolute, or starting with ~; ignored if Vault is given
	Vault       string
	Description string
	Agent       string // empty for the default project's
	Keywords    []string
	ClipLinks   bool
}

// AddProject adds a project to the config file. It writes out the agent, so that
// the project does not change with default_project, and the place of the daily
// notes if the vault's dated notes show it and its settings do not.
func AddProject(home string, env Env, p NewProject) error {
	e, err := Edit(home, env)
	if err != nil {
		return err
	}
	e.AddProject(p)
	if c, err := e.Check(); err == nil { // otherwise Save says what is wrong
		e.pin(c.Project(p.Name), time.Now().In(c.Location))
	}
	_, err = e.Save()
	return err
}

// pin writes a new project's agents, and the place of its dated notes.
func (e *Editor) pin(p *Project, now time.Time) {
	agents := Strings(p.Agents...)
	if len(p.Agents) == 1 {
		agents = String(p.Agents[0])
	}
	e.Set([]string{"projects", p.Name}, "agent", agents)
	if found, ok := p.OpenVault().FindDatedNotes(now); ok {
		e.AppendTable([]string{"projects", p.Name, "capture"}, Field{"folder", String(found.Folder)}, Field{"format", String(found.Format)})
	}
}

// AddProject adds a project. The default project stays the one that it was.
func (e *Editor) AddProject(p NewProject) {
	if nodes := e.walk([]string{"projects"}); len(nodes) == 2 && len(nodes[1].keys) == 1 && !e.Has("default_project") {
		e.Set(nil, "default_project", String(nodes[1].keys[0]))
	}
	fields := []Field{{"dir", String(e.env.abbreviate(p.Dir))}}
	if p.Vault != "" {
		fields[0] = Field{"vault", String(p.Vault)}
	}
	if p.Description != "" {
		fields = append(fields, Field{"description", String(p.Description)})
	}
	if len(p.Keywords) > 0 {
		fields = append(fields, Field{"keywords", Strings(p.Keywords...)})
	}
	if p.Agent != "" {
		fields = append(fields, Field{"agent", String(p.Agent)})
	}
	if p.ClipLinks {
		fields = append(fields, Field{"clip_links", Bool(true)})
	}
	e.AppendTable([]string{"projects", p.Name}, fields...)
}

// abbreviate writes a folder in the user's home with ~, so that the config
// still works on their next machine.
func (e Env) abbreviate(dir string) string {
	if rel, err := filepath.Rel(e.UserHome, dir); e.UserHome != "" && err == nil && filepath.IsLocal(rel) && rel != "." {
		return "~/" + filepath.ToSlash(rel)
	}
	return dir
}

// TableHeader returns the line that starts a table in the config, such as
// [projects."日语".capture].
func TableHeader(path ...string) string { return "[" + keyPath(path) + "]" }
