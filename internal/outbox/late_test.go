package outbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
)

func (b *fixture) reportUndelivered(id string) error {
	batch := chat.Batch{Undelivered: []chat.Undelivered{{To: mei, ID: id, Reason: "the user refuses it"}}}
	return b.store.Receive("wechat", batch, time.Now())
}

func (b *fixture) expectDelivery(post string, state store.SendState, detail string) {
	b.t.Helper()
	if d, err := b.store.Delivery(post); d.State != state || !strings.Contains(d.Detail, detail) || err != nil {
		b.t.Errorf("got %+v, %v; want %s with %q", d, err, state, detail)
	}
}

func TestALateFailureChangesOnlyItsOwnSend(t *testing.T) {
	run(t, chat.Limits{}, func(b *fixture) {
		first, second := b.post(Post{Text: "one"}), b.post(Post{Text: "two"})
		_, tries := b.after(time.Minute)
		if err := b.reportUndelivered(tries[0].id); err != nil {
			b.t.Fatal(err)
		}
		b.expectDelivery(first, store.Failed, "the user refuses it")
		b.expectDelivery(second, store.Accepted, "")
	})
}

func TestAFailureThatOvertakesTheAcceptanceStands(t *testing.T) {
	run(t, chat.Limits{}, func(b *fixture) {
		b.failWith(func(out chat.Outgoing) error { return b.reportUndelivered(out.ID) })
		post := b.post(Post{Text: "one"})
		b.expect("one")
		b.expectDelivery(post, store.Failed, "the user refuses it")
	})
}

func TestAHoldsReasonIsShownAndCostsNoFile(t *testing.T) {
	run(t, chat.Limits{}, func(b *fixture) {
		file := filepath.Join(b.t.TempDir(), "report")
		if err := os.WriteFile(file, []byte("figures"), 0o600); err != nil {
			b.t.Fatal(err)
		}
		b.failWith(always(chat.HoldReason("a human agent has it")))
		post := b.post(Post{Files: []string{file}})
		b.userWrites()
		b.expectDelivery(post, store.Waiting, "a human agent has it")
		b.failWith(nil)
		b.userWrites()
		b.expect("report:figures")
	})
}
