package briefing

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
)

// Standing is the part of a briefing that stays the same from turn to turn.
// Its slices, but for Problems, are never nil.
type Standing struct {
	// Text is the same, byte for byte, as long as its sources are. It is empty if
	// there is nothing that the agent would miss.
	Text     string   `json:"-"`
	Sources  []Source `json:"sources"`
	Skills   []Skill  `json:"skills"`
	Warnings []string `json:"warnings"`
	Problems []error  `json:"-"` // the Warnings, as errors

	sections    []section
	digest      string
	nativeStamp string
}

// section is the unit in which changes are told.
type section struct {
	title string // one line, and unique
	text  string // with its frame
	sum   string
	// notice marks a section that is not in Text. It is told only when sum changes.
	notice bool
}

const (
	opening = "[wegate: standing briefing]\n" +
		"The user writes through wegate. These sections apply as if you had loaded them yourself in this folder."
	changes = "[wegate: the standing briefing has changed]\n" +
		"A section here replaces the earlier one of its name. The others still apply."
	withdrawn = "Disregard what wegate gave earlier in these sections (anything that you load yourself still applies):"

	digestVersion = "1"
)

func newSection(title, body string) section {
	title = inline(title)
	text := "=== " + title + " ===\n" + strings.TrimLeft(strings.TrimRightFunc(body, unicode.IsSpace), "\n") + "\n=== end ==="
	return section{title: title, text: text, sum: shortSum(text)}
}

func shortSum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// setSections makes Text and the digest.
func (s *Standing) setSections(sections []section) {
	parts, digest := []string{opening}, []string{digestVersion}
	for _, sec := range sections {
		digest = append(digest, sec.sum+" "+sec.title)
		if !sec.notice {
			parts = append(parts, sec.text)
		}
	}
	if len(parts) > 1 {
		s.Text = strings.Join(parts, "\n\n")
	}
	s.sections, s.digest = sections, strings.Join(digest, "\n")
	// Each section becomes a part of Text, so that only one copy is kept.
	at := len(opening)
	for i, sec := range sections {
		if !sec.notice {
			at += len("\n\n") + len(sec.text)
			sections[i].text = s.Text[at-len(sec.text) : at]
		}
	}
}

// Digest stands for what a session knows once it has been told Text. It has a
// short line for each section, and is meant to be stored and given to Since.
func (s *Standing) Digest() string { return s.digest }

// Since returns what to tell a session that was last told the standing part
// with this digest: the sections that are new, changed or gone, or "" if none
// is. For "", or anything else that is no digest, it returns Text.
func (s *Standing) Since(digest string) string {
	if digest == s.digest {
		return ""
	}
	lines := strings.Split(digest, "\n")
	if lines[0] != digestVersion || len(lines) == 1 {
		return s.Text
	}
	known := map[string]string{}
	for _, line := range lines[1:] {
		sum, title, _ := strings.Cut(line, " ")
		known[title] = sum
	}
	var parts []string
	for _, sec := range s.sections {
		if sum, told := known[sec.title]; sum != sec.sum && (told || !sec.notice || isOwnNotice(sec.title)) {
			parts = append(parts, sec.text)
		}
		delete(known, sec.title)
	}
	delete(known, skillFilesTitle) // was never told
	var gone []string
	for title := range known {
		if !isOwnNotice(title) {
			gone = append(gone, "\n- "+title)
		}
	}
	if slices.Sort(gone); len(gone) > 0 {
		parts = append(parts, withdrawn+strings.Join(gone, ""))
	}
	if len(parts) == 0 {
		return ""
	}
	return changes + "\n\n" + strings.Join(parts, "\n\n")
}

// NativeStamp changes when anything that the agent loads by itself does. Most
// agents read those files only when they start.
func (s *Standing) NativeStamp() string { return s.nativeStamp }
