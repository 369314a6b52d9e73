// Package document gives the text of a file that is not plain text. It reads
// Word, Excel and PowerPoint files itself, and any other kind through an outside
// command.
package document

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/util/proc"
	"wegate/internal/util/textfile"
)

const (
	// maxText is how many bytes of a document's text are given.
	maxText = 4 << 20
	// timeLimit bounds the reading of one file.
	timeLimit = 2 * time.Minute
)

// cutNotice ends a text that reached maxText.
const cutNotice = "\n[The text is cut here, at 4 MB. The rest of the file was not read.]\n"

// The errors are worded for an agent. [Explain] words them for the user.
var (
	errNoConverter = errors.New("no converter is set for this kind of file: the owner can install pdftotext for PDF, or add one to [converters]")
	errNoText      = errors.New("no text was found in it")
	errEncrypted   = errors.New("it is encrypted, or in an older format than its name says")
	errDamaged     = errors.New("it is damaged, or is not what its name says")
	errTooLarge    = errors.New("it is too large once unpacked")
	errTooSlow     = errors.New("reading it took too long")
)

// pdftotext is the converter for PDF, unless another is set.
var pdftotext = []string{"pdftotext", "-layout", fileMark, "-"}

// Reader reads documents.
type Reader struct {
	// Converters has, for an extension in lower case without its dot, the command
	// that prints a file's text. {{file}} in it stands for the file's path. An
	// empty command turns the default off.
	Converters map[string][]string
	Env        []string // the converters' whole environment
}

// NewReader returns the reader that cfg describes.
func NewReader(cfg *config.Config) Reader {
	return Reader{Converters: cfg.Converters, Env: cfg.ChildEnv(nil)}
}

// For returns a reader whose converters are told for whom they run.
func (r Reader) For(sender string) Reader {
	r.Env = slices.Concat(r.Env, agent.SenderEnv(sender))
	return r
}

// converter returns the command for a file, or nil.
func (r Reader) converter(path string) []string {
	command, isSet := r.Converters[extension(path)]
	if isSet || extension(path) != "pdf" {
		return command
	}
	if _, err := proc.LookPath(proc.Launch{Command: pdftotext, Env: r.Env}); err != nil {
		return nil
	}
	return pdftotext
}

// officeFormats has the reader of each extension that needs no converter.
var officeFormats = map[string]func(*archive, *text) error{
	"docx": readWord, "docm": readWord,
	"xlsx": readWorkbook, "xlsm": readWorkbook,
	"pptx": readSlides, "pptm": readSlides,
}

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Reads reports whether r has a way to read a file of this name.
func (r Reader) Reads(path string) bool {
	return len(r.converter(path)) > 0 || officeFormats[extension(path)] != nil
}

// NeedsConverter reports whether a file is a document that r cannot read.
func (r Reader) NeedsConverter(path string) bool {
	return !r.Reads(path) && slices.Contains([]string{"pdf", "doc", "xls", "ppt", "wps", "odt", "ods", "odp", "epub"}, extension(path))
}

// Text returns the text of the file at an absolute path, with its tables and
// headings as Markdown. A converter comes before the built-in reader.
func (r Reader) Text(ctx context.Context, path string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() { // opening a pipe would block
		return "", textfile.ErrNotRegular
	}
	var out text
	var err error
	if command := r.converter(path); len(command) > 0 {
		err = convert(limited, command, r.Env, path, &out)
	} else if read := officeFormats[extension(path)]; read != nil {
		err = readArchive(limited, path, read, &out)
	} else {
		return "", errNoConverter
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", errTooSlow
	case errors.Is(err, errFull):
		return strings.ToValidUTF8(out.all.String(), "") + cutNotice, nil
	case err != nil:
		return "", err
	case !out.hasContent:
		return "", errNoText
	}
	return strings.TrimRight(out.all.String(), " \n\f") + "\n", nil
}
