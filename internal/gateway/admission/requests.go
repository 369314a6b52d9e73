package admission

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

const (
	// MaxRequests is how many requests wait. One more pushes out the oldest.
	MaxRequests = 100
	// maxAnnounced is how many messages the owner gets in a day about requests that
	// they have not decided. The last one says that there will be no more.
	maxAnnounced = 4
	announceSpan = 24 * time.Hour
	maxWords     = 60
	// maxListed is how many requests one reply lists.
	maxListed = 20
)

// CanAsk reports whether there is an owner to ask about a conversation. A program
// has no words to introduce itself with.
func CanAsk(rules *access.Rules, c chat.Conversation) bool {
	_, known := rules.OwnerChat()
	return known && channel.TraitsOf(c).Messenger
}

// Waiting lists the requests that have not been decided, oldest first.
func Waiting(rules *access.Rules, st *store.Store) ([]store.Request, error) {
	requests, err := st.Requests()
	for i := range requests {
		requests[i].AskedAt = requests[i].AskedAt.In(rules.Location)
	}
	return slices.DeleteFunc(requests, func(r store.Request) bool { return isDecided(rules, r) }), err
}

// isDecided is also true after an edit of the config by hand.
func isDecided(rules *access.Rules, r store.Request) bool {
	caller := rules.Caller(r.Conversation, r.Conversation)
	return caller.Revoked || caller.DefaultProject() != ""
}

// Ask stores a request for a stranger's message and tells the owner, unless its
// conversation has one already.
func (s *Service) Ask(rules *access.Rules, m chat.Message) error {
	s.asking.Lock()
	defer s.asking.Unlock()
	stored, err := s.opts.Store.Requests()
	if err != nil || slices.ContainsFunc(stored, func(r store.Request) bool { return r.Conversation == m.Conversation }) {
		return err
	}
	request := store.Request{Conversation: m.Conversation, Sender: m.Sender, Words: firstWords(m.Text), AskedAt: time.Now()}
	if request.Number, err = s.opts.Store.NextRequestNumber(); err != nil {
		return err
	}
	dropped, announced := review(rules, stored, request.AskedAt)
	request.Announced = announced < maxAnnounced
	save := func(tx *store.Tx) error {
		for _, r := range dropped {
			if err := tx.DeleteRequest(r.Conversation); err != nil {
				return err
			}
		}
		return tx.AddRequest(request)
	}
	if !request.Announced {
		return s.opts.Store.Write(save)
	}

	lang := rules.Language
	text := lang.Say(sayRequest, describe(rules, request), request.Number)
	if announced == maxAnnounced-1 {
		text += "\n\n" + lang.Say(sayNoMoreNotices)
	}
	owner, _ := rules.OwnerChat()
	_, err = s.opts.Outbox.Send(outbox.Post{To: owner, Purpose: chat.Notice, Text: text, Rank: store.GoodNews}, save)
	return err
}

// review returns the requests that go to make room for a new one, and how many of
// the rest the owner has lately had a message about. Those keep their place.
func review(rules *access.Rules, stored []store.Request, now time.Time) (dropped []store.Request, announced int) {
	var others []store.Request
	for _, r := range stored {
		switch {
		case isDecided(rules, r):
			dropped = append(dropped, r)
		case r.Announced && now.Sub(r.AskedAt).Abs() < announceSpan:
			announced++
		default:
			others = append(others, r)
		}
	}
	excess := max(0, announced+len(others)+1-MaxRequests)
	return append(dropped, others[:min(excess, len(others))]...), announced
}

// List returns the newest requests as a reply to the owner.
func List(rules *access.Rules, requests []store.Request) string {
	if len(requests) == 0 {
		return rules.Language.Say(sayNoRequests)
	}
	shown := requests[max(0, len(requests)-maxListed):]
	lines := []string{rules.Language.Say(sayRequests, len(requests))}
	if len(shown) < len(requests) {
		lines[0] = rules.Language.Say(sayNewestRequests, len(requests), len(shown))
	}
	for _, r := range shown {
		lines = append(lines, describe(rules, r))
	}
	return strings.Join(append(lines, rules.Language.Say(sayHowToAllow)), "\n\n")
}

func describe(rules *access.Rules, r store.Request) string {
	lang := rules.Language
	words := cmp.Or(r.Words, lang.Say(sayNoWords))
	if r.Conversation == r.Sender {
		return lang.Say(sayPersonWrote, r.Number, identify(rules, r.Sender), words)
	}
	return lang.Say(sayGroupWrote, r.Number, identify(rules, r.Sender), identify(rules, r.Conversation), words)
}

// identify returns a sender's name, if they have one, and their id as code.
func identify(rules *access.Rules, c chat.Conversation) string {
	id := "`" + strings.ReplaceAll(oneLine(c.String()), "`", "'") + "`"
	return strings.TrimSpace(rules.Name(c) + " " + id)
}

// inert replaces what could end the quotation, or be shown as a link, a mention
// or formatting, by look-alikes that do nothing.
var inert = strings.NewReplacer(
	"「", "『", "」", "』", "`", "'", "<", "‹", ">", "›", "[", "［", "]", "］",
	"*", "＊", "_", "＿", "~", "～", "@", "＠", "/", "∕", "／", "∕",
)

// firstWords returns the start of a stranger's text, fit to be quoted to the owner.
func firstWords(text string) string {
	const examined = 10 * maxWords
	return i18n.Clip(inert.Replace(oneLine(i18n.Clip(text, examined))), maxWords)
}

// oneLine also removes invisible characters, such as those that reverse the text after them.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}
