package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wegate/context/memory"
	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
	"wegate/internal/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var login = files{ //nolint:gosec // made-up tokens
	".hermes/weixin/accounts/b1@im.bot.json":                `{"token": "bot-token-1", "base_url": "http://127.0.0.1:1", "user_id": "me@im.wechat"}`,
	".hermes/weixin/accounts/b1@im.bot.sync.json":           `{"get_updates_buf": "cursor-1"}`,
	".hermes/weixin/accounts/b1@im.bot.context-tokens.json": `{"me@im.wechat": "reply-token-1"}`,
}

var lived = files{
	".hermes/config.yaml": `
model: {default: deepseek-chat, provider: deepseek}
fallback_providers:
  - {provider: nous, model: hermes-4}
  - {provider: gemini, model: gemini-2.5-flash}
terminal: {cwd: .}
timezone: Asia/Shanghai
skills: {disabled: [old]}
`,
	".hermes/.env":                           "DEEPSEEK_API_KEY=sk-deep$eek-123\nGEMINI_API_KEY=gemini-key-123\nWEIXIN_ALLOWED_USERS=me@im.wechat，mum@im.wechat\nWEIXIN_DM_POLICY=open\n",
	".hermes/SOUL.md":                        "说话简短。\n",
	".hermes/memories/USER.md":               "住在上海\n§\n在学日语",
	".hermes/memories/MEMORY.md":             "Obsidian 默认 vault 是 ~/My Notes/GalaxyMe，密钥 sk-deep$eek-123\n§\n周报\n周五交",
	".hermes/skills/.bundled_manifest":       "arxiv\n",
	".hermes/skills/research/arxiv/SKILL.md": "---\nname: arxiv\ndescription: Papers\n---\n",
	".hermes/skills/old/SKILL.md":            "---\nname: old\ndescription: Old\n---\n",
	".hermes/skills/study/jp/SKILL.md":       "---\nname: jp\ndescription: 用户说“日语学习”或「记单词」时使用\n---\n写入 $DIR/japanese/语法/ 下面。\n",
	".hermes/skills/study/jp/scripts/add.py": "print(1)\n",
	".hermes/cron/jobs.json": `{"jobs": [{"id": "a1", "name": "每日 复盘", "prompt": "Fill {{title}} for ${USER}", "deliver": "weixin:me@im.wechat",
		"schedule": {"kind": "cron", "expr": "0 18 * * 1-5"}, "workdir": "$DIR/stocks"}]}`,
	"My Notes/GalaxyMe/.obsidian/app.json":               "{}",
	"japanese/.obsidian/app.json":                        "{}",
	"stocks/STATE.md":                                    "",
	"reading/.agents/skills/books/SKILL.md":              "---\nname: books\ndescription: Use when the user says 'book note' or \"读书笔记\".\n---\n",
	".config/obsidian/obsidian.json":                     `{"vaults": {"a": {"path": "$DIR/reading"}}}`,
	"AppData/Roaming/obsidian/obsidian.json":             `{"vaults": {"a": {"path": "$DIR/reading"}}}`,
	"Library/Application Support/obsidian/obsidian.json": `{"vaults": {"a": {"path": "$DIR/reading"}}}`,
}

