package importer

import (
	"context"
	"database/sql"
	"strings"
	"testing"

	"wegate/internal/config"
	"wegate/internal/ops/importer/source"
)

const aesKey = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG"

// hidden fails the test if a secret is in the plan or the config.
func (m *machine) hidden(t *testing.T, plan *Plan, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if strings.Contains(lines(plan)+m.read(".wegate/config.toml"), secret) {
			t.Errorf("%s is shown, or is in the config", secret)
		}
	}
}

func TestHermesBringsWeComMCPAndItsAPI(t *testing.T) {
	m := newMachine(t, files{
		".hermes/.env": "WECOM_BOT_ID=aib-1\nWECOM_SECRET=robot-secret\nWECOM_ALLOWED_USERS=wecom:user:wang, li\n" +
			"WECOM_CALLBACK_CORP_ID=ww1\nWECOM_CALLBACK_CORP_SECRET=app-secret\nWECOM_CALLBACK_AGENT_ID=1000002\nWECOM_CALLBACK_TOKEN=app-token\n" +
			"WECOM_CALLBACK_ENCODING_AES_KEY=" + aesKey + "\nWECOM_CALLBACK_ALLOWED_USERS=ww1:zhao,ww2:other\n" +
			"API_SERVER_KEY=0123456789abcdef-key\nAPI_SERVER_PORT=9000\nAPI_SERVER_CORS_ORIGINS=https://example.com\nSEARCH_KEY=search-secret\n",
		".hermes/platforms/pairing/wecom-approved.json": `{"paired": {}}`,
		".hermes/cron/jobs.json":                        `[{"name": "recap", "prompt": "用 stock 写复盘", "schedule": "0 18 * * *"}]`,
		".hermes/config.yaml": `
platforms:
  wecom:
    extra:
      group_policy: allowlist
      group_allow_from: [wrSales, wrBoard]
      groups: {wrBoard: {allow_from: [wang]}}
mcp_servers:
  stock: {command: python3, args: [stock.py, "--key=${SEARCH_KEY}"], env: {STOCK_TOKEN: stock-secret, MARKET: cn}}
  search: {url: "https://example.com/mcp", headers: {Authorization: Bearer header-secret}}
  narrow: {command: narrow, tools: {include: [read]}}
  old: {url: "http://localhost:8000/sse", transport: sse}
  unset: {command: x, env: {A: "${NOT_SET}"}}
`,
	})
	plan, cfg := m.run()
	same(t, "robots", cfg.WeCom.Robots, []config.Robot{{Name: "robot", BotID: "aib-1", Secret: "robot-secret"}})
	app := cfg.WeCom.Apps[0]
	same(t, "the app", []any{app.CorpID, app.AgentID, app.Secret, app.Token, app.AESKey, app.Listen},
		[]any{"ww1", int64(1000002), "app-secret", "app-token", aesKey, "0.0.0.0:8645"})
	same(t, "the API", []string{cfg.API.Listen, cfg.API.Clients["hermes"]}, []string{"127.0.0.1:9000", "0123456789abcdef-key"})
	project := cfg.Project(cfg.DefaultProject)
	same(t, "guests", project.Conversations,
		[]string{"wecom:robot:wang", "wecom:robot:li", "wecom:robot:paired", "wecom:robot:wrSales", "wecom:app:zhao", "api:hermes"})
	same(t, "the project's servers", project.MCP, []string{"old", "search", "stock"})
	same(t, "a server that speaks SSE", cfg.MCP["old"].URL, "http://localhost:8000/sse")
	same(t, "command", cfg.MCP["stock"].Command, []string{"python3", "stock.py", "--key=search-secret"})
	same(t, "env", cfg.MCP["stock"].Env, map[string]string{"STOCK_TOKEN": "stock-secret", "MARKET": "cn"})
	same(t, "headers", cfg.MCP["search"].Headers, map[string]string{"Authorization": "Bearer header-secret"})
	same(t, "the job's schedule", cfg.Job("recap").ScheduleText, "0 18 * * *")
	says(t, plan, "admits a group whole", "/wecom/app", "cors_origins", "only some of its tools", "a variable that is not set", "`owners`")
	m.hidden(t, plan, "robot-secret", "app-secret", "app-token", aesKey, "abcdef-key", "stock-secret", "search-secret", "header-secret")
}

