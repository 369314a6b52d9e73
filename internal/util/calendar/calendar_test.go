package calendar

import (
	"testing"
	"time"
)

func TestSince(t *testing.T) {
	zone := time.FixedZone("CST", 8*60*60)
	now := time.Date(2026, 3, 31, 10, 0, 0, 0, zone)
	for text, want := range map[string]time.Time{
		"30d":        time.Date(2026, 3, 1, 10, 0, 0, 0, zone),
		" ３０Ｄ":       time.Date(2026, 3, 1, 10, 0, 0, 0, zone),
		"90m":        time.Date(2026, 3, 31, 8, 30, 0, 0, zone),
		"2026-03-01": time.Date(2026, 3, 1, 0, 0, 0, 0, zone),
		"2026/3/1":   time.Date(2026, 3, 1, 0, 0, 0, 0, zone),
		"all":        {},
	} {
		if got, err := Since(text, now); err != nil || !got.Equal(want) {
			t.Errorf("Since(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "30", "-1h", "-3d", "2026-02-30", "99999999d", "yesterday"} {
		if got, err := Since(text, now); err == nil {
			t.Errorf("Since(%q) = %v", text, got)
		}
	}
}
