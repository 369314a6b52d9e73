package source

import (
	"cmp"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

const clawAccounts = "openclaw-weixin/accounts"

// OpenClaw reads an OpenClaw state folder.
// An empty dir is the one that OpenClaw itself would use.
func OpenClaw(env config.Env, dir, profile string) (*Setup, error) {
	switch named := profile != "" && profile != "default"; {
	case named && dir != "":
		return nil, i18n.Errorf(sayFolderOrProfile, profile)
	case named && !isFileName(profile):
		return nil, i18n.Errorf(sayBadProfile, profile)
	case named:
		dir = "~/.openclaw-" + profile
	}
	r, err := newReader("OpenClaw", cmp.Or(dir, env.Get("OPENCLAW_STATE_DIR"), env.Get("CLAWDBOT_STATE_DIR"), "~/.openclaw"), env)
	if err != nil {
		return nil, err
	}
	saved, listed := r.accountIDs(clawAccounts), r.json(clawAccounts+".json").words()
	if len(listed) == 0 {
		listed = saved
	}
	for _, id := range saved {
		if !slices.Contains(listed, id) && !slices.Contains(listed, clawID(id)) {
			r.lose("login", id, sayUnusedByOpenClaw)
		}
	}
	for _, id := range listed {
		if isFileName(id) {
			r.clawLogin(id, saved)
		}
	}
	if len(listed) == 0 {
		r.lose("login", "WeChat", sayNoLogin, r.path(clawAccounts))
	}
	readClawSettings(r)
	return r.Setup, nil
}

func (r *reader) clawLogin(id string, saved []string) {
	// File names have abc-im-bot for abc@im.bot, except in old installations.
	botID, file := id, id
	if stem, ok := strings.CutSuffix(id, "-im-bot"); ok {
		botID = stem + "@im.bot"
	}
	if !slices.Contains(saved, id) && slices.Contains(saved, botID) {
		file = botID
	}
	l := r.account(clawAccounts, file)
	l.BotID = botID
	if l.Cursor == "" && file != botID {
		l.Cursor = r.json(clawAccounts + "/" + botID + cursorSuffix).first("get_updates_buf")
	}
	if l.Token == "" && len(saved) == 0 { // from before there could be several accounts
		l.Token = r.secret(r.json("credentials/openclaw-weixin/credentials.json").first("token"))
	}
	if l.Cursor == "" && len(saved) <= 1 {
		l.Cursor = r.json("agents/default/sessions/.openclaw-weixin-sync/default.json").first("get_updates_buf")
	}
	allowed := r.json("credentials/openclaw-weixin-" + clawID(id) + "-allowFrom.json").get("allowFrom").words()
	r.allow(allowed)
	r.addLogin(l, allowed)
}

func clawID(botID string) string { return strings.NewReplacer("@", "-", ".", "-").Replace(botID) }

var (
	sayFolderOrProfile = i18n.Phrase{
		ZH: "OpenClaw 的 profile 是单独的文件夹 ~/.openclaw-%s：文件夹和 --profile 只能给一个",
		EN: "an OpenClaw profile is a folder of its own, ~/.openclaw-%s: give either the folder or --profile",
	}
	sayBadProfile = i18n.Phrase{
		ZH: "%q 不是 profile 的名字：要读别的文件夹，请直接写成参数",
		EN: "%q is not a profile's name: to read another folder, give it as the argument",
	}
	sayUnusedByOpenClaw = i18n.Phrase{ZH: "OpenClaw 已经不用它了", EN: "OpenClaw no longer uses it"}
)
