package ilink_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const mei = "o9Mei_-01@im.wechat"

// world is a linked client and its simulator, on a fake clock.
type world struct {
	*testing.T
	server *ilinktest.Server
	phone  *ilinktest.Phone
	client *ilink.Client
	cursor string
	sends  int
}

func inWorld(t *testing.T, name string, test func(w *world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := ilinktest.NewInMemory()
			defer s.Close()
			w := &world{T: t, server: s, phone: s.Link(mei)}
			w.client = w.newClient()
			test(w)
			if v := s.Violations(); len(v) > 0 {
				t.Errorf("protocol violations: %q", v)
			}
		})
	})
}

func (w *world) newClient() *ilink.Client {
	return &ilink.Client{BaseURL: w.server.URL, CDNURL: w.server.CDNURL, Token: w.phone.Account().Token, Transport: w.server.Transport}
}

func (w *world) poll() []ilink.Message {
	w.Helper()
	u, err := w.client.Poll(w.Context(), w.cursor)
	w.is(err, nil)
	w.cursor = u.Cursor
	return u.Messages
}

// receive sends an item from the phone, and returns it as the client reads it.
func (w *world) receive(item ilinktest.Item) ilink.Item {
	w.Helper()
	w.phone.Send(item)
	messages := w.poll()
	return messages[len(messages)-1].Items[0]
}

func (w *world) send(text string) error {
	w.sends++
	_, err := w.client.Send(w.Context(), ilink.Outgoing{To: mei, ClientID: fmt.Sprint(w.sends), Text: text})
	return err
}

func (w *world) is(err, want error) {
	w.Helper()
	if !errors.Is(err, want) {
		w.Fatalf("got error %v, want %v", err, want)
	}
}

func (w *world) shows(want ...string) {
	w.Helper()
	if got := w.phone.Texts(); !slices.Equal(got, want) {
		w.Errorf("the phone shows %q, want %q", got, want)
	}
}

func passing(err error) bool {
	lasting := []error{ilink.ErrStaleToken, ilink.ErrBadCursor, ilink.ErrRefused, ilink.ErrInvalid, ilink.ErrAddress, ilink.ErrCorrupt}
	return err != nil && !slices.ContainsFunc(lasting, func(e error) bool { return errors.Is(err, e) })
}

func TestErrorsAreTyped(t *testing.T) {
	for style := range ilinktest.InBoth + 1 {
		inWorld(t, fmt.Sprint("style ", style), func(w *world) {
			w.server.Configure(func(b *ilinktest.Behavior) { b.Errors, b.RetZero = style, true })
			for message, want := range map[string]error{
				"prepare failed": ilink.ErrRefused, "": ilink.ErrRefused, "rate limited": ilink.ErrRefused,
				"invalid arguments": ilink.ErrInvalid, "ilink_user_id required": ilink.ErrInvalid,
			} {
				w.server.Refuse(ilinktest.SendMessage, -2, message, 1)
				w.is(w.send("hi"), want)
			}
			_, err := w.client.Poll(w.Context(), "CAYQAA==")
			w.is(err, ilink.ErrBadCursor)
			w.phone.Unlink()
			w.is(w.send("hi"), ilink.ErrStaleToken)
		})
	}
}

func TestTransportFaultsPass(t *testing.T) {
	for fault := ilinktest.ServerError; fault <= ilinktest.LoseResponse; fault++ {
		inWorld(t, fmt.Sprint("fault ", fault), func(w *world) {
			w.phone.Say("hi")
			w.server.Inject(ilinktest.SendMessage, fault, 1)
			out := ilink.Outgoing{To: mei, ClientID: "same", Text: "once"}
			if _, err := w.client.Send(w.Context(), out); !passing(err) {
				w.Fatalf("got %v, want a passing fault", err)
			}
			id, err := w.client.Send(w.Context(), out)
			w.is(err, nil)
			w.shows("once")
			if want := w.phone.Bubbles()[0].ID; id != want {
				w.Errorf("id = %q, want %q", id, want)
			}
		})
	}
}

func TestErrorsHoldNoToken(t *testing.T) {
	inWorld(t, "echoed by the server", func(w *world) {
		token := w.client.Token
		w.server.Refuse(ilinktest.SendMessage, -1, "bad "+token+strings.Repeat("!", 9000), 1)
		w.server.Refuse(ilinktest.GetQRCode, -1, "bad old-secret", 1)
		_, qrErr := w.client.NewQR(w.Context(), []string{"old-secret"})
		text := errors.Join(w.send("hi"), qrErr).Error()
		if strings.Contains(text, token) || strings.Contains(text, "old-secret") || len(text) > 400 || strings.Count(text, "bad [redacted]") != 2 {
			w.Errorf("got %q", text)
		}
	})
}

