package channel_test

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/routing"
)

// fake is a channel that counts its runs.
type fake struct {
	chat.Channel // only Run and Health are called
	failFirst    bool
	starts, ends atomic.Int32
}

func (*fake) Health() chat.Health { return chat.Health{State: chat.Connected} }

func (f *fake) Run(ctx context.Context, _ chat.Inbox) error {
	if f.starts.Add(1) == 1 && f.failFirst {
		return errors.New("the port is taken")
	}
	<-ctx.Done()
	f.ends.Add(1)
	return nil
}

func (f *fake) spec(name, settings string) channel.Spec {
	return channel.Spec{Name: name, Settings: settings, New: func() (chat.Channel, error) { return f, nil }}
}

func withManager(t *testing.T, test func(*testing.T, *channel.Manager)) {
	synctest.Test(t, func(t *testing.T) {
		m := &channel.Manager{Inbox: func(string) chat.Inbox { return nil }, Log: slog.New(slog.DiscardHandler)}
		defer m.Apply(nil)
		test(t, m)
	})
}

func TestApplyRestartsOnlyWhatChanged(t *testing.T) {
	withManager(t, func(t *testing.T, m *channel.Manager) {
		var same, old, replacement fake
		m.Apply([]channel.Spec{same.spec("a", "1"), old.spec("b", "1")})
		synctest.Wait()
		m.Apply([]channel.Spec{same.spec("a", "1"), replacement.spec("b", "2")})
		synctest.Wait()
		if same.starts.Load() != 1 || same.ends.Load() != 0 {
			t.Error("the unchanged channel was disturbed")
		}
		if old.ends.Load() != 1 || replacement.starts.Load() != 1 || m.Channel("b") != &replacement {
			t.Error("the changed channel was not replaced")
		}
	})
}

func TestAChannelThatCannotStartIsShownAndTriedAgain(t *testing.T) {
	withManager(t, func(t *testing.T, m *channel.Manager) {
		blocked := fake{failFirst: true}
		unusable := channel.Spec{Name: "b", New: func() (chat.Channel, error) { return (*fake)(nil), errors.New("bad key") }}
		m.Apply([]channel.Spec{blocked.spec("a", ""), unusable})
		synctest.Wait()
		if s := m.Statuses(); s[0].Detail != "the port is taken" || s[1].Detail != "bad key" || m.Channel("b") != nil {
			t.Errorf("at first: %+v", s)
		}
		time.Sleep(time.Minute)
		if s := m.Statuses(); s[0].State != chat.Connected || s[1].State != chat.Failing {
			t.Errorf("later: %+v", s)
		}
	})
}

func TestForFindsAConversationsChannel(t *testing.T) {
	withManager(t, func(t *testing.T, m *channel.Manager) {
		var owners, mums, robot fake
		mum := chat.Conversation{Channel: routing.WeChat, ID: "mum"}
		friend := chat.Conversation{Channel: routing.WeChat, ID: "friend"}
		mumsSpec := mums.spec("wechat:@mum", "")
		mumsSpec.User = mum
		m.Apply([]channel.Spec{owners.spec("wechat", ""), mumsSpec, robot.spec("wecom:office", "")})
		for _, c := range []struct {
			conversation chat.Conversation
			heardOn      string
			want         chat.Channel
		}{
			{mum, "wechat", &mums},
			{friend, "wechat:@mum", &mums},
			{friend, "", &owners},
			{friend, "wechat:@unlinked", nil},
			{chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "mei"}, "", &robot},
			{chat.Conversation{Channel: routing.WeCom, Name: "gone", ID: "mei"}, "", nil},
		} {
			if m.For(c.conversation, c.heardOn) != c.want {
				t.Errorf("%s, heard on %q, got the wrong channel", c.conversation, c.heardOn)
			}
		}
	})
}
