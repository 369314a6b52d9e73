package alerts

import (
	"slices"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/util/diskspace"
	"wegate/internal/util/i18n"
)

const (
	// downGrace lets a channel reconnect by itself, and configGrace lets an editor save again.
	downGrace   = 30 * time.Second
	configGrace = lookEvery
	// maxUnconfirmed is how many sends in a row may go unconfirmed without an alert.
	maxUnconfirmed = 2
)

// The kinds of fault of a channel. A key is a kind and the channel's name.
const (
	down        = "down:"
	evicted     = "evicted:"
	loggedOut   = "logged-out:"
	unconfirmed = "unconfirmed:"
)

var channelKinds = []string{down, evicted, loggedOut, unconfirmed}

// look raises or clears the faults that no event announces.
func (m *Monitor) look() {
	rules := m.opts.Rules()
	statuses := m.opts.Channels()
	for _, status := range statuses {
		m.lookAtChannel(rules.Language, status)
	}
	m.lookAtConfig(rules)
	m.lookAtDisk(rules)
	m.forgetChannels(statuses)
	m.forgetAgents(rules.Config)
}

func (m *Monitor) lookAtChannel(lang i18n.Language, s channel.Status) {
	f := fault{channel: s.Name, clearText: lang.Say(sayConnected, s.Name)}
	switch s.State {
	case chat.Connected:
		m.clear(down+s.Name, evicted+s.Name, loggedOut+s.Name)
		return
	case chat.Evicted:
		f.key, f.text = evicted+s.Name, lang.Say(sayEvicted, s.Name)
	case chat.NeedsLogin:
		f.key, f.text = loggedOut+s.Name, lang.Say(sayLoggedOut, s.Name)
	default:
		f.key, f.text, f.grace = down+s.Name, lang.Say(sayDown, s.Name), downGrace
	}
	if s.Detail != "" {
		f.text += "\n\n" + s.DetailIn(lang)
	}
	// Between its tries, an evicted channel is merely down. That is the same fault.
	active := m.activeKeys()
	if slices.Contains(active, evicted+s.Name) || slices.Contains(active, loggedOut+s.Name) {
		m.forget(down + s.Name)
		if f.key == down+s.Name {
			return
		}
	}
	m.raise(f)
}

// forgetChannels drops the alerts about channels that have left the config, without a word.
func (m *Monitor) forgetChannels(statuses []channel.Status) {
	for _, key := range m.activeKeys() {
		for _, kind := range channelKinds {
			name, ok := strings.CutPrefix(key, kind)
			if ok && !slices.ContainsFunc(statuses, func(s channel.Status) bool { return s.Name == name }) {
				m.forget(key)
			}
		}
	}
}

func (m *Monitor) lookAtConfig(rules *access.Rules) {
	const key = "config"
	if rules.ReloadError == nil {
		m.clear(key)
		return
	}
	lang := rules.Language
	text := lang.Say(sayConfigRefused, i18n.Clip(lang.Explain(rules.ReloadError), 500))
	m.raise(fault{key: key, text: text, clearText: lang.Say(sayConfigLoaded), grace: configGrace})
}

func (m *Monitor) lookAtDisk(rules *access.Rules) {
	const key = "disk"
	free, err := m.opts.FreeSpace()
	switch lang := rules.Language; {
	case err != nil: // doctor reports that
	case free < diskspace.Low:
		m.raise(fault{key: key, text: lang.Say(sayDiskLow, free>>20), clearText: lang.Say(sayDiskFreed)})
	default:
		m.clear(key)
	}
}

// Sent notes whether a channel has confirmed a send.
func (m *Monitor) Sent(channelName string, confirmed bool) {
	m.mu.Lock()
	inRow := m.unconfirmed[channelName] + 1
	if confirmed {
		inRow = 0
	}
	m.unconfirmed[channelName] = inRow
	m.mu.Unlock()

	key, lang := unconfirmed+channelName, m.opts.Rules().Language
	if confirmed {
		m.clear(key)
	} else if inRow > maxUnconfirmed {
		m.raise(fault{key: key, channel: channelName, text: lang.Say(sayUnconfirmed, channelName, inRow), clearText: lang.Say(sayConfirmed, channelName)})
	}
}
