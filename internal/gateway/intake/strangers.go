package intake

import (
	"time"

	"wegate/internal/chat"
	"wegate/internal/gateway/admission"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var (
	sayOwnerAsked = i18n.Phrase{
		ZH: "你好！这个对话还没有开通，我已经请主人确认了。开通后会通知你。",
		EN: "Hello! This conversation has not been admitted yet, so the owner has been asked. You will hear when they agree.",
	}
	sayRevoked     = i18n.Phrase{ZH: "你现在不能使用这个助手了。有疑问请联系它的主人。", EN: "You no longer have access to this assistant. If that is a mistake, ask its owner."}
	sayNotAdmitted = i18n.Phrase{
		ZH: "这个对话还没有开通。请把下面这行交给 wegate 的主人，加到配置里某个项目下：\n\n`conversations = [%q]`",
		EN: "This conversation has not been admitted. Ask the owner of this wegate to add this line to a project in the config:\n\n`conversations = [%q]`",
	}
	sayIfOwner = i18n.Phrase{ZH: "如果你就是主人，把这个 id 加进 `owners` 即可。", EN: "If you are the owner, add that id to `owners` instead."}
)

// rejectStranger closes a stranger's message, and asks the owner about them. The
// stranger is told so once.
func (in *Intake) rejectStranger(m *incoming) error {
	told, err := in.opts.Store.WasRefused(m.Conversation)
	if err != nil {
		return err
	}
	var text string
	switch {
	case m.caller.Revoked:
		text = m.say(sayRevoked)
	case admission.CanAsk(m.rules, m.Conversation):
		if err := in.opts.Admission.Ask(m.rules, m.Message.Message); err != nil {
			return err
		}
		text = m.say(sayOwnerAsked)
	case m.InGroup():
		text = m.say(sayNotAdmitted, m.Conversation.String())
	default: // in a new home, this is how the owner learns their own id
		text = m.say(sayNotAdmitted, m.Conversation.String()) + "\n\n" + m.say(sayIfOwner)
	}
	post := outbox.Post{Failure: chat.NotAdmitted}
	if !told || m.requestReply {
		in.opts.Log.Warn("turned away a conversation that reaches no project", "conversation", m.Conversation)
		post.Text = text
	}
	return in.reply(m, post, func(tx *store.Tx) error { return tx.Refuse(m.Conversation, time.Now()) })
}
