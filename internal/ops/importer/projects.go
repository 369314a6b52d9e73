package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"wegate/context/memory"
	"wegate/context/skills"
	"wegate/internal/config"
	"wegate/internal/util/textfile"
	"wegate/vaults"
)

// Limits on what is proposed.
const (
	maxProjects = 100
	maxKeywords = 20 // of one project
)

// place is a folder that should be a project.
type place struct {
	dir, resolved string
	why           string
	keywords      []string
}

type places []*place

func (ps places) at(dir string) *place {
	resolved := realPath(dir)
	if i := slices.IndexFunc(ps, func(pl *place) bool { return pl.resolved == resolved }); i >= 0 {
		return ps[i]
	}
	return nil
}

// namesakes returns the places after which a skill is named, as
// japanese-learning is after japanese.
func (ps places) namesakes(skill string) places {
	return slices.DeleteFunc(slices.Clone(ps), func(pl *place) bool {
		return !strings.HasPrefix(fold(skill)+"-", fold(filepath.Base(pl.dir))+"-")
	})
}

func (p *planner) projects() {
	found := p.findPlaces()
	p.gatherKeywords(found)
	remembered := p.rememberedDefault(found)
	for _, pl := range found {
		if project := p.projectAt(pl.dir); project != nil {
			p.complete(project, pl)
		} else {
			p.addProject(pl)
		}
	}
	if !p.isFirst() {
		return
	}
	// Messages without a keyword go where the old gateway would have put them.
	dir, why := p.from.WorkDir, "it was terminal.cwd"
	if dir == "" && remembered != nil {
		dir, why = remembered.dir, "memory names it as the default vault"
	} else if dir == "" {
		dir, why = p.from.Vault, "it was OBSIDIAN_VAULT_PATH"
	}
	if dir == "" {
		return
	}
	if project := p.projectAt(dir); project != nil && project.Name != p.cfg.DefaultProject {
		p.edit("setting", "default_project", project.Name+", since "+why, func(e *config.Editor) {
			e.Set(nil, "default_project", config.String(project.Name))
			e.Set([]string{"projects", project.Name}, "agent", config.Strings(project.Agents...))
		})
	}
}

func (p *planner) projectAt(dir string) *config.Project {
	resolved := realPath(dir)
	if i := slices.IndexFunc(p.cfg.Projects, func(project *config.Project) bool { return realPath(project.Dir) == resolved }); i >= 0 {
		return p.cfg.Projects[i]
	}
	return nil
}

func (p *planner) findPlaces() (found places) {
	add := func(dir, why string) {
		switch {
		case dir == "" || found.at(dir) != nil:
		case len(found) == maxProjects:
			p.say(Skip, "project", dir, "no more than %d are proposed: add it with `wegate projects add`", maxProjects)
		default:
			found = append(found, &place{dir: dir, resolved: realPath(dir), why: why})
		}
	}
	listed, warnings := vaults.List(vaults.System{Home: p.o.Env.UserHome, Getenv: p.o.Env.Get})
	for _, warning := range warnings {
		p.say(Skip, "project", "Obsidian", "%s", warning)
	}
	for _, v := range listed {
		add(v.Path, "in Obsidian's list")
	}
	add(p.from.WorkDir, "terminal.cwd")
	add(p.from.Vault, "OBSIDIAN_VAULT_PATH")
	for _, s := range p.from.Skills {
		for _, dir := range p.vaultsByPath(s.Text, found) {
			add(dir, "named in the skill "+s.Name)
		}
	}
	for _, dir := range p.vaultsByPath(p.from.Memory+"\n"+p.from.Profile, found) {
		add(dir, "named in memory")
	}
	for _, j := range p.from.Jobs {
		add(j.WorkDir, "the folder of the job "+j.Name)
	}
	return found
}

// gatherKeywords gives each place the trigger phrases of the skills that lie in
// it, name it or are named after it. A phrase that two places claim could not
// choose between them.
func (p *planner) gatherKeywords(found places) {
	for _, pl := range found {
		inside, _ := skills.Scan(skills.Options{Dirs: skills.Folders(pl.dir, pl.dir)}) // doctor reports their faults
		for _, s := range inside {
			text, _ := textfile.Read(s.Path) // Scan has just read it
			pl.keywords = append(pl.keywords, triggers(s.Description, text)...)
		}
	}
	for _, s := range p.from.Skills {
		phrases, named := triggers(s.Description, s.Text), p.mentioned(s.Description, found)
		if len(named) == 0 {
			named = p.mentioned(s.Text, found)
		}
		if len(named) == 0 {
			named = found.namesakes(s.Name)
		}
		if len(phrases) == 0 {
			continue
		}
		if len(named) == 0 {
			if vaultWord().MatchString(s.Text) {
				p.say(Note, "skill", s.Name, "it names no vault that was found: add its trigger phrases to the `keywords` of the right project: %s", strings.Join(phrases, ", "))
			}
			continue
		}
		named[0].keywords = append(named[0].keywords, phrases...)
		if len(named) > 1 {
			p.say(Note, "skill", s.Name, "it names several vaults; its trigger phrases go to %s, which it names most or first", named[0].dir)
		}
	}
	claims := map[string][]string{} // the folders that want a phrase
	for _, project := range p.cfg.Projects {
		for _, keyword := range project.Keywords {
			claims[fold(keyword)] = appendNew(claims[fold(keyword)], realPath(project.Dir))
		}
	}
	for _, pl := range found {
		for _, keyword := range pl.keywords {
			claims[fold(keyword)] = appendNew(claims[fold(keyword)], pl.resolved)
		}
	}
	for _, pl := range found {
		pl.keywords = p.unrivalled(pl, claims)
	}
}

