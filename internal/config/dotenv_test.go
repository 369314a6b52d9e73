package config

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDotenv(t *testing.T) {
	for text, want := range map[string]string{
		"A=x":                        "x",
		"# c\n\n export A = x y # c": "x y",
		"A=pa$SWORD#1":               "pa$SWORD#1",
		"A=abc==":                    "abc==",
		"A= # none":                  "",
		"A=1\nA=2":                   "2",
		`A='${B} "\n' # c`:           `${B} "\n`,
		`A="a\"b\n"`:                 "a\"b\n",
		"A=\"two\nlines\"\nB=1":      "two\nlines",
		`A="C:\notes\"`:              `C:\notes\`,
		"B=1\nA=${B}${SHELLS}":       "12",
	} {
		vars, err := parseDotenv(".env", text, Env{Vars: []string{"SHELLS=2"}})
		if err != nil || vars["A"].value != want {
			t.Errorf("%q: got %q and %v, want %q", text, vars["A"].value, err, want)
		}
	}
}

func TestDotenvMistakes(t *testing.T) {
	for text, want := range map[string]string{ //nolint:gosec // SECRET marks what must not be printed
		"A='a\nb'\nSECRET": ".env:3: write NAME=value",
		"A＝SECRET":         ".env:1: full-width ＝",
		"A=“SECRET”":       ".env:1: A: full-width “",
		"A=\"SECRET":       "no closing",
		"A='SEC'RET":       "after the closing quote",
		"A=${B}":           "${B} is not set",
		"A=x\n" + strings.Repeat("A=${A}${A}\n", 40): "longer than 64 KB",
	} {
		_, err := parseDotenv(".env", text, Env{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SEC") {
			t.Errorf("%q: got %v, want %q and no secret", text, err, want)
		}
	}
}

func FuzzDotenv(f *testing.F) {
	for _, seed := range []string{"A=1\nB='x' # c", `it's "$${A}" \`, "C:\\'\n", "A=", "C:\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseDotenv(".env", text, Env{}) // must not panic
		if !utf8.ValidString(text) || len(text) > maxValueBytes {
			return
		}
		vars, err := parseDotenv(".env", "A="+quoteDotenv(text)+"\n", Env{})
		if err != nil || vars["A"].value != text {
			t.Errorf("wrote %q, read %q and %v", text, vars["A"].value, err)
		}
	})
}
