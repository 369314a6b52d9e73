package vaults

import (
	"strings"
	"testing"
	"time"
)

var allLocales = []*locale{&english, &simplified, &traditional, &japanese}

var newYear = time.Date(2027, 1, 1, 0, 30, 0, 0, wednesday.Location())

// momentValues are from moment.js 2.29.4, in the order of allLocales.
// TestRealMoment checks them against it.
var momentValues = []struct {
	at     time.Time
	layout string
	want   [4]string
}{
	{wednesday, "YYYY-MM-DD ddd", [4]string{"2026-06-03 Wed", "2026-06-03 周三", "2026-06-03 週三", "2026-06-03 水"}},
	{wednesday, "YY/Q/MMMM/MMM Do dddd", [4]string{"26/2/June/Jun 3rd Wednesday", "26/2/六月/6月 3日 星期三", "26/2/六月/6月 3日 星期三", "26/2/6月/6月 3日 水曜日"}},
	{wednesday, "LL A h:mm", [4]string{"June 3, 2026 PM 3:04", "2026年6月3日 下午 3:04", "2026年6月3日 下午 3:04", "2026年6月3日 午後 3:04"}},
	{wednesday, "Daily/[Daily]", [4]string{"3pmi6/3/20262026/Daily", "3下午i2026/6/32026/Daily", "3下午i2026/6/32026/Daily", "3午後i2026/06/038/Daily"}},
	{newYear, "gggg-[W]ww GGGG-[W]WW DDDD", [4]string{"2027-W01 2026-W53 001", "2026-W53 2026-W53 001", "2027-W01 2026-W53 001", "2027-W01 2026-W53 001"}},
}

func TestFormat(t *testing.T) {
	for _, c := range momentValues {
		for i, l := range allLocales {
			if got := l.format(c.at, c.layout); got != c.want[i] {
				t.Errorf("%s in %s = %q, want %q", c.layout, l.name, got, c.want[i])
			}
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(`YYYY年[a[b]]\D\`)
	f.Add("LLLL wo Hmmss SSSS \xff")
	f.Fuzz(func(t *testing.T, layout string) {
		for _, l := range allLocales {
			l.format(wednesday, layout)
			if got := l.format(wednesday, "["+layout+"]"); !strings.Contains(layout, "[") && got != layout {
				t.Errorf("the literal %q became %q", layout, got)
			}
		}
	})
}
