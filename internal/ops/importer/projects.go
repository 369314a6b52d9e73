package importer

import (
	"path/filepath"
	"slices"
	"strings"

	"wegate/context/memory"
	"wegate/context/skills"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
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
	why           i18n.Text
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
	dir, why := p.from.WorkDir, sayWasCwd.With()
	if dir == "" && remembered != nil {
		dir, why = remembered.dir, sayDefaultInMemory.With()
	} else if dir == "" {
		dir, why = p.from.Vault, sayWasVaultPath.With()
	}
	if dir == "" {
		return
	}
	if project := p.projectAt(dir); project != nil && project.Name != p.cfg.DefaultProject {
		p.edit("setting", "default_project", saySince.With(project.Name, why), func(e *config.Editor) {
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
	add := func(dir string, why i18n.Text) {
		switch {
		case dir == "" || found.at(dir) != nil:
		case len(found) == maxProjects:
			p.say(Skip, "project", dir, sayTooManyProjects, maxProjects)
		default:
			found = append(found, &place{dir: dir, resolved: realPath(dir), why: why})
		}
	}
	listed, warnings := vaults.List(vaults.System{Home: p.o.Env.UserHome, Getenv: p.o.Env.Get})
	for _, warning := range warnings {
		p.say(Skip, "project", "Obsidian", sayAsIs, warning)
	}
	for _, v := range listed {
		add(v.Path, sayInObsidian.With())
	}
	add(p.from.WorkDir, i18n.Plain("terminal.cwd"))
	add(p.from.Vault, i18n.Plain("OBSIDIAN_VAULT_PATH"))
	for _, s := range p.from.Skills {
		for _, dir := range p.vaultsByPath(s.Text, found) {
			add(dir, sayNamedInSkill.With(s.Name))
		}
	}
	for _, dir := range p.vaultsByPath(p.from.Memory+"\n"+p.from.Profile, found) {
		add(dir, sayNamedInMemory.With())
	}
	for _, j := range p.from.Jobs {
		add(j.WorkDir, sayFolderOfJob.With(j.Name))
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
				p.say(Note, "skill", s.Name, sayNamesNoVault, strings.Join(phrases, ", "))
			}
			continue
		}
		named[0].keywords = append(named[0].keywords, phrases...)
		if len(named) > 1 {
			p.say(Note, "skill", s.Name, sayNamesSeveral, named[0].dir)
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
			p.say(Skip, "keyword", keyword, sayKeywordTaken, filepath.Base(pl.dir))
		case len(keywords) == maxKeywords:
			p.say(Skip, "keyword", keyword, sayTooManyKeywords, filepath.Base(pl.dir), maxKeywords)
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
			p.say(Note, "memory", file.name, sayNamesDefault, i18n.Clip(p.show(sentence), 120), p.o.Home.Join(file.name))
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
	detail := sayProject.With(pl.dir, pl.why, describeKeywords(pl.keywords, name))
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
		p.say(Present, "project", project.Name, sayAsIs, project.Dir)
	case p.draft.Has("projects", project.Name, "keywords"):
		p.say(Present, "project", project.Name, sayKeepsKeywords, strings.Join(missing, ", "))
	default:
		p.edit("project", project.Name, describeKeywords(missing, project.Name), func(e *config.Editor) {
			e.Set([]string{"projects", project.Name}, "keywords", config.Strings(missing...))
		})
	}
}

func describeKeywords(keywords []string, project string) i18n.Text {
	if len(keywords) == 0 {
		return sayNoKeywords.With(project)
	}
	return sayKeywords.With(strings.Join(keywords, ", "))
}

var (
	sayWasCwd          = i18n.Phrase{ZH: "它原来是 terminal.cwd", EN: "it was terminal.cwd"}
	sayDefaultInMemory = i18n.Phrase{ZH: "记忆里说它是默认仓库", EN: "memory names it as the default vault"}
	sayWasVaultPath    = i18n.Phrase{ZH: "它原来是 OBSIDIAN_VAULT_PATH", EN: "it was OBSIDIAN_VAULT_PATH"}
	saySince           = i18n.Phrase{ZH: "%s，因为%s", EN: "%s, since %s"}
	sayTooManyProjects = i18n.Phrase{
		ZH: "最多只建议 %d 个：请用 `wegate projects add` 添加",
		EN: "no more than %d are proposed: add it with `wegate projects add`",
	}
	sayInObsidian    = i18n.Phrase{ZH: "在 Obsidian 的仓库列表里", EN: "in Obsidian's list"}
	sayNamedInSkill  = i18n.Phrase{ZH: "技能 %s 里提到过", EN: "named in the skill %s"}
	sayNamedInMemory = i18n.Phrase{ZH: "记忆里提到过", EN: "named in memory"}
	sayFolderOfJob   = i18n.Phrase{ZH: "任务 %s 的文件夹", EN: "the folder of the job %s"}
	sayNamesNoVault  = i18n.Phrase{
		ZH: "它没有提到任何找得到的仓库：请把它的触发词加到合适项目的 `keywords` 里：%s",
		EN: "it names no vault that was found: add its trigger phrases to the `keywords` of the right project: %s",
	}
	sayNamesSeveral = i18n.Phrase{
		ZH: "它提到了多个仓库；触发词归 %s，这是它提得最多或最早的一个",
		EN: "it names several vaults; its trigger phrases go to %s, which it names most or first",
	}
	sayKeywordTaken    = i18n.Phrase{ZH: "不给 %s，因为另一个项目也有这个词", EN: "%s does not get it, since another project has the same phrase"}
	sayTooManyKeywords = i18n.Phrase{
		ZH: "%s 最多导入 %d 个关键词：需要的话请自己添加",
		EN: "%s gets no more than %d: add it yourself if you need it",
	}
	sayNamesDefault = i18n.Phrase{
		ZH: "“%s”指定了默认仓库。每个项目都会读到这句话，智能体可能因此写错仓库：请从 %s 里删掉它，让 default_project 来决定",
		EN: "“%s” names a default vault. Every project is told this, so an agent may follow it into the wrong vault: remove it from %s, and let default_project decide",
	}
	sayProject       = i18n.Phrase{ZH: "%s（%s）；%s", EN: "%s (%s); %s"}
	sayKeepsKeywords = i18n.Phrase{ZH: "保留现有的关键词；它的技能还建议加上 %s", EN: "it keeps its keywords; its skills also suggest %s"}
	sayNoKeywords    = i18n.Phrase{ZH: "关键词：没有，请用 #%s 开头发消息", EN: "keywords: none, so start a message with #%s"}
	sayKeywords      = i18n.Phrase{ZH: "关键词：%s", EN: "keywords: %s"}
)
