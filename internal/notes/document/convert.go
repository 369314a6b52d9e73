package document

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/textfile"
)

// fileMark stands for the file's path in a converter's command.
const fileMark = "{{file}}"

// converterError is a converter that could not be started, or that failed.
type converterError struct {
	program string
	missing bool
	said    string // its last words
}

func (e *converterError) Error() string { return e.In(i18n.English) }

func (e *converterError) In(l i18n.Language) string {
	if e.missing {
		return l.Say(sayNotInstalled, e.program)
	}
	return l.Say(sayConverterSaid, e.program, e.said)
}

// convert runs a converter on a file.
func convert(ctx context.Context, command, env []string, path string, out *text) error {
	scratch, err := os.MkdirTemp("", "wegate-convert-") // what it leaves behind stays out of the project
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	launch := proc.Launch{Env: env, Dir: scratch}
	for _, word := range command {
		launch.Command = append(launch.Command, strings.ReplaceAll(word, fileMark, path))
	}
	result, err := proc.Run(ctx, launch, "", maxText+1)
	if err != nil && !errors.Is(err, proc.ErrTooMuchOutput) {
		said := strings.TrimSpace(result.Stderr)
		if said == "" {
			said = err.Error()
		}
		lastLine := said[strings.LastIndexByte(said, '\n')+1:]
		return &converterError{filepath.Base(command[0]), errors.Is(err, proc.ErrNotFound), i18n.Clip(lastLine, 200)}
	}
	printed, _ := textfile.Decode(result.Stdout)
	if full := out.content(printed); full != nil || err != nil {
		return errFull
	}
	return nil
}

var (
	sayNotInstalled  = i18n.Phrase{ZH: "没有安装转换程序 %s", EN: "its converter, %s, is not installed"}
	sayConverterSaid = i18n.Phrase{ZH: "%s 读不了它（%s）", EN: "%s could not read it (%s)"}
)
