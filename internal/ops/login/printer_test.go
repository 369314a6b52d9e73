package login_test

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/ops/login"
	"wegate/internal/util/i18n"
)

func TestPrinter(t *testing.T) {
	inWorld(t, "code, picture and link come at once", func(w *world) {
		var out strings.Builder
		path := filepath.Join(w.TempDir(), "home", "login.png")
		show := login.Printer(&out, i18n.English, path)
		w.opts.Codes, w.opts.Notify = typed("42"), func(s login.Step) {
			if show(s); s.Kind != login.Scan {
				return
			}
			data, _ := os.ReadFile(path)
			if _, err := png.Decode(bytes.NewReader(data)); err != nil {
				w.Errorf("the picture: %v", err)
			}
			// The corner of a QR code's finder pattern, in colours of its own.
			for _, want := range []string{"\x1b[38;5;231;48;5;16m████ ▄▄▄▄▄ █", path, s.Link + "\n", "8 min"} {
				if !strings.Contains(out.String(), want) {
					w.Errorf("no %q in:\n%s", want, &out)
				}
			}
		}
		w.phone.Scan(scan{Code: "42"})
		w.run("scan need-code waiting scanned linked", "")
		if _, err := os.Stat(path); err == nil || !strings.Contains(out.String(), "wegate login --code DIGITS") {
			w.Errorf("the picture is left (%v), or no hint in:\n%s", err, &out)
		}
	})
	inWorld(t, "a picture that cannot be saved stops nothing", func(w *world) {
		var out strings.Builder
		w.opts.Notify = login.Printer(&out, i18n.Chinese, w.TempDir())
		w.phone.Scan(scan{})
		w.run("scan linked", "")
		if !strings.Contains(out.String(), "没能保存") || !strings.Contains(out.String(), w.server.URL) {
			w.Errorf("got:\n%s", &out)
		}
	})
}
