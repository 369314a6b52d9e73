package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

// hermes is one reading of a Hermes home.
type hermes struct {
	*reader
	config, auth tree
	vars         map[string]string // from .env
}

// Hermes reads a Hermes home. An empty dir is the one that Hermes itself would
// use, and an empty profile is the one that is active there.
func Hermes(env config.Env, dir, profile string) (*Setup, error) {
	r, err := newReader("Hermes", cmp.Or(dir, env.Get("HERMES_HOME"), usualHermesHome(env)), env)
	if err != nil {
		return nil, err
	}
	h := &hermes{reader: r}
	if err := h.chooseProfile(profile); err != nil {
		return nil, err
	}
	h.settings()
	h.wechat()
	h.wecomRobot()
	h.wecomApps()
	h.apiServer()
	h.mcpServers()
	h.context()
	h.skills()
	h.providers()
	h.folders()
	h.jobs()
	h.leftovers()
	return h.Setup, nil
}

func usualHermesHome(env config.Env) string {
	if local := env.Get("LOCALAPPDATA"); runtime.GOOS == "windows" && local != "" {
		return filepath.Join(local, "hermes")
	}
	return "~/.hermes"
}

func (h *hermes) chooseProfile(asked string) error {
	profiles := slices.DeleteFunc(h.list("profiles"), func(name string) bool { return !isDir(h.path("profiles/" + name)) })
	profiles = append([]string{"default"}, profiles...)
	chosen := cmp.Or(asked, strings.TrimSpace(h.text("active_profile")))
	if !slices.Contains(profiles, chosen) {
		if asked != "" {
			return i18n.Errorf(sayNoSuchProfile, h.Dir, asked, strings.Join(profiles, ", "))
		}
		chosen = "default"
	}
	for _, other := range profiles {
		if asked == "" && other != chosen {
			h.lose("profile", other, sayOtherProfile, other)
		}
	}
	if chosen != "default" {
		h.Dir = h.path("profiles/" + chosen)
	}
	return nil
}

func (h *hermes) settings() {
	var bad []int
	h.vars, bad = parseDotenv(h.text(".env"), h.env.Get)
	if len(bad) > 0 {
		h.lose("file", ".env", sayBadEnvLine, strings.Trim(fmt.Sprint(bad[:min(len(bad), 10)]), "[]"))
	}
	for name, value := range h.vars {
		if isSecretName(name) {
			h.secret(value)
		}
	}
	var err error
	if h.config, err = parseYAML(h.text("config.yaml")); err != nil {
		h.lose("file", "config.yaml", sayMendAndRepeat, err)
	}
	h.auth = h.json("auth.json")
	h.Timezone = cmp.Or(h.variable("HERMES_TIMEZONE"), h.value(h.config, "timezone"))
}

// variable looks a name up as Hermes does: in .env, then in the environment.
func (h *hermes) variable(name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(h.vars[name], h.env.Get(name))
}

// value returns the first of these keys that is set, with its variables filled in.
func (h *hermes) value(t tree, keys ...string) string {
	return expandVars(t.first(keys...), h.variable)
}

const hermesAccounts = "weixin/accounts"

// weixin returns a setting of the WeChat platform.
func (h *hermes) weixin(key string) string { return h.platform("weixin").setting(key) }

func (h *hermes) homeChannel() string {
	return cmp.Or(h.variable("WEIXIN_HOME_CHANNEL"), h.value(h.config, "WEIXIN_HOME_CHANNEL"),
		h.value(h.config.get("platforms", "weixin", "home_channel"), "chat_id"))
}

