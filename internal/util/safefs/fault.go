package safefs

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"
)

// Why a file cannot be written. The last two occur only on Windows.
var (
	ErrFull        = errors.New("the disk is full")
	ErrReadOnly    = errors.New("the folder is read-only")
	ErrHeld        = errors.New("another program holds the file open, or it is read-only; close that program and try again")
	ErrInvalidName = errors.New(`not a valid file name on Windows, where a name cannot hold < > : " | ? * or be a device's, such as CON`)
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
