package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"wegate/internal/ops/console"
	"wegate/internal/util/i18n"
)

// printer writes to a stream in the language of its reader.
type printer struct {
	i18n.Language
	stream io.Writer
}

func printerTo(stream io.Writer) printer { return printer{languageFor(stream), stream} }

func stdout(cmd *cobra.Command) printer { return commandPrinter(cmd, cmd.OutOrStdout()) }
func stderr(cmd *cobra.Command) printer { return commandPrinter(cmd, cmd.ErrOrStderr()) }

// commandPrinter speaks English with --json, even on a terminal.
func commandPrinter(cmd *cobra.Command, stream io.Writer) printer {
	if wantsJSON(cmd) {
		return printer{i18n.English, stream}
	}
	return printerTo(stream)
}

func (p printer) Write(text []byte) (int, error) {
	_, err := io.WriteString(p.stream, withoutControls(string(text)))
	return len(text), err
}

// withoutControls keeps what people and agents wrote from steering the terminal.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// line prints a phrase and a line break.
func (p printer) line(phrase i18n.Phrase, args ...any) { fmt.Fprintln(p, p.Say(phrase, args...)) }

// headings returns the first row of a table, from a phrase with tabs between the columns.
func (p printer) headings(phrase i18n.Phrase) []string { return strings.Split(p.Say(phrase), "\t") }

// term names a stored value of some kind, such as a turn's status. In English it
// is the value itself, which scripts read and flags take.
func (p printer) term(kind string, value any) string {
	if p.Language == i18n.English {
		return fmt.Sprint(value)
	}
	return console.Label(p.Language, kind, fmt.Sprint(value))
}

func (p printer) printError(err error) { p.line(sayError, err) }

// section prints a titled block of text, unless the text is empty.
func section(w io.Writer, title, text string) {
	if text != "" {
		fmt.Fprintf(w, "\n── %s ──\n%s\n", title, text)
	}
}

// report gives a command the --json flag, and returns how it prints a result:
// as JSON if the flag is set, else through text.
func report[T any](cmd *cobra.Command, text func(p printer, v T)) func(T) error {
	if cmd.Flags().Lookup("json") == nil { // a command may have two kinds of result
		cmd.Flags().Bool("json", false, helpText("只输出 JSON", "print only JSON"))
	}
	return func(v T) error {
		if !wantsJSON(cmd) {
			text(stdout(cmd), v)
			return nil
		}
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(v)
	}
}

func wantsJSON(cmd *cobra.Command) bool {
	set, _ := cmd.Flags().GetBool("json") // false if the command has no such flag
	return set
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var sayError = i18n.Phrase{ZH: "wegate: %v", EN: "wegate: %v"}
