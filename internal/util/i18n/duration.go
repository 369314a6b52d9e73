package i18n

import "time"

var (
	saySecond  = Phrase{ZH: "1 秒", EN: "1 second"}
	saySeconds = Phrase{ZH: "%d 秒", EN: "%d seconds"}
	sayMinutes = Phrase{ZH: "%d 分钟", EN: "%d minutes"}
)

// Duration says a length of time in whole seconds, or from two minutes in whole minutes.
func (l Language) Duration(d time.Duration) string {
	d = d.Round(time.Second)
	if d == time.Second {
		return l.Say(saySecond)
	}
	if d < 2*time.Minute {
		return l.Say(saySeconds, int(d.Seconds()))
	}
	return l.Say(sayMinutes, int(d.Minutes()))
}
