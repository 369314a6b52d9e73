package doctor

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/util/diskspace"
	"wegate/internal/util/i18n"
)

// Package test/ops runs doctor on whole homes. These are the cases that it cannot stage.

func TestACheckThatHangsIsAFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		for name, look := range map[string]func(context.Context, *findings){
			"obeys":   func(ctx context.Context, f *findings) { <-ctx.Done(); f.ok(i18n.Plain("too late")) },
			"ignores": func(context.Context, *findings) { <-release },
		} {
			began := time.Now()
			f := check{i18n.Plain(name), look}.run(t.Context())
			if len(f) != 1 || f[0].level != Fault || f[0].check.String() != name || time.Since(began) > checkTimeout+windDown {
				t.Errorf("got %+v after %s", f, time.Since(began))
			}
		}
	})
}

func TestLowDiskSpace(t *testing.T) {
	for free, want := range map[uint64]Level{0: Fault, 100 << 20: Warning, 1 << 30: OK} {
		var f findings
		f.judgeSpace("/data", free)
		if f.otherwise(i18n.Plain("/data is fine")); f[0].level != want || !strings.Contains(f[0].detail.String(), "/data") {
			t.Errorf("%d bytes gave %+v", free, f)
		}
	}
	if free, err := diskspace.Free(t.TempDir()); free == 0 || err != nil {
		t.Errorf("the test's own disk has %d bytes (%v)", free, err)
	}
}
