package config

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// watch starts Watch. The function that it returns waits for a report whose
// error, or whose project's folder, holds the given text.
func watch(t *testing.T, home string, env Env) (await func(string)) {
	reports := make(chan string, 100)
	ctx, cancel := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() {
		err := Watch(ctx, home, env, func(c *Config, err error) {
			if err != nil {
				reports <- err.Error()
			} else {
				reports <- c.Projects[0].Dir
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() { cancel(); wg.Wait() })
	return func(want string) {
		t.Helper()
		for deadline := time.After(time.Minute); ; {
			select {
			case got := <-reports:
				if strings.Contains(got, want) {
					return
				}
			case <-deadline:
				t.Fatalf("no report with %q", want)
			}
		}
	}
}

func inDir(dir string) string { return "[projects.a]\ndir = '~/" + dir + "'\n" }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saveByRename(t *testing.T, path, text string) {
	t.Helper()
	write(t, path+".tmp", text)
	must(t, os.Rename(path+".tmp", path))
}

func TestWatchEditors(t *testing.T) {
	t.Parallel()
	home, env := newHome(t, inDir("first"), "")
	path, await := filepath.Join(home, FileName), watch(t, home, env)
	await("first")
	for _, dir := range []string{"renamed", "again"} {
		saveByRename(t, path, inDir(dir))
		await(dir)
	}
	write(t, path, "")
	await("there is no project")
	write(t, path, inDir("in-place"))
	await("in-place")
	must(t, os.Rename(path, path+"~"))
	await("no config yet")
	write(t, path, inDir("restored"))
	await("restored")
}

func TestWatchDotenv(t *testing.T) {
	t.Parallel()
	home, env := newHome(t, inDir("${D}"), "")
	await := watch(t, home, env)
	await("${D} is not set")
	for _, dir := range []string{"created", "changed"} {
		saveByRename(t, filepath.Join(home, EnvFileName), "D="+dir)
		await(dir)
	}
}

func TestWatchSymlink(t *testing.T) {
	t.Parallel()
	home, env := newHome(t, "", "")
	path := filepath.Join(home, FileName)
	link := func(dir string) string {
		target := filepath.Join(env.UserHome, "dotfiles", dir+".toml")
		write(t, target, inDir(dir))
		must(t, os.Symlink(target, path+".new"))
		must(t, os.Rename(path+".new", path))
		return target
	}
	target := link("first")
	await := watch(t, home, env)
	await("first")
	saveByRename(t, target, inDir("edited"))
	await("edited")
	target = link("elsewhere")
	await("elsewhere")
	write(t, target, inDir("in-place"))
	await("in-place")
}
