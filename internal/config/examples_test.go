package config

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"wegate/configs"
	"wegate/internal/testkit/portable"
)

// exampleEnv sets each variable that an example uses to something that suits any
// key, and gives Obsidian each vault that it names.
func exampleEnv(t *testing.T, text string) Env {
	env := Env{UserHome: t.TempDir()}
	for i, m := range regexp.MustCompile(`\$\{(\w+)\}(/?)`).FindAllStringSubmatch(text, -1) {
		value := fmt.Sprintf("%043d", i+1) // as long as an EncodingAESKey
		if m[2] != "" || strings.HasSuffix(m[1], "_DIR") {
			value = env.UserHome
		} else if strings.HasSuffix(m[1], "_URL") {
			value = "https://example.com"
		}
		env.Vars = append(env.Vars, m[1]+"="+value)
	}
	entries := map[string]bool{}
	for _, m := range regexp.MustCompile(`vault *= *"(.+?)"`).FindAllStringSubmatch(text, -1) {
		dir := filepath.Join(env.UserHome, m[1])
		write(t, filepath.Join(dir, "note.md"), "")
		entries[fmt.Sprintf(`"id-%s":{"path":%q}`, m[1], dir)] = true
	}
	list := ""
	for entry := range maps.Keys(entries) {
		list += "," + entry
	}
	for _, folder := range []string{".config", "Library/Application Support", "AppData/Roaming"} {
		write(t, filepath.Join(env.UserHome, folder, "obsidian", "obsidian.json"), `{"vaults":{`+strings.TrimPrefix(list, ",")+`}}`)
	}
	return env
}

func TestExampleConfigs(t *testing.T) {
	names, _ := fs.Glob(configs.Examples, "*.toml")
	if len(names) == 0 {
		t.Fatal("no example is embedded")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			text, _ := configs.Examples.ReadFile(name)
			c, err := source{config: string(text)}.load(exampleEnv(t, string(text)))
			must(t, err)
			equal(t, c.Warnings, nil)
		})
	}
}

// Each block of a page is loaded over the blocks before it on that page, and
// over a project "notes". One that is indented further is part of a sample reply.
func TestConfigsInDocs(t *testing.T) {
	readmes, _ := filepath.Glob("../../README*.md")
	pages, _ := filepath.Glob("../../docs/*.md")
	blocks := 0
	for _, page := range append(readmes, pages...) {
		text := strings.ReplaceAll(read(t, page), `"/srv/`, `"`+filepath.ToSlash(portable.Abs("/srv/"))) // with a drive, on Windows
		env := exampleEnv(t, text)
		merged := map[string]any{"default_project": "notes", "projects": map[string]any{"notes": map[string]any{"dir": "~/notes"}}}
		if strings.HasPrefix(filepath.Base(page), "tutorial") { // a command adds this one
			merge(merged, map[string]any{"projects": map[string]any{"japanese": map[string]any{"dir": "~/japanese"}}})
		}
		for _, m := range regexp.MustCompile("(?ms)^ {0,3}```toml\n(.*?)^ *```").FindAllStringSubmatchIndex(text, -1) {
			blocks++
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(page), strings.Count(text[:m[0]], "\n")+1), func(t *testing.T) {
				fragment, _, err := parseTOML("block", text[m[2]:m[3]])
				must(t, err)
				merge(merged, fragment)
				whole, err := toml.Marshal(merged)
				must(t, err)
				_, err = source{config: string(whole)}.load(env)
				must(t, err)
			})
		}
	}
	if blocks == 0 {
		t.Error("the docs have no TOML block")
	}
}

func merge(into, from map[string]any) {
	if from["vault"] != nil || from["dir"] != nil {
		delete(into, "dir")
		delete(into, "vault")
	}
	for key, v := range from {
		old, isTable := into[key].(map[string]any)
		if table, ok := v.(map[string]any); ok && isTable {
			merge(old, table)
		} else {
			into[key] = v
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, projects := range []int{20, 200} {
		b.Run(fmt.Sprint(projects, " projects"), func(b *testing.B) {
			text := "default_project = 'notes'\n" + base
			for i := range projects - 1 {
				text += fmt.Sprintf("[projects.p%d]\ndir = '~/p%[1]d'\nkeywords = ['日语学习%[1]d', 'word%[1]d']\n", i)
			}
			home, env := newHome(b, text, "")
			for b.Loop() {
				mustLoad(b, home, env)
			}
		})
	}
}
