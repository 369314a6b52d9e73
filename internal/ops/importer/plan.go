// Package importer merges what another gateway had into wegate's home. Prepare
// works out a Plan and changes nothing; Apply carries it out. Only what the home
// lacks is added, so a second import finds nothing to do.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
	"wegate/internal/util/safefs"
)

// Action is what an import does with one thing.
type Action string

// The actions, in the order in which they are shown.
const (
	Add     Action = "add"     // it is carried over
	Present Action = "present" // the home has it already
	Skip    Action = "skip"    // it cannot or should not be carried over
	Note    Action = "note"    // the user should know
	Failed  Action = "failed"  // Apply could not add it
)

// Item is one line of a plan. It holds no secret.
type Item struct {
	Action Action `json:"action"`
	Part   string `json:"part"`
	Name   string `json:"name"`
	Detail string `json:"detail"` // in English

	text i18n.Text // Detail, in any language and with its secrets

	// An item to add has one of these.
	edit  func(*config.Editor)
	write func(context.Context) error
}

// Plan is what an import would do, or once it is Applied, what it did.
type Plan struct {
	Product string `json:"product"`
	Source  string `json:"source"`
	Home    string `json:"home"`
	Warning string `json:"warning"`
	Applied bool   `json:"applied"`
	Items   []Item `json:"items"`
	// Writing, if set, is told of each item before Apply writes it.
	Writing func(Item) `json:"-"`

	o          daemon.Options
	secrets    redact.Filter
	firstAgent string // for the first config; empty if the home has a config
}

// Count returns how many items have an action.
func (p *Plan) Count(action Action) (n int) {
	for _, item := range p.Items {
		if item.Action == action {
			n++
		}
	}
	return n
}

// planner is a plan in the making.
type planner struct {
	*Plan
	from *source.Setup
	// draft has the edits that are planned so far, and cfg is what it loads as.
	draft config.Editor
	cfg   *config.Config
	owner string   // the WeChat user who is, or will be, the owner
	chain []string // the agents that the providers became, then capture
}

// Prepare compares a setup with wegate's home. It fails only if that home
// cannot be added to at all.
func Prepare(o daemon.Options, from *source.Setup) (*Plan, error) {
	if home := realPath(string(o.Home)); safefs.Within(realPath(from.Dir), home) {
		return nil, i18n.Errorf(sayHomeInSource, o.Home, from.Product)
	}
	if _, err := store.FormatOf(o.Home.Store()); errors.Is(err, store.ErrNewer) {
		return nil, i18n.Errorf(sayNotImported, err)
	}
	p := &planner{from: from, Plan: &Plan{
		Product: from.Product, Source: from.Dir, Home: string(o.Home), Items: []Item{}, o: o,
	}}
	p.Warning = p.Caution().String()
	p.secrets.Learn(from.Secrets...)
	if err := p.openDraft(); err != nil {
		return nil, i18n.Errorf(sayMendConfigFirst, err)
	}
	linked := p.logins()
	p.settings()
	p.agents()
	p.projects()
	p.guests(linked)
	p.channels()
	p.mcpServers()
	p.texts()
	p.skills()
	p.jobs()
	for _, r := range from.Remarks {
		action := Note
		if r.Lost {
			action = Skip
		}
		p.say(action, r.Part, r.Name, sayAsIs, r.Text)
	}
	return p.Plan, nil
}

// Caution is the Warning, in any language.
func (p *Plan) Caution() i18n.Text {
	return sayStopOldGateway.With(p.Product, strings.ToLower(p.Product))
}

// The one project of a first config.
const (
	firstProject = "notes"
	firstDir     = "~/wegate-notes"
)

// openDraft starts from the home's config, or from what a first one amounts to.
func (p *planner) openDraft() error {
	e, err := config.Edit(p.Home, p.o.Env)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(p.o.Home.Config()); errors.Is(err, fs.ErrNotExist) {
		p.firstAgent = p.detectAgent()
		e.Set(nil, "default_project", config.String(firstProject))
		e.AddProject(config.NewProject{Name: firstProject, Dir: firstDir, Agent: p.firstAgent})
	}
	if p.cfg, err = e.Check(); err != nil {
		return err
	}
	p.draft = *e
	p.secrets.Learn(p.cfg.Secrets()...)
	return nil
}

func (p *planner) isFirst() bool { return p.firstAgent != "" }

// linksBack reports, and lists, a path of the home that is a link into the
// source, which writing to it would change.
func (p *planner) linksBack(part, name, path string) bool {
	inside := safefs.Within(realPath(p.from.Dir), realPath(path))
	if inside {
		p.say(Skip, part, name, sayLinksBack, path, p.from.Dir)
	}
	return inside
}

