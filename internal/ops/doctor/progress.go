package doctor

import (
	"slices"
	"sync"

	"wegate/internal/util/i18n"
)

var sayChecking = i18n.Phrase{ZH: "正在检查：%s（已完成 %d/%d）", EN: "Checking %s (%d of %d done)"}

// progress tells of the first check that has not ended, which is the one to wait for.
type progress struct {
	tell   func(i18n.Text) // may be nil
	checks []check

	mu    sync.Mutex
	ended []int
}

func (p *progress) end(index int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = append(p.ended, index)
	p.show()
}

func (p *progress) show() {
	for i, c := range p.checks {
		if p.tell != nil && !slices.Contains(p.ended, i) {
			p.tell(sayChecking.With(c.name, len(p.ended), len(p.checks)))
			return
		}
	}
}
