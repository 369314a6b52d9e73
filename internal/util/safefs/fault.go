package safefs

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"
)

// Why a folder takes no writing.
var (
	ErrFull     = errors.New("the disk is full")
	ErrReadOnly = errors.New("the folder is read-only")
)

// Windows has numbers of its own for these.
const (
	windowsWriteProtect   = syscall.Errno(19)
	windowsHandleDiskFull = syscall.Errno(39)
	windowsDiskFull       = syscall.Errno(112)
)

// NameFault makes the error of a write wrap ErrFull or ErrReadOnly, if that is its cause.
func NameFault(err error) error {
	windows := runtime.GOOS == "windows"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		windows && (errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull)):
		return fmt.Errorf("%w: %w", ErrFull, err)
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission), windows && errors.Is(err, windowsWriteProtect):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}