func TestIntoANewHome(t *testing.T) {
	m := newMachine(t, login, lived)
	plan, cfg := m.run()

	keywords := map[string][]string{}
	for _, p := range cfg.Projects {
		keywords[p.Name] = p.Keywords
		same(t, p.Name+"'s agents", p.Agents, []string{"deepseek", "gemini-2-5-flash", "capture"})
	}
	same(t, "projects", keywords, map[string][]string{
		"notes": nil, "GalaxyMe": nil, "stocks": nil, "japanese": {"日语学习", "记单词"}, "reading": {"book note", "读书笔记"},
	})
	same(t, "the first project", cfg.Project(firstProject).Dir, filepath.Clean(source.Expand(firstDir, m.options().Env)))
	same(t, "default", cfg.DefaultProject, "GalaxyMe")
	same(t, "guests", cfg.Project("GalaxyMe").Conversations, []string{"wechat:mum@im.wechat"})
	same(t, "zone", cfg.Location.String(), "Asia/Shanghai")
	same(t, "key", cfg.Agents["deepseek"].APIKey, "sk-deep$eek-123")

	job := cfg.Job("每日-复盘")
	prompt, err := job.Steps[0].Text.Expand(nil)
	m.must(err)
	same(t, "job", []string{job.Project, job.ScheduleText, job.Notify[0].String(), prompt}, []string{"stocks", "0 18 * * 1-5", "owner", "Fill {{title}} for ${USER}"})

	same(t, "persona", m.read(".wegate/SOUL.md"), "说话简短。\n")
	same(t, "a skill's file", m.read(".wegate/skills/jp/scripts/add.py"), "print(1)\n")
	if skills, _ := os.ReadDir(m.path(".wegate/skills")); len(skills) != 1 {
		t.Errorf("skills: %v", skills)
	}
	m.store(func(st *store.Store) {
		accounts, _ := st.Accounts()
		line, _ := st.SendWindow(wechat("me@im.wechat"))
		same(t, "login", []string{accounts[0].BotID, accounts[0].Token, accounts[0].Cursor, line.ReplyToken}, []string{"b1@im.bot", "bot-token-1", "cursor-1", "reply-token-1"})
	})
	says(t, plan, "skip project cwd: .: this names no folder", "skip guest everyone", `agent = "hermes"`, "names a default vault", "skip skill old", "skip skill 1 bundled")
	for _, secret := range []string{"sk-deep", "gemini-key", "bot-token", "reply-token"} {
		if strings.Contains(lines(plan)+m.read(".wegate/config.toml"), secret) {
			t.Errorf("%s is in the plan or the config", secret)
		}
	}
}

func TestIntoAHomeInUse(t *testing.T) {
	const own = `# mine
[projects.japanese] # not the vault
dir = "~/stocks"
agent = "claude"
keywords = ["记单词"]
conversations = ["wechat:dad@im.wechat"] # family

[agents.deepseek]
type = "model"
base_url = "https://api.deepseek.com/v1"
model = "deepseek-reasoner"
api_key = "${DEEPSEEK_API_KEY}"

[jobs."每日-复盘"]
project = "japanese"
steps = [{ name = "mine", prompt = "mine" }]
`
	const ownSkill = "---\nname: jp\ndescription: Mine\n---\n"
	m := newMachine(t, login, lived, files{
		".wegate/config.toml": own, ".wegate/.env": "DEEPSEEK_API_KEY=my-own-key\n", ".wegate/SOUL.md": "Be kind.",
		".wegate/MEMORY.md": "- 周报\r\n  周五交\r\n- mine\r\n", ".wegate/USER.md": "a\n§\n住在上海\n", ".wegate/skills/mine/SKILL.md": ownSkill,
	})
	m.vars = []string{"GEMINI_API_KEY=for-the-gemini-cli", "TZ=UTC"}
	plan, cfg := m.run()

	for line := range strings.Lines(strings.Replace(own, `"] # family`, `", "wechat:mum@im.wechat"] # family`, 1)) {
		if !strings.Contains(m.read(".wegate/config.toml"), line) {
			t.Errorf("%q is gone", line)
		}
	}
	same(t, "default", cfg.DefaultProject, "japanese")
	same(t, "own chain", cfg.Project("japanese").Agents, []string{"claude"})
	same(t, "new chain", cfg.Project("japanese-2").Agents, []string{"deepseek-chat", "gemini-2-5-flash", "capture"})
	same(t, "keywords", cfg.Project("japanese-2").Keywords, []string{"日语学习"})
	same(t, "keys", []string{cfg.Agents["deepseek"].APIKey, cfg.Agents["deepseek-chat"].APIKey, cfg.Agents["gemini-2-5-flash"].APIKey},
		[]string{"my-own-key", "sk-deep$eek-123", "gemini-key-123"})
	same(t, "the job's project", cfg.Job("每日-复盘-2").Project, "japanese")
	same(t, "persona", m.read(".wegate/SOUL.md"), "Be kind.\n\n说话简短。\n")
	same(t, "profile", m.read(".wegate/USER.md"), "a\n§\n住在上海\n§\n在学日语\n")
	same(t, "skill", m.read(".wegate/skills/mine/SKILL.md"), ownSkill)
	if list, _ := memory.Global(m.path(".wegate")).List(); len(list) != 3 || !strings.Contains(list[2], "GalaxyMe") {
		t.Errorf("memory: %q", list)
	}
	says(t, plan, "skip keyword 记单词", "skip setting timezone", "differs from", "note fallback japanese: it keeps claude")
}

