package safefs

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"wegate/internal/util/i18n"
)

// Why a file cannot be written. The last two occur only on Windows.
var (
	ErrFull        = i18n.Errorf(sayFull)
	ErrReadOnly    = i18n.Errorf(sayReadOnly)
	ErrHeld        = i18n.Errorf(sayHeld)
	ErrInvalidName = i18n.Errorf(sayInvalidName)
)

// Windows has numbers of its own for these.
const (
	windowsAccessDenied     = syscall.Errno(5)
	windowsWriteProtect     = syscall.Errno(19)
	windowsSharingViolation = syscall.Errno(32)
	windowsLockViolation    = syscall.Errno(33)
	windowsHandleDiskFull   = syscall.Errno(39)
	windowsDiskFull         = syscall.Errno(112)
	windowsInvalidName      = syscall.Errno(123)
)

const onWindows = runtime.GOOS == "windows"

// NameFault makes the error of a write wrap ErrFull, ErrReadOnly or ErrInvalidName, if that is its cause.
func NameFault(err error) error {
	switch {
	case errors.Is(err, ErrHeld):
		return err
	case onWindows && errors.Is(err, windowsInvalidName):
		return fmt.Errorf("%w: %w", ErrInvalidName, err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		onWindows && (errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull)):
		return fmt.Errorf("%w: %w", ErrFull, err)
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission), onWindows && errors.Is(err, windowsWriteProtect):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}
