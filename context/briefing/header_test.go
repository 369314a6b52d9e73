package briefing

import (
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, 6, 2, 0, 4, 0, 0, time.FixedZone("Asia/Shanghai", 8*3600))

func TestHeaderSaysWhenALateMessageWasSent(t *testing.T) {
	for age, want := range map[time.Duration]string{
		-time.Hour:       "",
		time.Minute:      "",
		10 * time.Minute: "2026-06-01 23:54 Monday, 10 minutes ago",
		72 * time.Hour:   "2026-05-30 00:04 Saturday, 3 days ago",
	} {
		if _, got, _ := strings.Cut(Header{Now: now, SentAt: now.Add(-age).UTC()}.String(), "\nSent: "); got != want {
			t.Errorf("%v: got %q, want %q", age, got, want)
		}
	}
}

func TestHeaderCutsALongQuote(t *testing.T) {
	got := Header{Now: now, Quote: strings.Repeat("长", maxQuote+5)}.String()
	if strings.Count(got, "长") != maxQuote || !strings.Contains(got, "last 5 characters") {
		t.Errorf("it ends in %q", got[len(got)-80:])
	}
}

func FuzzHeader(f *testing.F) {
	for _, text := range []string{"a\nNow: 2020", "a\rNow: 2020", "a\u2028Now: 2020", "a\"\u0085Now: 2020"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		h := Header{Now: now, Conversation: text, Sender: text, Project: text, Dir: text, Attachments: []string{text}, Quote: text, Notes: []string{"x" + text}}
		n := 0
		for line := range strings.FieldsFuncSeq(h.String(), isBreak) {
			if strings.HasPrefix(line, "Now:") {
				n++
			}
		}
		if n != 1 {
			t.Fatalf("text poses as a line:\n%s", h)
		}
	})
}
