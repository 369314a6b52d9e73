package login

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mdp/qrterminal/v3"
	"github.com/skip2/go-qrcode"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// PNG draws a link as a QR code.
func PNG(link string) ([]byte, error) {
	const pixelsPerModule = 10
	return qrcode.Encode(link, qrcode.Medium, -pixelsPerModule)
}

// Printer presents a login in a terminal, with one write to w for each step.
// A QR code always comes as a picture at pngPath and as a link too, for where
// the output is a log or another program's. The picture goes once it is linked.
func Printer(w io.Writer, lang i18n.Language, pngPath string) func(Step) {
	return func(s Step) {
		lines := []string{s.Say(lang)}
		switch s.Kind {
		case Scan:
			lines = screenOf(w).present(s, lang, pngPath)
		case NeedCode:
			lines = append(lines, lang.Say(howToTypePhrase))
		case Linked:
			_ = os.Remove(pngPath) // a used code is only clutter
		}
		_, _ = io.WriteString(w, strings.Join(lines, "\n")+"\n") // there is nowhere else to say it
	}
}

// present saves a QR code's picture, opens it if need be, and returns the lines to print.
func (sc screen) present(s Step, lang i18n.Language, pngPath string) (lines []string) {
	if !sc.noEscapes {
		lines = append(lines, drawQR(s.Link))
	}
	if why := s.Restart(lang); why != "" { // the new code pushes what was said before it off the screen
		lines = append(lines, why)
	}
	picture := lang.Say(picturePhrase, pngPath)
	if err := savePNG(s.Link, pngPath); err != nil {
		picture = lang.Say(noPicturePhrase, err)
	} else if sc.open != nil && sc.open(pngPath) == nil {
		picture = lang.Say(openedPhrase, pngPath)
	}
	return append(lines, s.Say(lang), picture, lang.Say(linkPhrase, printable(s.Link)))
}

func savePNG(link, path string) error {
	data, err := PNG(link)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefs.WriteFile(path, data, 0o600)
}

// drawQR sets both colours itself, from the part of the palette that themes
// leave alone, so the code is dark on light in any terminal.
func drawQR(link string) string {
	const whiteOnBlack, reset = "\x1b[38;5;231;48;5;16m", "\x1b[0m"
	var plain, coloured strings.Builder
	qrterminal.GenerateHalfBlock(link, qrterminal.L, &plain)
	for line := range strings.Lines(plain.String()) {
		fmt.Fprintln(&coloured, whiteOnBlack+strings.TrimSuffix(line, "\n")+reset)
	}
	return coloured.String()
}

// printable keeps the server's text from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, s)
}