const clawConfig = `// JSON5, as people write it
{
  agents: {defaults: {model: {primary: 'relay/qwen/qwen3', fallbacks: ['deepseek/deepseek-chat', 'openai-codex/gpt-5', 'zai/glm']}}},
  models: {providers: {
    relay: {baseUrl: 'https://relay.example.com/v1/', apiKey: '${RELAY_KEY}', api: 'openai-completions', models: [{id: 'qwen/qwen3', contextWindow: 128000}]},
    spare: {baseUrl: 'https://spare.example.com'},
  }},
  channels: {telegram: {}, wecom: {enabled: true, dmPolicy: 'allowlist', allowFrom: ['wang'], accounts: {
    main: {botId: 'aib-1', secret: 'robot-secret'},
    crm: {agent: {corpId: 'ww1', corpSecret: 'app-secret', agentId: 1000002, token: 'app-token', encodingAESKey: '` + aesKey + `', allowFrom: ['li']}},
  }}},
}`

var clawJobs = []string{
	`{"id": "1", "name": "brief", "schedule": {"kind": "cron", "expr": "0 0 9 * * 1-5", "tz": "Asia/Shanghai"}, "payload": {"kind": "agentTurn", "message": "早报 {{x}}"}}`,
	`{"id": "2", "name": "poll", "schedule": {"kind": "every", "everyMs": 5400000}, "payload": {"kind": "systemEvent", "text": "look"}, "delivery": {"mode": "none"}}`,
	`{"id": "3", "name": "abroad", "schedule": {"kind": "cron", "expr": "0 9 * * *", "tz": "UTC"}, "payload": {"message": "m"}}`,
	`{"id": "4", "name": "once", "schedule": {"kind": "at", "at": "2026-03-01T00:00:00Z"}, "payload": {"message": "m"}}`,
	`{"id": "5", "name": "shell", "schedule": {"kind": "cron", "expr": "0 9 * * *"}, "payload": {"kind": "command"}}`,
}

func TestOpenClawBringsWeComProvidersAndSchedules(t *testing.T) {
	for name, keepJobs := range map[string]func(*machine){
		"in a file": func(m *machine) {
			m.write(files{".openclaw/cron/jobs.json": `{"version": 1, "jobs": [` + strings.Join(clawJobs, ",") + `]}`})
		},
		"in a database that is open": func(m *machine) {
			m.write(files{".openclaw/state/openclaw.sqlite": ""})
			db, err := sql.Open("sqlite", m.path(".openclaw/state/openclaw.sqlite"))
			m.must(err)
			t.Cleanup(func() { _ = db.Close() })
			_, err = db.Exec(`PRAGMA journal_mode = WAL; CREATE TABLE cron_jobs (sort_order, job_json);
				INSERT INTO cron_jobs SELECT key, value FROM json_each(?)`, "["+strings.Join(clawJobs, ",")+"]")
			m.must(err)
		},
	} {
		m := newMachine(t, files{
			".openclaw/openclaw.json":                        clawConfig,
			".openclaw/.env":                                 "RELAY_KEY=relay-secret\n",
			".openclaw/agents/main/agent/auth-profiles.json": `{"profiles": {"deepseek:default": {"type": "api_key", "provider": "deepseek", "key": "deepseek-secret"}}}`,
		})
		keepJobs(m)
		before := m.snapshot(".openclaw")
		plan, cfg := m.importOpenClaw()
		m.unchanged(name, ".openclaw", before)

		project, relay := cfg.Project(cfg.DefaultProject), cfg.Agents["relay"]
		same(t, "agents", project.Agents, []string{"relay", "deepseek", "capture"})
		same(t, "the relay", []any{relay.BaseURL, relay.Model, relay.APIKey, relay.ContextTokens}, []any{"https://relay.example.com/v1", "qwen/qwen3", "relay-secret", 128000})
		same(t, "guests", project.Conversations, []string{"wecom:robot:wang", "wecom:app:li"})
		schedules := map[string]string{}
		for _, j := range cfg.Jobs {
			schedules[j.Name] = j.ScheduleText
		}
		same(t, "schedules "+name, schedules, map[string]string{"brief": "0 9 * * 1-5", "poll": "@every 90m", "abroad": "", "once": ""})
		same(t, "the zone", cfg.Location.String(), "Asia/Shanghai")
		says(t, plan, "OAuth", "its key is not in", "spare", "telegram", "answered any group", "in the zone UTC", `its payload is "command"`)
		m.hidden(t, plan, "robot-secret", "app-secret", "relay-secret", "deepseek-secret")
		if again, _ := m.importOpenClaw(); again.Count(Add) != 0 {
			t.Errorf("a second import adds:\n%s", lines(again))
		}
	}
}

func (m *machine) importOpenClaw() (*Plan, *config.Config) {
	o := m.options()
	from, err := source.OpenClaw(o.Env, "", "")
	m.must(err)
	plan, err := Prepare(o, from)
	m.must(err)
	m.must(plan.Apply(context.Background()))
	cfg, err := config.Load(string(o.Home), o.Env)
	m.must(err)
	return plan, cfg
}
