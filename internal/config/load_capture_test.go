package config

import (
	"strings"
	"testing"
	"time"

	"wegate/vaults"
)

const captureTable = base + "[projects.notes.capture]\n"

func TestCapture(t *testing.T) {
	c := load(t, captureTable+`folder = '~/notes/10_Daily/'
format = "YYYY/MM-DD.md"
attachments = 'media\phone'
heading = "## 随手记"
todo_heading = " ### 待办"
time = "HH:mm"
day_starts = "4:30"`, "")
	equal(t, c.Projects[0].Capture, vaults.Capture{
		Folder: "10_Daily", Format: "YYYY/MM-DD", Attachments: "media/phone",
		Heading: "## 随手记", TodoHeading: "### 待办", Time: "HH:mm", DayStarts: 4*time.Hour + 30*time.Minute,
	})
}

func TestCaptureMistakes(t *testing.T) {
	for line, want := range map[string]string{
		`folder = "../x"`:       "outside the project",
		`attachments = "/etc"`:  "outside the project",
		`format = "%Y-%m-%d"`:   "moment.js",
		`format = "yyyy-MM-dd"`: "moment.js",
		`time = "HH:MM"`:        `"HH:mm"`,
		`heading = "随手记"`:       "# marks",
		`heading = "＃＃ 随手记"`:    "full-width",
		`day_starts = "04：00"`:  "full-width",
		`day_starts = "25:00"`:  "time of day",
		`headng = "## a"`:       `did you mean "heading"`,
	} {
		home, env := newHome(t, captureTable+line, "")
		if _, err := Load(home, env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func TestConverters(t *testing.T) {
	c := load(t, base+"[converters]\n\".DOC\" = [\"antiword\", \"{{file}}\"]\npdf = []", "")
	equal(t, c.Converters, map[string][]string{"doc": {"antiword", "{{file}}"}, "pdf": nil})
	for line, want := range map[string]string{
		`doc = ["antiword"]`:            `add "{{file}}"`,
		`doc = "antiword {{file}}"`:     "write a list",
		`"*.doc" = ["cat", "{{file}}"]`: "not an extension",
	} {
		home, env := newHome(t, base+"[converters]\n"+line, "")
		if _, err := Load(home, env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}
