package changes

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fillVault writes distinct notes of about 1 KB, fifty to a folder.
func fillVault(p *project, notes int) {
	for i := range notes {
		p.write(fmt.Sprintf("area %d/topic %d/笔记 %d.md", i/1000, i/50, i), fmt.Sprint(i, strings.Repeat("一些文字。", 64)))
	}
}

func statWalk(dir string) error {
	return filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error {
		if err == nil {
			_, err = d.Info()
		}
		return err
	})
}

// BenchmarkReceipt times all that is done to watch a turn whose one call edits a
// note and creates another, by name or through a shell. It alternates with plain stat walks, and reports the ratio.
func BenchmarkReceipt(b *testing.B) {
	for _, notes := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("notes=", notes), func(b *testing.B) { benchmarkReceipt(b, notes, false) })
		b.Run(fmt.Sprint("shell/notes=", notes), func(b *testing.B) { benchmarkReceipt(b, notes, true) })
	}
}

func benchmarkReceipt(b *testing.B, notes int, shell bool) {
	p := newProject(b, Options{})
	fillVault(p, notes)
	p.settle()
	var receipts, walks time.Duration
	timed := func(total *time.Duration, work func()) {
		start := time.Now()
		work()
		*total += time.Since(start)
	}
	for i := 0; b.Loop(); i++ {
		var w *Watch
		timed(&walks, func() { p.must(statWalk(p.dir)) })
		edited, created := "area 0/topic 0/笔记 0.md", fmt.Sprintf("area 1/topic 20/new %d.md", i)
		call := Call{Paths: []string{edited, created}}
		if shell {
			call = Call{Anywhere: true}
		}
		timed(&receipts, func() {
			w = p.watch()
			w.Start(b.Context(), call)
		})
		p.write(edited, fmt.Sprint("edit ", i), created, fmt.Sprint("new ", i))
		timed(&receipts, func() {
			w.End(b.Context(), call.ID, true)
			if r := p.receipt(w); len(r.Files) != 2 || r.Partial || r.Files[0].NotUndoable {
				b.Fatalf("receipt = %+v", r)
			}
			w.Discard()
		})
	}
	b.ReportMetric(float64(receipts.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(walks.Nanoseconds())/float64(b.N), "ns/walk")
	b.ReportMetric(float64(receipts)/float64(walks), "walks/op")
}

// BenchmarkFirstSnapshot times the background work, and how long Prepare holds up its caller.
func BenchmarkFirstSnapshot(b *testing.B) {
	for _, notes := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("notes=", notes), func(b *testing.B) {
			p := newProject(b, Options{})
			fillVault(p, notes)
			var held time.Duration
			for b.Loop() {
				p.home = b.TempDir()
				p.restart(Options{})
				start := time.Now()
				p.Prepare(p.dir)
				held += time.Since(start)
				p.tasks.Wait()
				if tree := p.folders[p.dir].tree.Load(); tree.unfinished() {
					b.Fatalf("%d notes were not snapshotted", tree.backlog)
				}
			}
			b.ReportMetric(float64(held.Nanoseconds())/float64(b.N), "ns/Prepare")
		})
	}
}

// BenchmarkFileSize shows, in B/op, that memory does not grow with a file's size.
func BenchmarkFileSize(b *testing.B) {
	for _, size := range []int64{1 << 10, 30 << 20} {
		b.Run(fmt.Sprint("bytes=", size), func(b *testing.B) {
			p := newProject(b, Options{})
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				r := p.turn(func() {
					p.write("video.mp4", fmt.Sprint(i))
					p.must(os.Truncate(p.path("video.mp4"), size))
				})
				p.wantReport(p.undo(r), "removed video.mp4")
			}
		})
	}
}

func BenchmarkEmptyFolder(b *testing.B) {
	p := newProject(b, Options{})
	p.settle()
	b.ReportAllocs()
	for b.Loop() {
		p.begin().Discard()
	}
}
