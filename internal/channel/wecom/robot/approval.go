package robot

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode/utf8"

	"wegate/internal/chat"
	"wegate/wecom"
)

// A button's key is the command that it stands for, so a click needs no memory.
const (
	yes = "/yes "
	no  = "/no "
)

// ask sends an approval as a card. Nobody should approve what a card has cut
// short, so a long question goes first as a message of its own.
func (c *Channel) ask(ctx context.Context, to wecom.Chat, out chat.Outgoing) error {
	card := wecom.Card{
		ID:    rand.Text(),
		Title: c.language.Say(approvalTitle),
		Hint:  c.language.Say(typeInstead, out.Ticket),
		Text:  out.Text,
		Buttons: []wecom.Button{
			{Label: c.language.Say(allow), Key: yes + out.Ticket},
			{Label: c.language.Say(deny), Key: no + out.Ticket},
		},
	}
	if !strings.Contains(out.Text, yes+out.Ticket) && len(out.Text)+len(card.Hint)+2 <= wecom.MaxRobotText {
		out.Text += "\n\n" + card.Hint
	}
	if utf8.RuneCountInString(card.Text) <= wecom.MaxCardText {
		if err := c.sendCard(ctx, to, card); !isRefusal(err) {
			return err
		}
		return c.say(ctx, to, out)
	}
	if err := c.say(ctx, to, out); err != nil {
		return err
	}
	card.Text = c.language.Say(seeAbove)
	if err := c.sendCard(ctx, to, card); err != nil {
		c.log.Warn("sent an approval without its buttons", "error", err)
	}
	return nil
}

func (c *Channel) sendCard(ctx context.Context, to wecom.Chat, card wecom.Card) error {
	c.asked.Put(card.ID, card.Text)
	return c.robot.SendCard(ctx, to, card)
}

// clicked shows the clicker their choice, and reports whether the click is a
// command. Whether they may approve is for the gateway to say.
func (c *Channel) clicked(click wecom.Message) bool {
	choice := deny
	switch {
	case strings.HasPrefix(click.Text, yes):
		choice = allow
	case !strings.HasPrefix(click.Text, no):
		return false
	}
	question, _ := c.asked.Get(click.CardID)
	card := wecom.Card{
		Title:   c.language.Say(approvalTitle),
		Text:    question,
		Buttons: []wecom.Button{{Label: c.language.Say(chose, c.language.Say(choice)), Key: "chosen"}},
	}
	c.spawn(func(r *run) {
		if err := c.robot.UpdateCard(r.link, click, card); err != nil {
			c.log.Debug("could not update a card", "error", err)
		}
	})
	return true
}