func (p *planner) unrivalled(pl *place, claims map[string][]string) (keywords []string) {
	seen := map[string]bool{}
	for _, keyword := range pl.keywords {
		switch key := fold(keyword); {
		case seen[key]:
		case len(claims[key]) > 1:
			p.say(Skip, "keyword", keyword, "%s does not get it, since another project has the same phrase", filepath.Base(pl.dir))
		case len(keywords) == maxKeywords:
			p.say(Skip, "keyword", keyword, "%s gets no more than %d: add it yourself if you need it", filepath.Base(pl.dir), maxKeywords)
		default:
			keywords = append(keywords, keyword)
		}
		seen[fold(keyword)] = true
	}
	return keywords
}

// rememberedDefault points out the entries that name a default vault, and
// returns that vault if they agree on one.
func (p *planner) rememberedDefault(found places) *place {
	var defaults places
	for _, file := range []struct{ name, text string }{{"MEMORY.md", p.from.Memory}, {"USER.md", p.from.Profile}} {
		for _, entry := range entries(file.text[:min(len(file.text), memory.MaxSize)]) {
			named, sentence := p.namesDefault(entry, found)
			if sentence == "" {
				continue
			}
			p.say(Note, "memory", file.name, "“%s” names a default vault. Every project is told this, so an agent may follow it into the wrong vault: "+
				"remove it from %s, and let default_project decide", clip(p.show(sentence), 120), p.o.Home.Join(file.name))
			if named != nil && !slices.Contains(defaults, named) {
				defaults = append(defaults, named)
			}
		}
	}
	if len(defaults) != 1 {
		return nil
	}
	return defaults[0]
}

func (p *planner) addProject(pl *place) {
	stem := nameFrom(filepath.Base(pl.dir))
	// In a first config, the user's own notes take the place of the empty folder.
	replaces := p.isFirst() && stem == firstProject && !slices.ContainsFunc(p.Items, func(i Item) bool { return i.Part == "project" && i.Name == stem })
	name := freeName(stem, "-", func(name string) bool {
		return !replaces && slices.ContainsFunc(p.cfg.Projects, func(project *config.Project) bool {
			return slices.ContainsFunc(append([]string{project.Name}, project.Aliases...), func(have string) bool { return fold(have) == fold(name) })
		})
	})
	table, chain := []string{"projects", name}, p.chain
	inherits := len(chain) == 0 || slices.Equal(chain, p.cfg.Project(p.cfg.DefaultProject).Agents)
	detail := fmt.Sprintf("%s (%s); %s", pl.dir, pl.why, describeKeywords(pl.keywords, name))
	p.edit("project", name, detail, func(e *config.Editor) {
		if replaces {
			e.Set(table, "dir", config.String(pl.dir))
		} else {
			e.AddProject(config.NewProject{Name: name, Dir: pl.dir})
		}
		if len(pl.keywords) > 0 {
			e.Set(table, "keywords", config.Strings(pl.keywords...))
		}
		if !inherits {
			e.Set(table, "agent", config.Strings(chain...))
		}
	})
}

// complete gives keywords to a project that has none. Those that it has are the user's choice.
func (p *planner) complete(project *config.Project, pl *place) {
	missing := slices.DeleteFunc(slices.Clone(pl.keywords), func(keyword string) bool {
		return slices.ContainsFunc(project.Keywords, func(have string) bool { return fold(have) == fold(keyword) })
	})
	switch {
	case len(missing) == 0:
		p.say(Present, "project", project.Name, "%s", project.Dir)
	case p.draft.Has("projects", project.Name, "keywords"):
		p.say(Present, "project", project.Name, "it keeps its keywords; its skills also suggest %s", strings.Join(missing, ", "))
	default:
		p.edit("project", project.Name, describeKeywords(missing, project.Name), func(e *config.Editor) {
			e.Set([]string{"projects", project.Name}, "keywords", config.Strings(missing...))
		})
	}
}

func describeKeywords(keywords []string, project string) string {
	return "keywords: " + cmp.Or(strings.Join(keywords, ", "), "none, so start a message with #"+project)
}

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
