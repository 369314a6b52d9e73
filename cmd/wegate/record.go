package main

import (
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
)

// record is the store, with what is needed to show it.
type record struct {
	*store.Store
	zone  *time.Location
	rules *access.Rules
}

// readRecord calls use with the home's record. That can be read even while the
// config is broken, and is then in the machine's zone, without the names in [people].
func readRecord(o daemon.Options, use func(record) error) error {
	st, err := daemon.OpenRecord(o)
	if err != nil {
		return err
	}
	defer st.Close()
	r := record{Store: st, zone: time.Local}
	if cfg, broken := config.Load(string(o.Home), o.Env); broken == nil {
		r.zone = cfg.Location
		r.rules, err = access.Load(cfg, st)
	} else {
		r.rules, err = access.WithoutConfig(st)
	}
	if err != nil {
		return err
	}
	return use(r)
}

// readStore is readRecord for a command that shows no names.
func readStore(o daemon.Options, use func(*store.Store, *time.Location) error) error {
	return readRecord(o, func(r record) error { return use(r.Store, r.zone) })
}

func (r record) findIfGiven(who string) (chat.Conversation, error) {
	if who == "" {
		return chat.Conversation{}, nil
	}
	return r.rules.Find(who)
}
