package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxXML bounds the XML in an Office file, and maxUnpacked the whole of a
	// workbook, whose pictures the library loads too. Both are in bytes.
	maxXML      = 100 << 20
	maxUnpacked = 200 << 20
	// maxElements and maxDepth bound one block, such as a table or a slide.
	maxElements = 1_000_000
	maxDepth    = 200
)

// oleSignature starts the container of encrypted Office files, and of doc, xls and ppt.
var oleSignature = []byte{0xd0, 0xcf, 0x11, 0xe0}

// archive is an Office file that is being read: a ZIP file of XML parts.
type archive struct {
	ctx      context.Context
	path     string
	parts    map[string]*zip.File // by name, in lower case
	unpacked uint64               // bytes in all parts
}

// readArchive opens an Office file, and lets read add its text to out.
func readArchive(ctx context.Context, path string, read func(*archive, *text) error, out *text) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	head := make([]byte, len(oleSignature))
	if _, err := file.ReadAt(head, 0); err == nil && bytes.Equal(head, oleSignature) {
		return errEncrypted
	}
	zipped, err := zip.NewReader(file, info.Size())
	if err != nil {
		return damaged(err)
	}
	a := &archive{ctx: ctx, path: path, parts: map[string]*zip.File{}}
	var xmlBytes uint64
	for _, part := range zipped.File {
		name := partKey(part.Name)
		a.parts[name] = part
		size := min(part.UncompressedSize64, maxUnpacked+1) // package zip holds a part to its stated size
		a.unpacked += size
		if strings.HasSuffix(name, ".xml") || strings.HasSuffix(name, ".rels") {
			xmlBytes += size
		}
	}
	if xmlBytes > maxXML {
		return errTooLarge
	}
	return read(a, out)
}

func partKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

func damaged(cause error) error { return fmt.Errorf("%w: %w", errDamaged, cause) }

// each calls visit with every outermost element of a part that has one of the names.
func (a *archive) each(part string, visit func(*element) error, names ...string) error {
	file := a.parts[partKey(part)]
	if file == nil {
		return damaged(fmt.Errorf("the part %s is missing", part))
	}
	if file.UncompressedSize64 > maxXML {
		return errTooLarge
	}
	content, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	decoder := xml.NewDecoder(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // a part is UTF-8, or has a mark
	s := scanner{ctx: a.ctx, decoder: decoder}
	for {
		e, err := s.next(names)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(e); err != nil {
			return err
		}
	}
}

// link leads from one part to another.
type link struct {
	id   string
	kind string // the last word of its type, such as "slide"
	part string
}

type links []link

// linksOf returns the links of a part, or with "" those of the whole file.
func (a *archive) linksOf(part string) (all links, err error) {
	dir, name := path.Split(part)
	list := dir + "_rels/" + name + ".rels"
	if a.parts[partKey(list)] == nil {
		return nil, nil
	}
	err = a.each(list, func(e *element) error {
		target := e.attr("Target")
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		all = append(all, link{e.attr("Id"), path.Base(e.attr("Type")), strings.TrimPrefix(target, "/")})
		return nil
	}, "Relationship")
	return all, err
}

// ofKind returns the parts to which links of a kind lead.
func (all links) ofKind(kind string) (parts []string) {
	for _, l := range all {
		if l.kind == kind {
			parts = append(parts, l.part)
		}
	}
	return parts
}

// byID returns the links by their IDs.
func (all links) byID() map[string]link {
	index := make(map[string]link, len(all))
	for _, l := range all {
		index[l.id] = l
	}
	return index
}

// main returns the file's main part, which must be in the given folder, and its links.
func (a *archive) main(folder string) (string, links, error) {
	top, err := a.linksOf("")
	if err != nil {
		return "", nil, err
	}
	parts := top.ofKind("officeDocument")
	if len(parts) == 0 || !strings.HasPrefix(parts[0], folder+"/") {
		return "", nil, errDamaged
	}
	all, err := a.linksOf(parts[0])
	return parts[0], all, err
}