func TestAPIFollowsNoRedirectAndLimitsItsResponse(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/ilink/bot/msg/notifystart":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/ilink/bot/getupdates":
			fmt.Fprint(w, "{}", strings.Repeat(" ", 16<<20))
		default:
			t.Errorf("the client went to %s", r.URL)
		}
	}))
	defer server.Close()
	client := &ilink.Client{BaseURL: server.URL + "/", Token: "secret"}
	if e, ok := errors.AsType[*ilink.Error](client.SetOnline(t.Context(), true)); !ok || e.HTTPStatus != http.StatusTemporaryRedirect {
		t.Errorf("got %v, want HTTP 307", e)
	}
	if _, err := client.Poll(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v, want the limit named", err)
	}
}

func TestSendLimits(t *testing.T) {
	type behavior = ilinktest.Behavior
	for name, c := range map[string]struct {
		set      func(*behavior)
		wait     time.Duration
		text     string
		accepted int
	}{
		"budget":         {func(*behavior) {}, 0, "hi", 10},
		"window":         {func(*behavior) {}, 25 * time.Hour, "hi", 0},
		"characters":     {func(*behavior) {}, 0, strings.Repeat("长", 5001), 0},
		"bytes":          {func(b *behavior) { b.TextBytes = 5 }, 0, "长长", 0},
		"push budget":    {func(b *behavior) { b.PushBudget = 4 }, 0, "hi", 5},
		"burst":          {func(b *behavior) { b.BurstThrottle = true }, 0, "hi", 2},
		"token required": {func(b *behavior) { b.TokenRequired = true }, 0, "hi", 0},
	} {
		inWorld(t, name, func(w *world) {
			w.server.Configure(c.set)
			w.phone.Say("hi")
			w.server.Advance(c.wait)
			for range c.accepted {
				w.is(w.send(c.text), nil)
			}
			w.is(w.send(c.text), ilink.ErrRefused)
			w.shows(slices.Repeat([]string{c.text}, c.accepted)...)
		})
	}
	inWorld(t, "a retry prolongs the throttle", func(w *world) {
		w.server.Configure(func(b *behavior) { b.BurstThrottle = true })
		w.phone.Say("hi")
		w.is(errors.Join(w.send("1"), w.send("2"), w.send("3")), ilink.ErrRefused)
		for range 2 {
			w.server.Advance(50 * time.Minute)
			w.is(w.send("4"), ilink.ErrRefused)
		}
		w.server.Advance(61 * time.Minute)
		w.is(w.send("5"), nil)
	})
	inWorld(t, "a short-lived token", func(w *world) {
		w.server.Configure(func(b *behavior) { b.TokenLife = 2 * time.Minute })
		out := ilink.Outgoing{To: mei, ClientID: "a", Text: "late", ContextToken: w.phone.Say("hi").ContextToken}
		w.server.Advance(3 * time.Minute)
		_, err := w.client.Send(w.Context(), out)
		w.is(err, ilink.ErrRefused)
	})
	inWorld(t, "nothing to send", func(w *world) { w.is(w.send(""), ilink.ErrInvalid) })
}

func TestAcceptedIsNotShown(t *testing.T) {
	type behavior = ilinktest.Behavior
	for name, c := range map[string]struct {
		set            func(*behavior)
		confirmed      bool
		shown, flushed []string
	}{
		"suppressed": {func(b *behavior) { b.Suppress = true }, false, nil, nil},
		"legacy":     {func(b *behavior) { b.LegacySuccess = true }, false, []string{"你好"}, []string{"你好"}},
		"delayed":    {func(b *behavior) { b.DelayDelivery = true }, true, nil, []string{"你好"}},
		"truncated":  {func(b *behavior) { b.TruncateText, b.TextBytes = true, 4 }, true, []string{"你"}, []string{"你"}},
		"duplicates": {func(b *behavior) { b.ShowDuplicates = true }, true, []string{"你好", "你好"}, []string{"你好", "你好"}},
	} {
		inWorld(t, name, func(w *world) {
			w.server.Configure(c.set)
			w.phone.Say("hi")
			for range 2 {
				id, err := w.client.Send(w.Context(), ilink.Outgoing{To: mei, ClientID: "a", Text: "你好"})
				if err != nil || (id != "") != c.confirmed {
					w.Errorf("got id %q and %v", id, err)
				}
			}
			w.shows(c.shown...)
			w.phone.Flush()
			w.shows(c.flushed...)
		})
	}
}

func TestTypingAndPresence(t *testing.T) {
	inWorld(t, "typing", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.TicketLife = time.Minute })
		_, err := w.client.TypingTicket(w.Context(), mei, "")
		if e, ok := errors.AsType[*ilink.Error](err); !ok || e.Code != -4 {
			w.Errorf("before the first message got %v, want -4", err)
		}
		ticket, err := w.client.TypingTicket(w.Context(), mei, w.phone.Say("hi").ContextToken)
		w.is(err, nil)
		for _, on := range []bool{true, false} {
			w.is(errors.Join(w.client.SetTyping(w.Context(), mei, ticket, on), w.client.SetOnline(w.Context(), on)), nil)
			if w.phone.Typing() != on || w.phone.Online() != on {
				w.Errorf("typing %v and online %v, want %v", w.phone.Typing(), w.phone.Online(), on)
			}
		}
		w.server.Advance(2 * time.Minute)
		w.is(w.client.SetTyping(w.Context(), mei, ticket, true), ilink.ErrInvalid)
	})
}
