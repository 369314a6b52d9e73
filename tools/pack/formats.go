package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// tarOf returns a .tar.gz of t. It lists every folder too, as dpkg demands.
func tarOf(t tree, made time.Time) ([]byte, error) {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipper)
	headers := map[string]tar.Header{}
	for name, f := range t {
		headers[name] = tar.Header{Typeflag: tar.TypeReg, Mode: int64(f.mode), Size: int64(len(f.data))}
		for i, c := range name {
			if c == '/' {
				headers[name[:i+1]] = tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		h := headers[name]
		h.Name, h.ModTime, h.Uname, h.Gname, h.Format = name, made, "root", "root", tar.FormatGNU
		if err := archive.WriteHeader(&h); err != nil {
			return nil, err
		}
		if _, err := archive.Write(t[name].data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipper.Close())
	return out.Bytes(), err
}

func zipOf(t tree, made time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		h := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: made.UTC()}
		h.SetMode(t[name].mode)
		w, err := archive.CreateHeader(h)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(t[name].data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

const controlLayout = `Package: wegate
Version: %s
Architecture: %s
Maintainer: The wegate authors
Installed-Size: %d
Recommends: ca-certificates
Section: net
Priority: optional
Description: talk from WeChat or WeCom to the AI agent you use in a terminal
 wegate sends each message to the right project folder or Obsidian vault, and
 runs your agent there with that folder's rules, skills and memory.
 .
 It runs as you, not as a system service: begin with "wegate start".
`

// debOf returns a Debian package, which is an ar archive of three members.
func debOf(t tree, version, arch string, made time.Time) ([]byte, error) {
	kib := 0
	for _, f := range t {
		kib += (len(f.data) + 1023) / 1024
	}
	control, err := tarOf(tree{"./control": plain(fmt.Appendf(nil, controlLayout, version, arch, kib))}, made)
	if err != nil {
		return nil, err
	}
	data, err := tarOf(t.under("."), made)
	out := []byte("!<arch>\n")
	member := func(name string, content []byte) {
		out = fmt.Appendf(out, "%-16s%-12d%-6d%-6d%-8s%-10d`\n", name, made.Unix(), 0, 0, "100644", len(content))
		if out = append(out, content...); len(content)%2 == 1 {
			out = append(out, '\n')
		}
	}
	member("debian-binary", []byte("2.0\n"))
	member("control.tar.gz", control)
	member("data.tar.gz", data)
	return out, err
}

// debVersion turns what `git describe` prints into a version that dpkg orders
// rightly: a release candidate before its release, later commits after it.
func debVersion(described string) string {
	clean := func(s string) string { return regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(s, ".") }
	parts := regexp.MustCompile(`^v?(\d+(?:\.\d+)+)(?:-(.+))?$`).FindStringSubmatch(described)
	switch {
	case parts == nil:
		return "0.0.0+" + clean(described)
	case parts[2] == "":
		return parts[1]
	case parts[2] == "dirty" || strings.ContainsAny(parts[2][:1], "0123456789"):
		return parts[1] + "+" + clean(parts[2])
	}
	return parts[1] + "~" + clean(parts[2])
}
