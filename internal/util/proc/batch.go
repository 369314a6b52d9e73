package proc

import (
	"errors"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	"wegate/internal/util/i18n"
)

// Why a program that needs cmd.exe, such as a .cmd or .bat file, is not started.
var (
	ErrBatchArguments = errors.New("the arguments cannot be quoted for cmd.exe")
	ErrNetworkFolder  = errors.New("cmd.exe cannot run in a network path")
)

const (
	// maxBatchLine is the 8,191 characters that cmd.exe takes, less room for its own name and options.
	maxBatchLine = 8000
	// cmd.exe has no escape for a percent sign on its command line. But it
	// expands variables only once, so the sign can come from a variable.
	percentVariable = "WEGATE_PERCENT"
)

var (
	sayLineBreak = i18n.Phrase{
		ZH: "%s 是批处理文件，收不了带换行的参数（第 %d 个）。请直接运行它调用的程序，或改从标准输入读取这段文字",
		EN: "%s is a batch file, and cannot take the line break in argument %d; run the program that it calls, or read the text from standard input",
	}
	sayLineTooLong = i18n.Phrase{
		ZH: "%s 是批处理文件，命令行不能超过 %d 个字符。请直接运行它调用的程序，或改从标准输入读取这段文字",
		EN: "%s is a batch file, and cannot take a command line of over %d characters; run the program that it calls, or read the text from standard input",
	}
	sayNetworkFolder = i18n.Phrase{
		ZH: "%s 要靠 cmd.exe 运行，而 cmd.exe 不能在网络路径 %s 里运行。请把共享文件夹映射成盘符，再把盘符路径写进配置",
		EN: "%s needs cmd.exe, which cannot run in the network path %s; map the share to a drive letter, and use that in the config",
	}
)

// refusal is one of those errors, with its particulars and its remedy.
type refusal struct {
	kind error
	i18n.Text
}

func (r refusal) Error() string { return r.String() }
func (r refusal) Unwrap() error { return r.kind }

// isBatch reports whether Windows gives a file to cmd.exe. It ignores dots and
// spaces at the end of a name.
func isBatch(path string) bool {
	ext := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return ext == ".cmd" || ext == ".bat"
}

// checkFolderForCmd refuses a UNC path, for which cmd.exe would take C:\Windows.
func checkFolderForCmd(program, dir string) error {
	if strings.HasPrefix(strings.ReplaceAll(dir, "/", `\`), `\\`) {
		return refusal{ErrNetworkFolder, sayNetworkFolder.With(filepath.Base(program), dir)}
	}
	return nil
}

// batchLine returns the command line with which cmd.exe runs a batch file, and
// takes nothing in args for a command. It needs percentVariable.
func batchLine(script string, args []string) (string, error) {
	words := []string{`"` + script + `"`}
	for i, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", refusal{ErrBatchArguments, sayLineBreak.With(filepath.Base(script), i+1)}
		}
		words = append(words, quoteForBatch(arg))
	}
	command := strings.ReplaceAll(strings.Join(words, " "), "%", "%"+percentVariable+"%")
	if len(utf16.Encode([]rune(command))) > maxBatchLine {
		return "", refusal{ErrBatchArguments, sayLineTooLong.With(filepath.Base(script), maxBatchLine)}
	}
	// No AutoRun commands, no expansion of !NAME!, and only the outer quotes are taken off.
	return `cmd.exe /d /e:on /v:off /s /c "` + command + `"`, nil
}

// quoteForBatch quotes for two readers: cmd.exe, and a program to which the
// batch file passes the argument on. A quote is doubled, because \" would end
// the quoting for cmd.exe.
func quoteForBatch(arg string) string {
	if arg != "" && !strings.ContainsFunc(arg, needsQuotes) {
		return arg
	}
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		// Before a quote, a program takes two backslashes for one.
		backslashes := part[len(strings.TrimRight(part, `\`)):]
		parts[i] = part + backslashes
	}
	return `"` + strings.Join(parts, `""`) + `"`
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_./\:+@`, r)
}
