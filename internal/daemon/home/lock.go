package home

import (
	"github.com/gofrs/flock"

	"wegate/internal/util/i18n"
)

// ErrLocked means that another process holds the lock.
var ErrLocked = i18n.Errorf(sayLocked)

// LockWriter takes the lock of the home's only writer: the gateway, or a
// command that works while there is none. It does not wait.
func (d Dir) LockWriter() (unlock func(), err error) { return d.lock("wegate.lock") }

// LockGateway takes the lock that only `wegate start` holds. By it a second
// start tells a gateway, which it must not wait for, from a passing command.
func (d Dir) LockGateway() (unlock func(), err error) { return d.lock("gateway.lock") }

func (d Dir) lock(name string) (func(), error) {
	if err := d.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(d.Join(name), flock.SetPermissions(0o600))
	switch held, err := lock.TryLock(); {
	case err != nil:
		return nil, i18n.Errorf(sayCannotLock, lock.Path(), err)
	case !held:
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}

var (
	sayLocked     = i18n.Phrase{ZH: "已被另一个 wegate 进程锁定", EN: "locked by another wegate process"}
	sayCannotLock = i18n.Phrase{ZH: "无法锁定 %s：%w", EN: "lock %s: %w"}
)
