package main

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

// languageFor returns the language in which to write to a stream: the config's
// on a terminal, and English in a pipe or a file, which a script may read.
func languageFor(stream io.Writer) i18n.Language {
	if !isTerminal(stream) {
		return i18n.English
	}
	env := config.SystemEnv()
	dir, err := env.Home()
	if err != nil {
		return i18n.English
	}
	return config.LanguageOf(dir, env)
}

var helpLanguage = sync.OnceValue(func() i18n.Language { return languageFor(os.Stdout) })

// helpText picks the wording of a command's or a flag's help.
func helpText(chinese, english string) string {
	if helpLanguage() == i18n.English {
		return english
	}
	return chinese
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// atTerminal reports whether a person is there to answer questions.
func atTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }
