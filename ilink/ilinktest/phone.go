package ilinktest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Phone is one WeChat user's chat with a bot.
type Phone struct {
	UserID string

	s     *Server
	owner *Phone // whose bot this user writes to: their own, unless from Stranger
	bot   *bot   // of an owner

	bubbles []Bubble
	delayed []Bubble
	typing  bool

	lastWrote    time.Time
	sends        int                  // since lastWrote
	tokens       map[string]time.Time // context tokens, by when they were issued
	tickets      map[string]time.Time
	recentSends  [2]time.Time
	blockedUntil time.Time
	files        map[string]*blob // by md5
}

// Account is what a login gives a gateway.
type Account struct{ Token, BotID, UserID string }

// Bubble is one message from the bot, as the user sees it.
type Bubble struct {
	ID       string // by which it can be quoted
	ClientID string
	At       time.Time
	Kind     Kind
	Text     string
	Name     string // of a file
	Data     []byte // the decrypted media
	Broken   bool   // the media is shown but cannot be opened
}

// Phone returns the phone of a user, such as "mei@im.wechat". A new one is not
// linked until it has scanned a QR code; what it says before that waits.
func (s *Server) Phone(userID string) (p *Phone) {
	s.update(func() { p = s.phone(userID, nil) })
	return p
}

func (s *Server) phone(userID string, owner *Phone) *Phone {
	if p := s.phones[userID]; p != nil {
		return p
	}
	p := &Phone{
		UserID: userID, s: s, owner: owner,
		tokens: map[string]time.Time{}, tickets: map[string]time.Time{}, files: map[string]*blob{},
	}
	if owner == nil {
		p.owner, p.bot = p, s.newBot()
	}
	s.phones[userID] = p
	return p
}

// Link returns a user's phone, newly linked as if it had scanned a QR code.
func (s *Server) Link(userID string) *Phone {
	p := s.Phone(userID)
	s.update(p.link)
	return p
}

// link gives a user who was linked before a new bot, and ends the old one.
func (p *Phone) link() {
	if p.owner != p || p.bot.used {
		if p.owner == p {
			delete(p.s.bots, p.bot.token)
		}
		p.owner, p.bot = p, p.s.newBot()
	}
	p.bot.used = true
	p.s.bots[p.bot.token] = p.bot
}

// Unlink makes the token fail with -14 for good, also in mid-poll.
func (p *Phone) Unlink() { p.s.update(func() { delete(p.s.bots, p.owner.bot.token) }) }

// Stranger returns the phone of a new user who writes to this phone's bot.
func (p *Phone) Stranger(userID string) (stranger *Phone) {
	p.s.update(func() { stranger = p.s.phone(userID, p.owner) })
	return stranger
}

// Account returns the credentials of the newest link.
func (p *Phone) Account() Account {
	return read(p.s, func() Account { return Account{p.owner.bot.token, p.owner.bot.id, p.owner.UserID} })
}

// Bubbles returns what the user has seen from the bot, oldest first. The caller
// must not change it.
func (p *Phone) Bubbles() []Bubble {
	return read(p.s, func() []Bubble { return slices.Clip(p.bubbles) })
}

// Texts returns the text of each text bubble, oldest first.
func (p *Phone) Texts() (texts []string) {
	for _, b := range p.Bubbles() {
		if b.Kind == KindText {
			texts = append(texts, b.Text)
		}
	}
	return texts
}

// Await returns the first bubble whose text or file name contains want, and
// waits for it if need be. Its error says what the phone shows instead.
func (p *Phone) Await(ctx context.Context, want string) (found Bubble, err error) {
	seen := 0
	err = p.s.Until(ctx, func() bool {
		for all := p.Bubbles(); seen < len(all); seen++ {
			if found = all[seen]; strings.Contains(found.Text, want) || strings.Contains(found.Name, want) {
				return true
			}
		}
		return false
	})
	if err != nil {
		return Bubble{}, p.disappointed(fmt.Sprintf("%q", want), err)
	}
	return found, nil
}

// AwaitCount waits until there are at least n bubbles, and returns them all.
func (p *Phone) AwaitCount(ctx context.Context, n int) ([]Bubble, error) {
	if err := p.s.Until(ctx, func() bool { return len(p.Bubbles()) >= n }); err != nil {
		return p.Bubbles(), p.disappointed(fmt.Sprintf("%d bubbles", n), err)
	}
	return p.Bubbles(), nil
}

func (p *Phone) disappointed(want string, err error) error {
	texts := p.Texts()
	return fmt.Errorf("waiting for %s on the phone of %s: %w; it shows %d bubbles, lately %.300q",
		want, p.UserID, err, len(p.Bubbles()), texts[max(0, len(texts)-5):])
}

// Flush shows, in one batch, the sends held back by Behavior.DelayDelivery.
func (p *Phone) Flush() {
	p.s.update(func() { p.bubbles, p.delayed = append(p.bubbles, p.delayed...), nil })
}

// Typing reports whether "typing" shows. Only a cancel ends it.
func (p *Phone) Typing() bool { return read(p.s, func() bool { return p.typing }) }

// Online reports whether the bot has called notifystart, and not notifystop since.
func (p *Phone) Online() bool { return read(p.s, func() bool { return p.owner.bot.online }) }

// Unread counts the messages to this phone's bot that no poll's cursor has passed.
func (p *Phone) Unread() int {
	return read(p.s, func() int { return len(p.owner.bot.log) - p.owner.bot.acknowledged })
}

// CloseWindow refuses every send until the user next writes, as if a day had passed.
func (p *Phone) CloseWindow() { p.s.update(func() { p.lastWrote = time.Time{} }) }
