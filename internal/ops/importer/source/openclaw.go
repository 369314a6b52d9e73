package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wegate/internal/config"
)

const clawAccounts = "openclaw-weixin/accounts"

// OpenClaw reads an OpenClaw state folder.
// An empty dir is the one that OpenClaw itself would use.
func OpenClaw(env config.Env, dir, profile string) (*Setup, error) {
	switch named := profile != "" && profile != "default"; {
	case named && dir != "":
		return nil, fmt.Errorf("an OpenClaw profile is a folder of its own, ~/.openclaw-%s: give either the folder or --profile", profile)
	case named && !isFileName(profile):
		return nil, fmt.Errorf("%q is not a profile's name: to read another folder, give it as the argument", profile)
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
			r.lose("login", id, "OpenClaw no longer uses it")
		}
	}
	for _, id := range listed {
		if isFileName(id) {
			r.clawLogin(id, saved)
		}
	}
	if len(listed) == 0 {
		r.lose("login", "WeChat", "there is none in %s: run `wegate login`", r.path(clawAccounts))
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
