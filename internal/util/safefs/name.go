package safefs

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maxNameBytes = 200 // leaves room under 255 for a date, a number and iCloud's stub
	maxExtBytes  = 16
)

// CleanName turns an untrusted name into one visible file name that Linux,
// macOS and Windows accept and an Obsidian link can hold. It drops folders,
// keeps the extension, and returns "file" if nothing else is left.
func CleanName(untrusted string) string {
	name := strings.TrimRight(untrusted, `/\`)
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = norm.NFC.String(strings.Map(cleanRune, name))
	for strings.Contains(name, "%%") { // opens a comment in Obsidian
		name = strings.ReplaceAll(name, "%%", "%")
	}
	name = strings.Join(strings.Fields(widenMentions(name)), " ")
	stem, ext := splitExt(strings.TrimRight(name, ". "))
	stem = strings.TrimLeft(stem, ". ")
	for len(stem)+len(ext) > maxNameBytes {
		_, size := utf8.DecodeLastRuneInString(stem)
		stem = stem[:len(stem)-size]
	}
	stem = strings.TrimRight(stem, ". ")
	if stem == "" {
		stem = "file"
	}
	if isDevice(stem) {
		return CleanName("_" + stem + ext)
	}
	return stem + ext
}

func cleanRune(r rune) rune {
	switch {
	case r == '[':
		return '('
	case r == ']':
		return ')'
	case strings.ContainsRune(`*"<>:|?#^`, r), r == utf8.RuneError:
		return '_'
	case unicode.IsSpace(r):
		return ' '
	case r == '\u200d': // joins emoji
		return r
	case unicode.In(r, unicode.Cc, unicode.Cf): // invisible, or reverses the text
		return -1
	}
	return r
}

// widenMentions makes an @ full-width unless it stands inside a word, as in
// icon@2x.png. In a prompt it would be taken for a file to include, so the path
// could not be given as it is.
func widenMentions(name string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	runes := []rune(name)
	for i, r := range runes {
		if r == '@' && (i == 0 || i == len(runes)-1 || !inWord(runes[i-1]) || !inWord(runes[i+1])) {
			runes[i] = '＠'
		}
	}
	return string(runes)
}

func splitExt(name string) (stem, ext string) {
	ext = path.Ext(name)
	if len(ext) > maxExtBytes || strings.Contains(ext, " ") {
		ext = ""
	}
	return name[:len(name)-len(ext)], ext
}

// isInvalidOnWindows reports whether Windows refuses a file this name. Which
// names are devices depends on its version, so IsLocal asks it.
func isInvalidOnWindows(name string) bool {
	forbidden := func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*`, r) }
	return strings.ContainsFunc(name, forbidden) || !filepath.IsLocal(name)
}

// isDevice reports whether Windows takes the name for a device.
func isDevice(name string) bool {
	name, _, _ = strings.Cut(strings.ToUpper(name), ".")
	name = strings.TrimSpace(name)
	switch name {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	port := strings.HasPrefix(name, "COM") || strings.HasPrefix(name, "LPT")
	return port && utf8.RuneCountInString(name) == 4 && strings.ContainsAny(name, "0123456789¹²³")
}