func (h *hermes) wechat() {
	h.admission()
	h.CDNURL = h.weixin("cdn_base_url")
	active, token := h.weixin("account_id"), h.secret(h.weixin("token"))
	if !isFileName(active) || !isUserID(active) {
		active = ""
	}
	ids := h.accountIDs(hermesAccounts)
	if active != "" && !slices.Contains(ids, active) {
		ids = append(ids, active)
	}
	var logins []Login
	for _, id := range ids {
		if active != "" && id != active {
			h.lose("login", id, sayUnusedByHermes)
			continue
		}
		l := h.account(hermesAccounts, id)
		if len(ids) == 1 || id == active {
			if isUserID(token) {
				l.Token = token
			}
			l.BaseURL = cmp.Or(h.weixin("base_url"), l.BaseURL)
		}
		logins = append(logins, l)
	}
	slices.SortStableFunc(logins, oldestFirst)
	for _, l := range logins {
		h.addLogin(l, append(slices.Clone(h.Allowed), h.homeChannel()))
	}
	if len(ids) == 0 {
		h.lose("login", "WeChat", sayNoLogin, h.path(hermesAccounts))
	}
}

func (h *hermes) admission() {
	policy := strings.ToLower(h.weixin("dm_policy"))
	if policy == "disabled" {
		h.note("guest", "nobody", sayDirectOff)
		return
	}
	if policy == "open" || isYes(h.variable("WEIXIN_ALLOW_ALL_USERS")) || isYes(h.variable("GATEWAY_ALLOW_ALL_USERS")) {
		h.refuseOpenAccess()
	}
	listed := splitList(h.variable("WEIXIN_ALLOWED_USERS"))
	if len(listed) == 0 {
		listed = h.platform("weixin").list("allow_from")
	}
	h.allow(listed)
	if policy != "allowlist" { // which turns away even a user who was once paired
		for _, dir := range []string{"platforms/pairing", "pairing"} {
			h.allow(slices.Sorted(maps.Keys(h.json(dir + "/weixin-approved.json").fields())))
		}
	}
	if groups := strings.ToLower(h.weixin("group_policy")); groups != "" && groups != "disabled" {
		h.lose("guest", "groups", sayNoGroups)
	}
}

// stockPersona is the SHA-256 of the SOUL.md that Hermes writes into a new home.
const stockPersona = "2765a846e1bb371d78d3b93b403dfb0f8d1ba1a9895edb5f608367abfe81194d"

func (h *hermes) context() {
	h.Profile, h.Memory = strings.TrimSpace(h.text("memories/USER.md")), strings.TrimSpace(h.text("memories/MEMORY.md"))
	h.Persona = strings.TrimSpace(h.text("SOUL.md"))
	// Older homes got a heading and a comment instead.
	title, comment, _ := strings.Cut(h.Persona, "<!--")
	_, after, closed := strings.Cut(comment, "-->")
	if closed && after == "" && strings.TrimSpace(title) == "# Hermes Agent Persona" || fmt.Sprintf("%x", sha256.Sum256([]byte(h.Persona))) == stockPersona {
		h.Persona = ""
		h.lose("persona", "SOUL.md", sayStockPersona)
	}
}

func (h *hermes) folders() {
	remedy := sayAddFolders.With()
	terminal := h.config.get("terminal")
	cwd, backend := h.value(terminal, "cwd"), cmp.Or(h.value(terminal, "backend", "env_type"), h.variable("TERMINAL_ENV"), "local")
	isPlaceholder := func(cwd string) bool { return slices.Contains([]string{"", ".", "./", "auto", "cwd"}, cwd) }
	if isPlaceholder(cwd) {
		older := cmp.Or(h.vars["TERMINAL_CWD"], h.variable("MESSAGING_CWD"))
		if isPlaceholder(older) && cwd != "" {
			h.lose("project", "cwd: "+cwd, sayPlaceholderCwd, remedy)
		}
		cwd = older
	}
	var err error
	switch {
	case isPlaceholder(cwd):
	case backend != "local":
		h.lose("project", "cwd: "+cwd, sayRemoteCwd, backend, remedy)
	default:
		if h.WorkDir, err = h.folder(cwd); err != nil {
			h.lose("project", "cwd: "+cwd, sayWithRemedy, err, remedy)
		}
	}
	if vault := h.variable("OBSIDIAN_VAULT_PATH"); vault != "" {
		if h.Vault, err = h.folder(vault); err != nil {
			h.lose("project", "OBSIDIAN_VAULT_PATH", sayWithRemedy, err, remedy)
		}
	}
}

