package daemon

import (
	"context"
	"slices"

	"wegate/internal/chat"
	"wegate/internal/daemon/control"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// ReplyTokensRoute lets wegate write to WeChat users who have so far written
// only to another gateway. Users whom wegate has heard itself keep their newer token.
const ReplyTokensRoute control.Route[ReplyTokens, struct{}] = "reply-tokens"

// ReplyTokens are the context tokens that another gateway held for a linked account.
type ReplyTokens struct {
	BotID  string            `json:"bot_id"`
	ByUser map[string]string `json:"by_user"`
}

func (h *Daemon) takeReplyTokens(_ context.Context, tokens ReplyTokens) (struct{}, error) {
	rules := h.Rules()
	i := slices.IndexFunc(rules.Accounts, func(a store.Account) bool { return a.BotID == tokens.BotID })
	if i < 0 {
		return struct{}{}, i18n.Errorf(sayUnlinkedMeanwhile)
	}
	err := h.store.Commit(func(tx *store.Tx) error {
		for user, token := range tokens.ByUser {
			c := chat.Conversation{Channel: routing.WeChat, ID: user}
			line, err := tx.SendWindow(c)
			if err == nil && line.ReplyToken == "" {
				err = tx.RecordInbound(c, rules.ChannelAccount(rules.Accounts[i]).ChannelName(), false, token)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && h.serving {
		err = h.outbox.ResumeAll()
	}
	return struct{}{}, err
}

var sayUnlinkedMeanwhile = i18n.Phrase{ZH: "账号刚刚被解绑了：请重新导入", EN: "the account was unlinked meanwhile: import it again"}
