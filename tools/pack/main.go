// Command pack turns the binaries that `make dist` has built into archives and
// Debian packages, and lists their checksums. It runs at the top of the checkout.
//
// The stage folder holds OS/ARCH/wegate for each target, and completions/SHELL.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	r := release{source: ".", made: time.Now()}
	flag.StringVar(&r.version, "version", "dev", "the version in the files' names")
	flag.StringVar(&r.stage, "stage", "", "the `folder` with binaries and completions")
	flag.StringVar(&r.out, "out", "dist", "the `folder` to write to")
	flag.Parse()
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		r.made = time.Unix(seconds, 0)
	}
	if err := r.pack(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

type release struct {
	version            string
	source, stage, out string
	made               time.Time
}

// pack writes the files of targets such as "linux/amd64", and SHA256SUMS.
func (r release) pack(targets []string) error {
	if len(targets) == 0 {
		return errors.New("name at least one target, such as linux/amd64")
	}
	var sums []byte
	for _, target := range targets {
		files, err := r.filesFor(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
			if err := os.WriteFile(filepath.Join(r.out, name), files[name], 0o644); err != nil {
				return err
			}
			fmt.Println(filepath.Join(r.out, name))
		}
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums, 0o644)
}

// filesFor returns a target's release files by their names.
func (r release) filesFor(target string) (map[string][]byte, error) {
	system, arch, _ := strings.Cut(target, "/")
	c, err := r.gather(target)
	if err != nil {
		return nil, err
	}
	stem := fmt.Sprintf("wegate_%s_%s_%s", strings.ReplaceAll(strings.TrimPrefix(r.version, "v"), "/", "-"), system, arch)
	if system == "windows" {
		archive, err := zipOf(c.archive("wegate.exe").under(stem), r.made)
		return map[string][]byte{stem + ".zip": archive}, err
	}
	archive, err := tarOf(c.archive("wegate").under(stem), r.made)
	files := map[string][]byte{stem + ".tar.gz": archive}
	if version := debVersion(r.version); err == nil && system == "linux" {
		files[fmt.Sprintf("wegate_%s_%s.deb", version, arch)], err = debOf(c.debian(), version, arch, r.made)
	}
	return files, err
}
