package changes

import (
	"testing"
	"time"
)

// scans reports whether act made the Watch scan its folder.
func scans(w *Watch, act func()) bool {
	before := w.scanned
	act()
	return !w.scanned.Equal(before)
}

func TestACallScansFirstOnlyIfOthersMayHaveWritten(t *testing.T) {
	p := newProject(t, Options{})
	since := time.Now()
	w := p.watch()
	shell := func(c Call, file string) (scanned bool) {
		c.Anywhere = true
		scanned = scans(w, func() { w.Start(t.Context(), c) })
		p.write(file, "shell")
		w.End(t.Context(), c.ID, true)
		return scanned
	}

	p.write("early.md", "written before the call was reported")
	if shell(Call{Since: since, Lingers: true}, "1.md") {
		t.Error("a call that may have begun before the last scan scanned again")
	}
	w.lingering[0].until = time.Now().Add(time.Minute) // however slow this machine is
	p.write("app.md", "written a moment after the call")
	if shell(Call{}, "2.md") {
		t.Error("a call scanned while the one before it lingered")
	}
	w.lingering[0].until = time.Now()
	time.Sleep(2 * fineTick)
	p.write("mine.md", "mine")
	time.Sleep(2 * fineTick)
	if !shell(Call{Since: time.Now()}, "3.md") {
		t.Error("a call after a pause did not scan first")
	}

	r := p.receipt(w)
	p.wantFiles(r, "created 1.md", "created 2.md", "created 3.md", "created app.md", "created early.md")
	p.wantMeanwhile(r, "created mine.md")
}

func TestChangesThatWereSeenNeedNoScan(t *testing.T) {
	p := newProject(t, Options{}, "a.md", "old")
	w := p.watch()
	want := func(saw bool) {
		t.Helper()
		var got bool
		if scanned := scans(w, func() { got = w.SawChanges(t.Context()) }); scanned || got != saw {
			t.Errorf("SawChanges = %t and scanned = %t, want %t and no scan", got, scanned, saw)
		}
	}
	p.call(w, Call{Anywhere: true}, func() {})
	want(false)
	p.edit(w, "a.md", "new")
	want(true)
	p.edit(w, "a.md", "old")
	want(false)
}
