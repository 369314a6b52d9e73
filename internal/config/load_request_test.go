package config

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

const modelAgent = "[agents.m]\ntype = 'model'\nbase_url = 'http://127.0.0.1/v1'\nmodel = 'm'\n"

func TestRequestSettings(t *testing.T) {
	c := load(t, base+modelAgent+`stall_timeout = "10m"
headers = { X-Api-Key = "${RELAY}", X-Title = "notes" }
extra_body = { max_tokens = 4096, top_p = 0.5, stop = [], user = "${WHO}", thinking = { type = "disabled" }, plugins = [{ on = true }] }
`, "RELAY=relay-key-1\nWHO=小王\n")
	a := c.Agents["m"]
	body, _ := json.Marshal(a.ExtraBody)
	equal(t, string(body), `{"max_tokens":4096,"plugins":[{"on":true}],"stop":[],"thinking":{"type":"disabled"},"top_p":0.5,"user":"小王"}`)
	equal(t, a.Headers, map[string]string{"X-Api-Key": "relay-key-1", "X-Title": "notes"})
	equal(t, a.StallTimeout, 10*time.Minute)
	equal(t, c.Secrets(), []string{"relay-key-1"})
}

func TestBadRequestSettings(t *testing.T) {
	for line, want := range map[string]string{
		`stall_timeout = 180`:             "a number and a unit",
		`stall_timeout = "off"`:           "longer than zero",
		`extra_body = '{"a": 1}'`:         "must be a table",
		`extra_body = { stream = false }`: "wegate sets itself",
		`extra_body = { top_p = nan }`:    "cannot be sent as JSON",
		`headers = { "X-Title:" = "a" }`:  "not a header's name",
		`headers = { "标题" = "a" }`:        "not a header's name",
		`headers = { X-Title = "a\nb" }`:  "line break",
	} {
		if _, err := Load(newHome(t, base+modelAgent+line, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
}
