package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

const maxInput = 4 << 20

// stdinLines returns the lines of standard input, read only as they are wanted.
// A read cannot be interrupted, so its goroutine ends with the process.
var stdinLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		in := bufio.NewScanner(os.Stdin)
		in.Buffer(nil, maxInput)
		for in.Scan() {
			line, _ := textfile.Decode(in.Bytes())
			lines <- line
		}
		if err := in.Err(); err != nil {
			printerTo(os.Stderr).printError(i18n.Errorf(sayBadInput, err))
		}
	}()
	return lines
})

// ask shows a prompt and returns the next line. It reports false at the end of
// the input, or of ctx.
func ask(ctx context.Context, w io.Writer, prompt string) (string, bool) {
	fmt.Fprint(w, prompt)
	select {
	case line, ok := <-stdinLines():
		return strings.TrimSpace(line), ok
	case <-ctx.Done():
		return "", false
	}
}

// textOf returns a command's TEXT: its arguments, or standard input for "-".
func textOf(cmd *cobra.Command, args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxInput+1))
	if len(data) > maxInput {
		return "", i18n.Errorf(sayInputTooLarge, maxInput>>20)
	}
	text, _ := textfile.Decode(data)
	return strings.TrimRight(text, "\n"), err
}

var (
	sayBadInput      = i18n.Phrase{ZH: "标准输入：%w", EN: "standard input: %w"}
	sayInputTooLarge = i18n.Phrase{ZH: "标准输入超过了 %d MB：请改用文件", EN: "standard input has more than %d MB: use a file instead"}
)