//nolint:gosec // made-up tokens
func TestANewerLoginStays(t *testing.T) {
	for name, own := range map[string]store.Account{
		"scanned again": {Name: "me", UserID: "me@im.wechat", BotID: "b2@im.bot", Token: "bot-token-2"},
		"polled since":  {Name: "me", UserID: "me@im.wechat", BotID: "b1@im.bot", Token: "bot-token-1", Cursor: "cursor-2"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, login, files{".hermes/SOUL.md": "Be brief."})
			m.store(func(st *store.Store) {
				m.must(st.Commit(func(tx *store.Tx) error { return tx.Link(own) }))
				m.must(st.Commit(func(tx *store.Tx) error {
					return tx.RecordInbound(own.Conversation(), "wechat", false, "reply-token-2")
				}))
			})
			m.run()
			m.store(func(st *store.Store) {
				accounts, _ := st.Accounts()
				line, _ := st.SendWindow(own.Conversation())
				same(t, "accounts", accounts, []store.Account{own})
				same(t, "reply token", line.ReplyToken, "reply-token-2")
			})
		})
	}
}

func TestAnotherOwnerStaysTheOwner(t *testing.T) {
	m := newMachine(t, login, files{".hermes/cron/jobs.json": `[{"name": "j", "prompt": "p", "deliver": "weixin"}]`})
	m.store(func(st *store.Store) {
		m.must(st.Commit(func(tx *store.Tx) error {
			return tx.Link(store.Account{Name: "me", UserID: "first", BotID: "b", Token: "t"})
		}))
	})
	plan, cfg := m.run()
	says(t, plan, "not the owner, who is first")
	same(t, "guests", cfg.Projects[0].Conversations, []string{"wechat:me@im.wechat"})
	same(t, "notify", cfg.Job("j").Notify[0].String(), "wechat:me@im.wechat")
}

func TestAListKeepsItsComments(t *testing.T) {
	const own = "[projects.a]\ndir = '~/a'\nconversations = [\n  'wechat:dad', # Dad\n]\n"
	m := newMachine(t, files{".wegate/config.toml": own, ".hermes/.env": "WEIXIN_ALLOWED_USERS=mum"})
	m.run()
	same(t, "config", m.read(".wegate/config.toml"), strings.Replace(own, "# Dad\n", "# Dad\n  \"wechat:mum\",\n", 1))
}

func TestJobs(t *testing.T) {
	m := newMachine(t, files{
		".hermes/scripts/fetch.py": "import util", ".hermes/scripts/util.py": "", ".hermes/scripts/{{w}}.sh": "", ".hermes/.env": "DEEPSEEK_API_KEY=sk-12345678",
		".hermes/cron/jobs.json": `{"jobs": [
		{"id": "1", "name": "same", "prompt": "a", "schedule": {"kind": "interval", "minutes": 90}, "deliver": "local", "script": "fetch.py", "skills": ["gone"]},
		{"id": "2", "name": "same", "prompt": "b", "schedule": {"kind": "cron", "expr": "0 9 * * 7 30"}, "deliver": "origin,telegram", "origin": {"platform": "weixin", "chat_id": "mum"}},
		{"id": "3", "name": "paused", "prompt": "c", "schedule": {"kind": "cron", "expr": "0 9 * * *"}, "enabled": false},
		{"id": "4", "name": "once", "prompt": "d", "schedule": {"kind": "once", "run_at": "2030-01-01T09:00:00+08:00"}},
		{"id": "5", "name": "thrice", "prompt": "e", "schedule": {"kind": "interval", "minutes": 5}, "repeat": {"times": 3}},
		{"id": "6", "name": "odd", "prompt": "f", "schedule": {"kind": "cron", "expr": "0 9 L * *"}, "provider": "deepseek", "model": "deepseek-reasoner"},
		{"id": "7", "name": "watch", "no_agent": true, "script": "{{w}}.sh", "schedule": "@daily"},
		{"id": "8", "name": "done", "prompt": "g", "state": "completed"},
		{"id": "9", "name": "moved", "prompt": "h", "workdir": "$DIR/gone"},
		{"id": "10", "name": "outside", "script": "../.env"},
		7]}`,
	})
	plan, cfg := m.run()
	schedules := map[string]string{}
	for _, j := range cfg.Jobs {
		schedules[j.Name] = j.ScheduleText
	}
	same(t, "schedules", schedules, map[string]string{"same": "@every 90m", "same-2": "0 9 * * 7", "paused": "", "once": "", "thrice": "", "odd": "", "watch": "@daily"})
	same(t, "the prompt's inputs", cfg.Job("same").Steps[1].Text.Names(), []string{"script"})
	same(t, "local", len(cfg.Job("same").Notify), 0)
	same(t, "targets", []string{cfg.Job("same-2").Notify[0].String(), cfg.Job("same-2").Notify[1].String()}, []string{"wechat:mum", "owner"})
	same(t, "own model", cfg.Agents[cfg.Job("odd").Steps[0].Agents[0]].Model, "deepseek-reasoner")
	script, err := cfg.Job("watch").Steps[0].Run[1].Expand(nil)
	m.must(err)
	same(t, "script", script, m.path(".wegate/scripts/hermes/{{w}}.sh"))
	same(t, "copy", m.read(".wegate/scripts/hermes/fetch.py"), "import util")
	says(t, plan, `until you add schedule = "0 9 * * *"`, "once, at 2030-01-01T09:00", "stop after 3 runs", "not a cron line", "the skill gone",
		"skip job done", "skip job moved", "skip job outside", "skip job job 11", "reported to telegram")

	m.write(files{".wegate/config.toml": strings.ReplaceAll(m.read(".wegate/config.toml"), "jobs.same-2", "jobs.renamed")})
	same(t, "additions after a job was renamed", m.plan().Count(Add), 0)
}

func TestABrokenHomeGivesWhatItCan(t *testing.T) {
	m := newMachine(t, login, files{
		".hermes/config.yaml":            "timezone: Mars/Olympus\nterminal: [unclosed\nmodel:\n\tdefault: m\n\tprovider: deepseek\n",
		".hermes/.env":                   "nonsense sk-do-not-show\nDEEPSEEK_API_KEY=sk-12345678\n",
		".hermes/cron/jobs.json":         `{"jobs": [{"name": "whole", "prompt": "p"}, {"name": "half", "prompt": "p", "workd`,
		".hermes/SOUL.md/in-a-folder":    "",
		".hermes/memories/MEMORY.md":     strings.Repeat("long ", memory.MaxSize/4),
		".hermes/memories/USER.md":       "\xd7\xa1\xd4\xda\xc9\xcf\xba\xa3",
		".hermes/skills/empty/SKILL.md":  "",
		".hermes/weixin/accounts/x.json": "{",
	})
	plan, cfg := m.run()
	same(t, "agents", cfg.Projects[0].Agents, []string{"deepseek", "capture"})
	same(t, "jobs", len(cfg.Jobs), 1)
	same(t, "profile", m.read(".wegate/USER.md"), "住在上海\n")
	says(t, plan, "add login me@im.wechat", "skip setting timezone", "begin at line 2", "skip file .env: line 1", "skip file SOUL.md",
		"cron/jobs.json: its JSON is cut short", "skip memory MEMORY.md", "skip login x", "empty")
	if strings.Contains(lines(plan), "sk-") {
		t.Errorf("a key is shown:\n%s", lines(plan))
	}
}

