package vaults

import (
	"strconv"
	"time"
)

// locale is one language's way with dates.
type locale struct {
	name      string // as moment.js calls it
	isoWeeks  bool
	eraOffset int // the year before the present era began
	layouts   layouts
	months    func(m time.Month, short bool) string
	weekdays  func(time.Weekday) [3]string // long, short and shortest
	meridiem  func(time.Time) string
	ordinal   func(n int, unit byte) string
}

// layouts are what the tokens LT, L, LL and so on stand for.
type layouts struct{ LT, LTS, L, LL, LLL, LLLL, l, ll, lll, llll string }

func (s *layouts) named(token string) string {
	switch token {
	case "LT":
		return s.LT
	case "LTS":
		return s.LTS
	}
	if token[0] == 'L' {
		return [...]string{s.L, s.LL, s.LLL, s.LLLL}[len(token)-1]
	}
	return [...]string{s.l, s.ll, s.lll, s.llll}[len(token)-1]
}

var english = locale{
	name: "en",
	layouts: layouts{
		"h:mm A", "h:mm:ss A",
		"MM/DD/YYYY", "MMMM D, YYYY", "MMMM D, YYYY LT", "dddd, MMMM D, YYYY LT",
		"M/D/YYYY", "MMM D, YYYY", "MMM D, YYYY LT", "ddd, MMM D, YYYY LT",
	},
	months: func(m time.Month, short bool) string {
		if short {
			return m.String()[:3]
		}
		return m.String()
	},
	weekdays: func(d time.Weekday) [3]string { return [3]string{d.String(), d.String()[:3], d.String()[:2]} },
	meridiem: func(t time.Time) string { return t.Format("PM") },
	ordinal: func(n int, _ byte) string {
		if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
			return strconv.Itoa(n) + [...]string{"st", "nd", "rd"}[last-1]
		}
		return strconv.Itoa(n) + "th"
	},
}

const hanDate = "YYYY年M月D日"

var simplified = locale{
	name:     "zh-cn",
	isoWeeks: true,
	layouts: layouts{
		"HH:mm", "HH:mm:ss",
		"YYYY/MM/DD", hanDate, hanDate + "Ah点mm分", hanDate + "ddddAh点mm分",
		"YYYY/M/D", hanDate, hanDate + " LT", hanDate + "dddd LT",
	},
	months:   chineseMonth,
	weekdays: func(d time.Weekday) [3]string { return chineseWeekday(d, "周") },
	meridiem: chineseMeridiem,
	ordinal:  func(n int, unit byte) string { return hanOrdinal(n, unit, "月", "周") },
}

var traditional = locale{
	name: "zh-tw",
	layouts: layouts{
		"HH:mm", "HH:mm:ss",
		"YYYY/MM/DD", hanDate, hanDate + " LT", hanDate + "dddd LT",
		"YYYY/M/D", hanDate, hanDate + " LT", hanDate + "dddd LT",
	},
	months:   chineseMonth,
	weekdays: func(d time.Weekday) [3]string { return chineseWeekday(d, "週") },
	meridiem: chineseMeridiem,
	ordinal:  func(n int, unit byte) string { return hanOrdinal(n, unit, "月", "週") },
}

var japanese = locale{
	name:      "ja",
	eraOffset: 2018,
	layouts: layouts{
		"HH:mm", "HH:mm:ss",
		"YYYY/MM/DD", hanDate, hanDate + " LT", hanDate + " dddd LT",
		"YYYY/MM/DD", hanDate, hanDate + " LT", hanDate + "(ddd) LT",
	},
	months: func(m time.Month, _ bool) string { return chineseMonth(m, true) },
	weekdays: func(d time.Weekday) [3]string {
		day := string([]rune("日月火水木金土")[d])
		return [3]string{day + "曜日", day, day}
	},
	meridiem: func(t time.Time) string { return [...]string{"午前", "午後"}[t.Hour()/12] },
	ordinal:  func(n int, unit byte) string { return hanOrdinal(n, unit, "", "") },
}

func chineseMonth(m time.Month, short bool) string {
	if short {
		return strconv.Itoa(int(m)) + "月"
	}
	return [...]string{"一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"}[m-1] + "月"
}

func chineseWeekday(d time.Weekday, week string) [3]string {
	day := string([]rune("日一二三四五六")[d])
	return [3]string{"星期" + day, week + day, day}
}

func chineseMeridiem(t time.Time) string {
	switch clock := t.Hour()*100 + t.Minute(); {
	case clock < 600:
		return "凌晨"
	case clock < 900:
		return "早上"
	case clock < 1130:
		return "上午"
	case clock < 1230:
		return "中午"
	case clock < 1800:
		return "下午"
	}
	return "晚上"
}

func hanOrdinal(n int, unit byte, month, week string) string {
	digits := strconv.Itoa(n)
	switch unit {
	case 'D', 'd':
		return digits + "日"
	case 'M':
		return digits + month
	case 'W', 'w':
		return digits + week
	}
	return digits
}
