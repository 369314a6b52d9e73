package login_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"go.uber.org/goleak"

	"wegate/ilink/ilinktest"
	"wegate/internal/ops/login"
	"wegate/internal/util/i18n"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type scan = ilinktest.Scan

// world is a login about to run against the simulator, on a fake clock.
type world struct {
	*testing.T
	server *ilinktest.Server
	phone  *ilinktest.Phone
	opts   login.Options
}

func inWorld(t *testing.T, name string, test func(w *world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := ilinktest.NewInMemory()
			defer s.Close()
			test(&world{t, s, s.Phone("mei@im.wechat"), login.Options{BaseURL: s.URL, Transport: s.Transport}})
			if v := s.Violations(); len(v) > 0 {
				t.Errorf("protocol violations: %q", v)
			}
		})
	})
}

// run checks the kinds of the steps, and that the error, if one is wanted, holds failure.
func (w *world) run(steps, failure string) login.Result {
	w.Helper()
	var kinds []string
	notify := w.opts.Notify
	w.opts.Notify = func(s login.Step) {
		kinds = append(kinds, string(s.Kind))
		w.bilingual(s.Say)
		if s.Deadline.IsZero() || s.Kind == login.Scan && s.Link == "" {
			w.Errorf("incomplete step %+v", s)
		}
		if notify != nil {
			notify(s)
		}
	}
	result, err := login.Run(w.Context(), w.opts)
	if !slices.Equal(kinds, strings.Fields(steps)) {
		w.Errorf("steps were %q, want %s", kinds, steps)
	}
	e, failed := errors.AsType[*login.Error](err)
	switch {
	case failed && failure != "" && strings.Contains(e.Error(), failure) && strings.Contains(e.Say(i18n.Chinese), "wegate login"):
		w.bilingual(e.Say)
	case err != nil || failure != "":
		w.Errorf("got error %v, want %q", err, failure)
	}
	return result
}

func (w *world) bilingual(say func(i18n.Language) string) {
	han := func(s string) bool {
		return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	}
	if zh, en := say(i18n.Chinese), say(i18n.English); !han(zh) || en == "" || han(en) || strings.Contains(zh+en, "%!") {
		w.Errorf("it says %q and %q", zh, en)
	}
}

func typed(codes ...string) <-chan string {
	ch := make(chan string, len(codes))
	for _, code := range codes {
		ch <- code
	}
	close(ch)
	return ch
}

func TestScans(t *testing.T) {
	const ask = "need-code waiting "
	for name, c := range map[string]struct {
		scan           scan
		codes          <-chan string
		steps, failure string
	}{
		"plain":          {scan{Statuses: []string{"wait", "scaned", "scaned"}}, nil, "scan scanned linked", ""},
		"redirect":       {scan{Redirect: true}, nil, "scan scanned linked", ""},
		"hostless":       {scan{Statuses: []string{"scaned_but_redirect"}}, nil, "scan scanned linked", ""},
		"unknown status": {scan{Statuses: []string{"new", "new"}}, nil, "scan waiting linked", ""},
		"expired once":   {scan{Statuses: []string{"expired"}, Redirect: true}, nil, "scan expired scan scanned linked", ""},
		"code":           {scan{Code: "42", CodeStatus: "confirmed_but_need_verifycode"}, typed(" ４ ２\r\n"), "scan " + ask + "scanned linked", ""},
		"wrong code":     {scan{Code: "42"}, typed("", "what?", "41", "42"), "scan need-code " + ask + ask + "scanned linked", ""},
		"blocked once":   {scan{Code: "42"}, typed("1", "2", "3", "42"), "scan " + ask + ask + ask + "blocked scan " + ask + "scanned linked", ""},

		"always expired": {scan{Statuses: slices.Repeat([]string{"expired"}, 3)}, nil, strings.Repeat("scan expired ", 3), "kept expiring"},
		"always blocked": {scan{Statuses: slices.Repeat([]string{"verify_code_blocked"}, 3)}, nil, strings.Repeat("scan blocked ", 3), "wrong too often"},
		"no code source": {scan{Code: "42"}, nil, "scan need-code", "--code"},
		"input closed":   {scan{Code: "42"}, typed(), "scan need-code", "--code"},
		"no bot id":      {scan{Omit: []string{"ilink_bot_id"}}, nil, "scan", "ilink_bot_id"},
		"no token":       {scan{Omit: []string{"bot_token"}}, nil, "scan", "bot_token"},
		"no user":        {scan{Omit: []string{"ilink_user_id"}}, nil, "scan", "ilink_user_id"},
		"bad baseurl":    {scan{BaseURL: "nonsense"}, nil, "scan", "baseurl"},
		"no baseurl":     {scan{Omit: []string{"baseurl"}}, nil, "scan linked", ""},
	} {
		inWorld(t, name, func(w *world) {
			w.phone.Scan(c.scan)
			w.opts.Codes = c.codes
			got, a := w.run(c.steps, c.failure), w.phone.Account()
			if want := (login.Result{Token: a.Token, BotID: a.BotID, UserID: a.UserID, BaseURL: w.server.URL}); c.failure == "" && got != want {
				w.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
	inWorld(t, "another baseurl", func(w *world) {
		w.phone.Scan(scan{BaseURL: w.server.OtherURL})
		if got := w.run("scan linked", ""); got.BaseURL != w.server.OtherURL {
			w.Errorf("got %+v", got)
		}
	})
	inWorld(t, "already linked", func(w *world) {
		w.opts.KnownTokens = append([]string{w.server.Link(w.phone.UserID).Account().Token}, make([]string, 20)...)
		w.phone.Scan(scan{})
		if got := w.run("scan linked", ""); got != (login.Result{AlreadyLinked: true}) {
			w.Errorf("got %+v", got)
		}
	})
}

func TestEveryWaitHasAReasonAndAnEnd(t *testing.T) {
	inWorld(t, "nobody scans", func(w *world) {
		start := time.Now()
		w.run("scan expired scan", "in time")
		if took := time.Since(start); took != 8*time.Minute {
			w.Errorf("gave up after %v", took)
		}
	})
	inWorld(t, "nobody types", func(w *world) {
		w.phone.Scan(scan{Code: "42"})
		w.opts.Codes = make(chan string)
		w.run("scan need-code", "--code")
	})
	inWorld(t, "no server", func(w *world) {
		w.server.Close()
		w.run("unreachable", "connection refused")
	})
	inWorld(t, "a slow server", func(w *world) {
		w.server.Inject(ilinktest.GetQRCode, ilinktest.Hang, 1)
		w.phone.Scan(scan{})
		w.run("connecting unreachable scan linked", "")
	})
	inWorld(t, "a passing outage", func(w *world) {
		w.server.Inject(ilinktest.GetQRStatus, ilinktest.ServerError, 5)
		w.phone.Scan(scan{Statuses: []string{"wait"}})
		w.run("scan unreachable waiting linked", "")
	})
	inWorld(t, "a lasting outage", func(w *world) {
		w.server.Inject(ilinktest.GetQRStatus, ilinktest.HTMLBody, ilinktest.Forever)
		w.run("scan unreachable", "check the network")
	})
	inWorld(t, "cancelled", func(w *world) {
		ctx, cancel := context.WithCancel(w.Context())
		time.AfterFunc(time.Second, cancel)
		if _, err := login.Run(ctx, w.opts); !errors.Is(err, context.Canceled) {
			w.Errorf("got %v", err)
		}
	})
}