func TestAFailedPartStopsNoOther(t *testing.T) {
	m := newMachine(t, login, lived, files{".wegate/skills": "a file"})
	plan := m.plan()
	m.must(plan.Apply(t.Context()))
	says(t, plan, "failed skill jp", "add login", "add job")
	same(t, "failures", plan.Count(Failed), 1)
	_, err := config.Load(m.path(".wegate"), m.options().Env)
	m.must(err)
}

func TestRefusals(t *testing.T) {
	m := newMachine(t, login, files{".wegate/config.toml": "[projects.a]\ndir = '.'\n"})
	for dir, want := range map[string]string{".hermes": "config.toml:2", ".wegate": "must not be changed"} {
		setup, err := source.Hermes(m.options().Env, m.path(dir), "")
		m.must(err)
		if _, err := Prepare(m.options(), setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("from %s: %v, want %q", dir, err, want)
		}
	}
}

func TestOwnNotesReplaceTheEmptyFolder(t *testing.T) {
	m := newMachine(t, files{".hermes/config.yaml": "terminal: {cwd: ~/a/notes}", ".hermes/.env": "OBSIDIAN_VAULT_PATH=~/b/notes", "a/notes/x": "", "b/notes/x": ""})
	_, cfg := m.run()
	same(t, "folders", []string{cfg.Project(cfg.DefaultProject).Dir, cfg.Project("notes-2").Dir}, []string{m.path("a/notes"), m.path("b/notes")})
}

func TestLinksInASkillStayLinks(t *testing.T) {
	m := newMachine(t, files{"src/s/SKILL.md": "---\nname: s\ndescription: d\n---\n", "src/data": "outside", "src/s/node_modules/x": "", ".hermes/skills/.keep": ""})
	m.must(os.Symlink(m.path("src/s"), m.path(".hermes/skills/s")))
	m.must(os.Symlink("../data", m.path("src/s/out")))
	m.must(os.Symlink(m.path("src/s/SKILL.md"), m.path("src/s/in")))
	plan, _ := m.run()
	out, _ := os.Readlink(m.path(".wegate/skills/s/out"))
	in, _ := os.Readlink(m.path(".wegate/skills/s/in"))
	same(t, "links", []string{out, in}, []string{m.path("src/data"), "SKILL.md"})
	says(t, plan, "without node_modules")
}

func TestAHomeThatLinksToTheSourceLeavesItAlone(t *testing.T) {
	m := newMachine(t, files{
		".hermes/config.yaml": "model: {default: m, base_url: 'http://localhost', api_key: k}\nskills: {external_dirs: [~/more]}", ".hermes/.env": "", ".hermes/skills/.keep": "",
		".hermes/SOUL.md": "a", ".hermes/memories/USER.md": "b", "more/s/SKILL.md": "---\nname: s\ndescription: d\n---\n", ".wegate/.keep": "",
	})
	for link, target := range map[string]string{".env": ".env", "skills": "skills", "USER.md": "SOUL.md"} {
		m.must(os.Symlink(m.path(".hermes/"+target), m.path(".wegate/"+link)))
	}
	plan, _ := m.run()
	says(t, plan, "skip agent m", "skip skill s", "skip profile", "add persona")
}

func TestSkillsThatNameNoVault(t *testing.T) {
	plan, cfg := newMachine(t, files{
		"japanese/.obsidian/app.json":               "{}",
		".hermes/.env":                              "OBSIDIAN_VAULT_PATH=$DIR/japanese",
		".hermes/skills/japanese-learning/SKILL.md": "---\nname: japanese-learning\ndescription: 用户说“日语学习”时使用\n---\n",
		".hermes/skills/recipes/SKILL.md":           "---\nname: recipes\ndescription: 用户说“记菜谱”时，写进 Obsidian\n---\n",
	}).run()
	same(t, "keywords", cfg.Project("japanese").Keywords, []string{"日语学习"})
	says(t, plan, "note skill recipes: it names no vault", "记菜谱")
}
