package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/width"
)

// report gives a command the --json flag, and returns how it prints a result:
// as JSON if the flag is set, else through text.
func report[T any](cmd *cobra.Command, text func(w io.Writer, v T)) func(T) error {
	if cmd.Flags().Lookup("json") == nil { // a command may have two kinds of result
		cmd.Flags().Bool("json", false, "print only JSON")
	}
	return func(v T) error {
		if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
			text(plain{cmd.OutOrStdout()}, v)
			return nil
		}
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(v)
	}
}

// plain keeps what people and agents wrote from steering the terminal.
type plain struct{ to io.Writer }

func (p plain) Write(text []byte) (int, error) {
	_, err := io.WriteString(p.to, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, string(text)))
	return len(text), err
}

// table prints rows in columns, counting a Chinese character as two cells.
func table(w io.Writer, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cells(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-cells(cell)+2))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

func cells(text string) (n int) {
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// section prints a titled block of text, unless the text is empty.
func section(w io.Writer, title, text string) {
	if text != "" {
		fmt.Fprintf(w, "\n── %s ──\n%s\n", title, text)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// atTerminal reports whether a person is there to answer questions.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}