func (p *planner) say(action Action, part, name string, phrase i18n.Phrase, args ...any) *Item {
	text := phrase.With(args...)
	p.Items = append(p.Items, Item{Action: action, Part: part, Name: p.show(name), Detail: p.show(text.String()), text: text})
	return &p.Items[len(p.Items)-1]
}

// Describe returns an item's Detail in a language.
func (p *Plan) Describe(item Item, lang i18n.Language) string { return p.show(item.text.In(lang)) }

// show makes a text fit for one line of the plan.
func (p *Plan) show(text string) string {
	return strings.Join(strings.Fields(p.secrets.Clean(text)), " ")
}

// try plans an edit of the config, unless the result would not load.
func (p *planner) try(part, name string, detail i18n.Text, edit func(*config.Editor)) error {
	draft := p.draft
	edit(&draft)
	cfg, err := draft.Check()
	if bad, ok := errors.AsType[*config.Error](err); ok {
		return bad.Problems[0].Err // its line is in no file
	} else if err != nil {
		return err
	}
	p.draft, p.cfg = draft, cfg
	p.say(Add, part, name, sayAsIs, detail).edit = edit
	return nil
}

// edit is try, and lists an edit that fails as not carried over.
func (p *planner) edit(part, name string, detail i18n.Text, edit func(*config.Editor)) bool {
	err := p.try(part, name, detail, edit)
	if err != nil {
		p.say(Skip, part, name, sayAsIs, err)
	}
	return err == nil
}

// Apply carries the plan out. An item that fails is marked, and stops no other.
func (p *Plan) Apply(ctx context.Context) error {
	if p.Count(Add) > 0 {
		if err := p.createHome(); err != nil {
			return err
		}
		// Files go before the jobs that need them, and logins last, since a
		// running gateway serves one at once.
		p.write(ctx, false)
		p.saveConfig()
		p.write(ctx, true)
	}
	p.Applied = true
	return nil
}

func (p *Plan) createHome() error {
	if p.firstAgent == "" {
		return nil
	}
	return config.WriteFirst(p.Home, p.o.Env, p.firstAgent)
}

func (p *Plan) write(ctx context.Context, logins bool) {
	for i, item := range p.Items {
		if item.write != nil && (item.Part == loginPart) == logins {
			if p.Writing != nil {
				p.Writing(item)
			}
			p.settle(i, item.write(ctx))
		}
	}
}

// saveConfig makes all edits at once, so that a running gateway reloads once.
func (p *Plan) saveConfig() {
	e, err := config.Edit(p.Home, p.o.Env)
	if err == nil {
		for _, item := range p.Items {
			if item.edit != nil {
				item.edit(e)
			}
		}
		_, err = e.Save()
	}
	for i, item := range p.Items {
		if item.edit != nil {
			p.settle(i, err)
		}
	}
}

func (p *Plan) settle(i int, err error) {
	if err != nil {
		item := &p.Items[i]
		item.Action = Failed
		item.Detail = p.show(err.Error())
		item.text = i18n.Cause(err)
	}
}

// freeName returns the first of stem, stem-2, stem-3 ... that is not taken.
func freeName(stem, joint string, taken func(string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(stem, joint, n)
	}
	return name
}

// nameFrom makes a name for the config out of any text.
func nameFrom(text string) string {
	const longest = 40
	name := []rune(config.ProjectName(text))
	return strings.TrimRight(string(name[:min(len(name), longest)]), "-")
}

func realPath(path string) string {
	resolved, _ := safefs.Real(path)
	return cmp.Or(resolved, filepath.Clean(path))
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

var (
	sayHomeInSource = i18n.Phrase{
		ZH: "wegate 目录 %s 位于要导入的文件夹里，而那里不能改动：请指定 %s 自己的文件夹，或者换一个 WEGATE_HOME",
		EN: "wegate's home, %s, lies in the folder to import, which must not be changed: give %s's own folder, or set WEGATE_HOME to another",
	}
	sayNotImported     = i18n.Phrase{ZH: "什么都没导入：%w", EN: "nothing was imported: %w"}
	sayMendConfigFirst = i18n.Phrase{
		ZH: "什么都没导入，请先改好 wegate 自己的配置：\n%w",
		EN: "nothing was imported, because wegate's own config must be mended first:\n%w",
	}
	sayStopOldGateway = i18n.Phrase{
		ZH: "请先停掉 %s 的网关（`%s gateway stop`），之后也不要再启动。两个网关共用一个微信登录会互相抢消息，每个任务也会运行两遍。",
		EN: "Stop %s's gateway first (`%s gateway stop`), and keep it stopped. Two gateways on one WeChat login take each other's messages and run every job twice.",
	}
	sayLinksBack = i18n.Phrase{
		ZH: "%s 指向 %s 里面，而那里不能改动：请把链接换成副本，再导入一次",
		EN: "%s leads into %s, which is never changed: replace the link with a copy, and import again",
	}
)
