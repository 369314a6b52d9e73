package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// tree holds files by their slash-separated paths.
type tree map[string]file

type file struct {
	data []byte
	mode fs.FileMode
}

func plain(data []byte) file { return file{data, 0o644} }

func (t tree) under(folder string) tree {
	moved := tree{}
	for name, f := range t {
		moved[folder+"/"+name] = f
	}
	return moved
}

// contents is what goes into every package of one target.
type contents struct {
	binary      file
	completions map[string]file // by shell
	papers      tree            // licences, READMEs, docs and examples
}

func (c contents) archive(binaryName string) tree {
	t := tree{
		binaryName:                c.binary,
		"completions/wegate.bash": c.completions["bash"],
		"completions/_wegate":     c.completions["zsh"],
		"completions/wegate.fish": c.completions["fish"],
		"completions/wegate.ps1":  c.completions["powershell"],
	}
	maps.Copy(t, c.papers)
	return t
}

func (c contents) debian() tree {
	t := tree{
		"usr/bin/wegate": c.binary,
		"usr/share/bash-completion/completions/wegate":    c.completions["bash"],
		"usr/share/zsh/vendor-completions/_wegate":        c.completions["zsh"],
		"usr/share/fish/vendor_completions.d/wegate.fish": c.completions["fish"],
		"usr/share/doc/wegate/copyright":                  c.papers["LICENSE"],
	}
	maps.Copy(t, c.papers.under("usr/share/doc/wegate"))
	return t
}

func (r release) gather(target string) (c contents, err error) {
	c = contents{binary: file{mode: 0o755}, completions: map[string]file{}}
	if c.binary.data, err = os.ReadFile(filepath.Join(r.stage, target, "wegate")); err != nil {
		return c, err
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		script, err := os.ReadFile(filepath.Join(r.stage, "completions", shell))
		if err != nil {
			return c, err
		}
		c.completions[shell] = plain(script)
	}
	if c.papers, err = papers(os.DirFS(r.source)); err != nil {
		return c, err
	}
	notices, err := licencesIn(c.binary.data)
	c.papers["THIRD-PARTY-LICENSES"] = plain(notices)
	return c, err
}

func papers(source fs.FS) (tree, error) {
	t := tree{}
	readmes, _ := fs.Glob(source, "*.md") // the pattern is valid
	for _, root := range append(readmes, "LICENSE", "docs", "configs") {
		err := fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(path.Base(name), ".") || path.Ext(name) == ".go" || path.Ext(name) == ".pyc" {
				return err
			}
			data, err := fs.ReadFile(source, name)
			t[name] = plain(data)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// licencesIn returns the licences of the modules that are linked into a binary,
// most of which must accompany it.
func licencesIn(binary []byte) (text []byte, err error) {
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return nil, err
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	list := []byte("Go\t" + string(root))
	if len(info.Deps) > 0 {
		args := []string{"list", "-m", "-f", "{{.Path}}\t{{.Dir}}"}
		for _, module := range info.Deps {
			args = append(args, module.Path)
		}
		modules, err := exec.Command("go", args...).Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		list = append(list, modules...)
	}
	for line := range strings.Lines(string(list)) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		for _, pattern := range []string{"LICEN[CS]E*", "Licen[cs]e*", "COPYING*", "NOTICE*"} {
			names, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is valid
			for _, name := range names {
				if licence, err := os.ReadFile(filepath.Join(dir, name)); err == nil { // else it is a folder
					text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, name, licence)
				}
			}
		}
	}
	return text, nil
}
