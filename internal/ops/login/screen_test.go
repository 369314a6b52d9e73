package login

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/util/i18n"
)

func TestThePictureOpensWhereTheDrawingMayNotScan(t *testing.T) {
	for name, c := range map[string]struct {
		hasVT, isWindowsTerminal bool
		codePage                 uint32
		viewer                   error
		drawn, opened            bool
	}{
		"an English console":       {hasVT: true, codePage: 437, drawn: true},
		"a Chinese console":        {hasVT: true, codePage: 936, drawn: true, opened: true},
		"Windows Terminal":         {hasVT: true, codePage: 936, isWindowsTerminal: true, drawn: true},
		"a console without VT":     {codePage: 437, opened: true},
		"no program shows the PNG": {hasVT: true, codePage: 936, viewer: errors.New("no association"), drawn: true},
	} {
		path := filepath.Join(t.TempDir(), "login.png")
		opened := false
		console := windowsConsole(c.hasVT, c.codePage, c.isWindowsTerminal, func(file string) error {
			_, missing := os.Stat(file)
			opened = missing == nil && c.viewer == nil
			return c.viewer
		})
		text := strings.Join(console.present(Step{Kind: Scan, Link: "https://example.com/q"}, i18n.English, path), "\n")
		if strings.Contains(text, "\x1b") != c.drawn || opened != c.opened || strings.Contains(text, "has opened") != c.opened || !strings.Contains(text, path) {
			t.Errorf("%s: opened is %t, and it shows:\n%s", name, opened, text)
		}
	}
}
