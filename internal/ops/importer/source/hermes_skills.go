package source

import (
	"crypto/md5" //nolint:gosec // it is what Hermes's manifest holds
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/context/skills"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// skills keeps those that the user wrote or installed, and has not switched off.
func (h *hermes) skills() {
	settings := h.config.get("skills")
	disabled := append(settings.get("disabled").words(), settings.get("platform_disabled", "weixin").words()...)
	dirs := []string{h.path("skills")}
	for _, item := range settings.get("external_dirs").items() {
		dir := Expand(expandVars(item.text(), h.variable), h.env)
		if !filepath.IsAbs(dir) {
			dir = h.path(dir)
		}
		if item.text() != "" {
			dirs = append(dirs, dir)
		}
	}
	bundled := map[string]string{} // the sum of each as it came, by name
	for line := range strings.Lines(h.text("skills/.bundled_manifest")) {
		name, sum, _ := strings.Cut(line, ":")
		bundled[strings.TrimSpace(name)] = strings.TrimSpace(sum)
	}

	found, warnings := skills.Scan(skills.Options{Dirs: dirs})
	for _, warning := range warnings {
		h.note("skill", "skills/", sayAsIs, warning)
	}
	stock := 0
	for _, s := range found {
		dir := filepath.Dir(s.Path)
		sum, isBundled := bundled[s.Name]
		switch {
		case slices.Contains(disabled, s.Name) || slices.Contains(disabled, filepath.Base(dir)):
			h.lose("skill", s.Name, sayOffInHermes)
		case isBundled && sum != "" && sum != folderSum(dir):
			h.lose("skill", s.Name, sayEditedStockSkill, dir)
		case isBundled:
			stock++
		default:
			text, _ := textfile.Read(s.Path) // Scan has just read it
			h.Skills = append(h.Skills, Skill{s.Name, s.Description, dir, text})
		}
	}
	if stock > 0 {
		h.lose("skill", fmt.Sprintf("%d bundled", stock), sayStockSkills)
	}
}

// folderSum is the sum by which Hermes tells that a bundled skill was edited.
func folderSum(dir string) string {
	sum := md5.New() //nolint:gosec // it is what Hermes's manifest holds
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "__pycache__": // left by running it
			return fs.SkipDir
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(sum, io.MultiReader(strings.NewReader(filepath.FromSlash(name)), file))
		return err
	})
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

var (
	sayEditedStockSkill = i18n.Phrase{
		ZH: "它是 Hermes 自带的，但后来改过：需要的话请把 %s 复制到 wegate 目录的 skills/ 里",
		EN: "it came with Hermes, but has been edited since: copy %s to skills/ in wegate's home if you need it",
	}
	sayStockSkills = i18n.Phrase{ZH: "它们是 Hermes 自带的，依赖它的工具", EN: "they came with Hermes, and rely on its tools"}
)
