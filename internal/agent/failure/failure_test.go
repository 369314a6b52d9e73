package failure

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

func TestWaitsAndResets(t *testing.T) {
	now := time.Date(2026, 6, 10, 8, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		text, retryAfter string
		wait             time.Duration
		resets           string // in UTC
	}{
		{text: "429", retryAfter: "7", wait: 7 * time.Second},
		{text: "429", retryAfter: "Wed, 10 Jun 2026 08:00:30 GMT", wait: 30 * time.Second},
		{text: "429", retryAfter: "-1"},
		{text: "429", retryAfter: "1e99"},
		{text: "429", retryAfter: "7200", wait: 2 * time.Hour, resets: "2026-06-10 10:00"},
		{text: "Rate limit reached. Please try again in 9m38.016s.", wait: 578016 * time.Millisecond},
		{text: "Rate limit reached. Please try again in 20ms.", wait: 20 * time.Millisecond},
		{text: `{"quotaId":"RequestsPerDay","retryDelay":"20s"}`, wait: 20 * time.Second},
		{text: "usage limit; try again in 2 days 1 hour 14 minutes.", wait: 49*time.Hour + 14*time.Minute, resets: "2026-06-12 09:14"},
		{text: `{"type":"usage_limit_reached","resets_in_seconds":600}`, wait: 10 * time.Minute, resets: "2026-06-10 08:10"},
		{text: `{"type":"usage_limit_reached","resets_at":1781096400}`, resets: "2026-06-10 13:00"},
		{text: "usage limit reached|1781096400", resets: "2026-06-10 13:00"},
		{text: "5-hour usage quota. It will reset at 2026-06-10 18:42:05 +0800 CST", resets: "2026-06-10 10:42"},
		{text: "[1308][您的限额将在 2026-06-11 00:09:21 重置。]", resets: "2026-06-10 16:09"},
		{text: "hit your limit · resets 8:30pm (Asia/Tokyo)", resets: "2026-06-10 11:30"},
		{text: "hit your limit · resets 12am (Asia/Tokyo)", resets: "2026-06-10 15:00"},
		{text: "weekly limit · resets Jun 14 at 9am (UTC)", resets: "2026-06-14 09:00"},
		{text: "hit your limit · resets 3pm (Nowhere/Land)"},
	} {
		e := read(c.text).classify(http.Header{"Retry-After": {c.retryAfter}}, now)
		resets := ""
		if !e.ResetsAt.IsZero() {
			resets = e.ResetsAt.UTC().Format(i18n.TimeLayout)
		}
		if e.RetryAfter != c.wait || resets != c.resets {
			t.Errorf("%s (%s): wait %v and reset %q, want %v and %q", c.text, c.retryAfter, e.RetryAfter, resets, c.wait, c.resets)
		}
	}
}

func TestADetailHoldsNoKey(t *testing.T) {
	if e := FromHTTP(401, nil, []byte(worded("Incorrect key sk-0123456789abcdef"))); e.Detail != "HTTP 401 Incorrect key [redacted]" {
		t.Errorf("the detail is %q", e.Detail)
	}
}

func TestProvider(t *testing.T) {
	for url, want := range map[string]string{ //nolint:gosec // a made-up password
		"https://API.deepseek.com/v1":            "DeepSeek",
		"https://open.bigmodel.cn/api/paas/v4":   "Zhipu GLM",
		"http://localhost:11434/v1":              "Ollama",
		"https://me:pw@notdeepseek.com:8443/?k=": "notdeepseek.com:8443",
		"::":                                     "",
	} {
		if got := Provider(url); got != want {
			t.Errorf("Provider(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestExplain(t *testing.T) {
	beijing := time.FixedZone("", 8*3600)
	for _, c := range []struct {
		err    error
		zh, en string
	}{
		{fmt.Errorf("ask: %w", &Error{Class: Billing, Provider: "DeepSeek"}), "DeepSeek（mine）余额不足", "DeepSeek (mine) reports an insufficient balance"},
		{&Error{Class: Billing}, "mine 的模型服务余额不足", "The provider of mine"},
		{FromText(`{"code":"1113"}`), "/api/coding/paas/v4", "/api/coding/paas/v4"},
		{FromText("400 out of extra usage"), "out of extra usage", "out of extra usage"},
		{FromText("usage limit reached|1781096400"), "2026-06-10 21:00", "2026-06-10 21:00"},
		{&Error{Class: RateLimit, RetryAfter: 1500 * time.Millisecond}, "约 2 秒", "about 2 s"},
		{&Error{Class: ContextLength}, "/new", "/new"},
		{agent.ErrNotFound, "wegate doctor", "wegate doctor"},
		{agent.ErrTooManySteps, "一直在调用工具", "kept calling tools"},
		{context.DeadlineExceeded, "太久", "too long"},
	} {
		for lang, want := range map[i18n.Language]string{i18n.Chinese: c.zh, i18n.English: c.en} {
			if got := Explain(lang, "mine", c.err, beijing); !strings.Contains(got, want) {
				t.Errorf("%v is explained as %q, which lacks %q", c.err, got, want)
			}
		}
	}
}

func TestExplanationsAreWholeAndQuoteNothing(t *testing.T) {
	errs := []error{errors.New("RAW"), fmt.Errorf("%w: RAW", agent.ErrCrashed), agent.ErrSessionLost, &Error{Cause: Garbled}}
	for _, r := range rules() {
		errs = append(errs, &Error{Class: r.class, Cause: r.cause, Detail: "RAW"})
	}
	for _, err := range errs {
		zh, en := Explain(i18n.Chinese, "mine", err, nil), Explain(i18n.English, "mine", err, nil)
		if strings.Contains(zh+en, "RAW") || strings.Contains(zh+en, "%!") || !strings.Contains(zh, "mine") || !strings.Contains(en, "mine") ||
			strings.Contains(zh, "余额不足") != (ClassOf(err) == Billing) {
			t.Errorf("%#v is explained as %q and %q", err, zh, en)
		}
	}
}
