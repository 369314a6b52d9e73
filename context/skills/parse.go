package skills

import (
	"cmp"
	"crypto/sha256"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// Both are in characters, and several times what the format allows.
const (
	maxName        = 200
	maxDescription = 4096
)

// parse reads the text of the SKILL.md in a folder. A flaw does not keep the
// skill from being used; it completes the sentence "The skill ...".
func parse(folder, text string) (skill Skill, flaw, err error) {
	front := readFrontMatter(text)
	if list := front.word("platforms"); !runsHere(list) {
		return Skill{}, nil, i18n.AdviseApart(sayOtherPlatforms.With(list), sayOtherPlatformsRemedy.With())
	}
	description := front.text("description")
	skill = Skill{
		Name:        norm.NFC.String(cmp.Or(front.word("name"), oneLine(folder))),
		Description: oneLine(description + " " + front.text("when-to-use")),
		Manual:      isTrue(front.word("disable-model-invocation")),
		Irregular:   !front.strictlyDescribes(description),
		Sum:         sha256.Sum256([]byte(text)),
	}
	if skill.Description == "" {
		skill.Description = firstLine(front.body)
		flaw = i18n.Advise(sayNoDescription.With(), sayNoDescriptionRemedy.With())
	}
	switch {
	case skill.Description == "":
		return Skill{}, nil, i18n.Errorf(sayEmpty)
	case skill.Name == "" || utf8.RuneCountInString(skill.Name) > maxName:
		return Skill{}, nil, i18n.Errorf(sayBadName, maxName)
	case utf8.RuneCountInString(skill.Description) > maxDescription:
		skill.Description = string([]rune(skill.Description)[:maxDescription])
		flaw = i18n.Advise(sayLongDescription.With(maxDescription), sayLongDescriptionRemedy.With())
	}
	skill.Description = strings.Clone(skill.Description) // lets go of the file's text
	skill.Name = strings.Clone(skill.Name)
	return skill, flaw, nil
}

// runsHere reads Hermes's list of platforms. One that names no system, as in
// [wechat], means something else and hides nothing.
func runsHere(list string) bool {
	named := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "macos" {
			word = "darwin"
		}
		if word == runtime.GOOS {
			return true
		}
		named = named || word == "darwin" || word == "linux" || word == "windows"
	}
	return !named
}

func isTrue(word string) bool {
	switch strings.ToLower(word) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

func firstLine(body string) string {
	for line := range strings.Lines(body) {
		if line = oneLine(strings.TrimLeft(line, "# ")); line != "" && !isFence(line) && !strings.HasPrefix(line, "```") {
			return line
		}
	}
	return ""
}

func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
