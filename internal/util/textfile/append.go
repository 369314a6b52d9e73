package textfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"

	"wegate/internal/util/safefs"
)

// appending makes each Append's look at the file and its write one step.
var appending sync.Mutex

// Append adds text to a file, starting on a new line, in the file's own
// encoding and line endings. A missing file is created, in a folder that must
// exist. The bytes that were there never change: if the encoding cannot hold
// text, the error wraps [ErrEncoding].
func Append(path, text string) error {
	appending.Lock()
	defer appending.Unlock()
	old, format, err := ReadToEdit(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != "" && !strings.HasSuffix(old, "\n") && !strings.HasPrefix(text, "\n") {
		text = "\n" + text
	}
	data, err := Format{charset: format.charset, newline: format.newline}.Encode(text)
	if err != nil {
		return &fs.PathError{Op: "append to", Path: path, Err: err}
	}
	// Appending, unlike replacing, cannot lose what an editor saves meanwhile.
	var f *os.File
	err = safefs.RetryWhileHeld(func() (err error) {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		return err
	})
	if err != nil {
		return err
	}
	err = writeWhole(f, data)
	return errors.Join(err, f.Close())
}

// writeWhole adds all of data to f or, as when the disk fills up, none of it.
func writeWhole(f *os.File, data []byte) error {
	written, err := f.Write(data)
	if err == nil {
		err = f.Sync()
	}
	if err == nil || written == 0 {
		return err
	}
	info, statErr := f.Stat()
	if statErr != nil {
		return errors.Join(err, statErr)
	}
	// Windows cannot truncate through a handle that was opened to append.
	return errors.Join(err, os.Truncate(f.Name(), info.Size()-int64(written)))
}