// leftovers names what the home has and no import reads.
func (h *hermes) leftovers() {
	for _, name := range slices.Sorted(maps.Keys(h.vars)) {
		platform, isBot := strings.CutSuffix(name, "_BOT_TOKEN")
		switch {
		case h.vars[name] == "":
		case isBot || name == "FEISHU_APP_ID" || name == "DINGTALK_CLIENT_ID" || name == "QQ_APP_ID":
			platform, _, _ = strings.Cut(platform, "_")
			h.lose("channel", strings.ToLower(platform), sayNoSuchChannel)
		}
	}
	if len(h.list("sessions")) > 0 || slices.Contains(h.list("."), "state.db") {
		h.lose("history", "sessions", sayNoHistory)
	}
}

var (
	sayNoSuchProfile = i18n.Phrase{ZH: "%s 里没有叫 %q 的 profile，可选的有：%s", EN: "%s has no profile %q: choose among %s"}
	sayOtherProfile  = i18n.Phrase{
		ZH: "一次只读一个 profile：要导入这个，请加上 --profile %s",
		EN: "one profile is read at a time: add --profile %s for this one",
	}
	sayBadEnvLine = i18n.Phrase{
		ZH: "第 %s 行不是 NAME=value 的形式：请改好后再导入",
		EN: "line %s is not NAME=value: mend it, and import again",
	}
	sayMendAndRepeat  = i18n.Phrase{ZH: "%v：请改好后再导入", EN: "%v: mend it, and import again"}
	sayUnusedByHermes = i18n.Phrase{ZH: "Hermes 已经不用它了", EN: "Hermes no longer uses it"}
	sayNoLogin        = i18n.Phrase{ZH: "%s 里没有登录：请运行 `wegate login`", EN: "there is none in %s: run `wegate login`"}
	sayDirectOff      = i18n.Phrase{
		ZH: "Hermes 关闭了私聊，所以不导入任何访客",
		EN: "Hermes had direct messages switched off, so no guest is admitted",
	}
	sayNoGroups     = i18n.Phrase{ZH: "wegate 在微信上只支持私聊", EN: "wegate serves only direct chats on WeChat"}
	sayStockPersona = i18n.Phrase{ZH: "这是 Hermes 自带的，不是你写的", EN: "it is the one that Hermes came with, not yours"}
	sayAddFolders   = i18n.Phrase{
		ZH: "请用 `wegate projects add DIR` 添加你想用的文件夹",
		EN: "add the folders that you meant with `wegate projects add DIR`",
	}
	sayPlaceholderCwd = i18n.Phrase{
		ZH: "这不是具体的文件夹。在终端里它指当前位置，但 Hermes 的网关把它当成了你的主文件夹，所以没有加载 AGENTS.md，笔记也可能写错仓库。wegate 的项目总是绝对路径：%s",
		EN: "this names no folder. In a terminal it means where you stand, but Hermes's gateway took it for your home folder, so no AGENTS.md was loaded and notes could land in the wrong vault. A wegate project is always an absolute folder: %s",
	}
	sayRemoteCwd = i18n.Phrase{
		ZH: "这是 Hermes 的 %s 后端里的路径，而 wegate 在本机运行智能体：%s",
		EN: "it is a path in Hermes's %s backend, and wegate runs agents on this machine: %s",
	}
	sayWithRemedy    = i18n.Phrase{ZH: "%v：%s", EN: "%v: %s"}
	sayNoSuchChannel = i18n.Phrase{ZH: "wegate 没有这种通道", EN: "wegate has no such channel"}
	sayNoHistory     = i18n.Phrase{
		ZH: "以前的聊天留在 Hermes 里，每个对话都从头开始",
		EN: "past chats stay in Hermes, and each conversation starts afresh",
	}
)
