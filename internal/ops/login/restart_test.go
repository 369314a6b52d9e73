package login_test

import (
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/ops/login"
	"wegate/internal/util/i18n"
)

func TestANewQRCodeHasItsReasonBelowIt(t *testing.T) {
	inWorld(t, "three wrong codes", func(w *world) {
		var out strings.Builder
		var scans []string
		show := login.Printer(&out, i18n.English, filepath.Join(w.TempDir(), "login.png"))
		w.opts.Codes = typed("1", "2", "3", "42")
		w.opts.Notify = func(s login.Step) {
			out.Reset()
			show(s)
			if s.Kind == login.Scan {
				scans = append(scans, out.String())
			}
		}
		w.phone.Scan(scan{Code: "42"})
		const ask = "need-code waiting "
		w.run("scan "+ask+ask+ask+"blocked scan "+ask+"scanned linked", "")
		const reason = "The digits were wrong too often"
		if strings.Contains(scans[0], reason) || strings.Index(scans[1], reason) < strings.LastIndex(scans[1], "█") {
			w.Errorf("the codes came as:\n%s\n%s", scans[0], scans[1])
		}
	})
}
