package vaults

import (
	"slices"
	"testing"
)

func TestTemplaterTags(t *testing.T) {
	v := newVault(t)
	for tag, want := range map[string]string{
		`<% tp.file.title %>`:                       "2026-06-03",
		`<%tp.date.now()%>`:                         "2026-06-03",
		`<% tp.date.now("dddd, MMMM Do (YYYY)") %>`: "Wednesday, June 3rd (2026)",
		`<% tp.date.now('YYYY-MM-DD', -1, tp.file.title, "YYYY-MM-DD") %>`:      "2026-06-02",
		`<% tp.date.now("YYYY-MM", "P-1M") %>`:                                  "2026-05",
		`<% tp.date.yesterday() %> <% tp.date.tomorrow("D") %>`:                 "2026-06-02 4",
		`<% tp.date.weekday("MM-DD", 0) %>`:                                     "05-31",
		`<% tp.file.creation_date() %>`:                                         "2026-06-03 15:04",
		`a<% tp.file.cursor(1) %>b`:                                             "ab",
		`<% moment(tp.file.title, 'YYYY-MM-DD').add(1, 'days').format("DD") %>`: "04",
		`<% moment().subtract(1,"y").format("YYYY"); %>`:                        "2025",
		"a\n\n<%- tp.file.title -%>\n\nb":                                       "a\n2026-06-03\nb",
		"a \n<%_ tp.file.title _%>\n\nb":                                        "a2026-06-03b",
	} {
		if got := v.fill(tag, wednesday, &english); got != want {
			t.Errorf("%s gives %q, want %q", tag, got, want)
		}
	}
}

func TestOtherTemplaterTagsAreKeptAndListed(t *testing.T) {
	kept := []string{
		"<%* tR += tp.file.title\n%>", `<%+ tp.file.last_modified_date() %>`, `<% tp.web.daily_quote() %>`, `<% tp.date.now(format) %>`,
		`<% tp.date.now("D", 0, "2020-01-01") %>`, `<% tp.date.now("D" + "D") %>`, `<% moment().startOf("week").format("D") %>`,
		`<% moment() %>`, `<% tp.file.title.slice(5) %>`, `<% tp.date.weekday("D") %>`, `<% %>`,
	}
	template := "<% tp.file.title %>"
	want := "2026-06-03"
	for _, tag := range kept {
		template += "\n" + tag
		want += "\n" + tag
	}
	v := newVault(t, dailyJSON, `{"template": "T"}`, "T.md", template)
	note, err := v.Append(wednesday, "x", nil)
	must(t, err)
	wantText(t, note, want+"\n\nx\n")
	if got := v.UnfilledTags(); !slices.Equal(got, kept) {
		t.Errorf("unfilled: %q", got)
	}
}

func TestTemplaterTagsShowTheLanguage(t *testing.T) {
	v := newVault(t, dailyJSON, `{"template": "T"}`, "T.md", `<% tp.date.now("dddd") %>`, "2026-06-02.md", "星期二")
	note, err := v.Append(wednesday, "x", nil)
	must(t, err)
	wantText(t, note, "星期三\n\nx\n")
}
