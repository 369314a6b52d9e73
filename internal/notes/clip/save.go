package clip

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/net/html"

	"wegate/internal/changes"
	"wegate/internal/util/safefs"
	"wegate/vaults"
)

// draft is an article on its way into a vault.
type draft struct {
	article
	vault    *vaults.Vault
	folder   string // absolute
	source   *url.URL
	created  time.Time
	pictures []*picture
	placed   []string // the files that are in the vault so far
}

// save downloads the pictures, and puts them and the note into the vault: all
// of them, or after an error none.
func (d *draft) save(ctx context.Context, f *fetcher) (Result, error) {
	scratch, err := os.MkdirTemp("", "wegate-clip-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(scratch)
	f.download(ctx, d.pictures, scratch)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	write := changes.Writing(ctx)
	defer write.Done()
	result, err := d.place(scratch)
	if err != nil {
		for _, file := range d.placed {
			err = errors.Join(err, os.Remove(file))
		}
		return Result{}, err
	}
	write.Created(d.placed...)
	return result, nil
}

func (d *draft) place(scratch string) (Result, error) {
	name := noteName(d.vault, d.title, d.source)
	result := Result{Title: d.title, Length: countWords(d.body)}
	embeds, err := d.placePictures(filepath.Join(d.folder, name))
	if err != nil {
		return result, err
	}
	result.Pictures = len(d.placed)
	result.FailedPictures = len(d.pictures) - result.Pictures

	body, err := toMarkdown(d.body, embeds)
	if err != nil {
		return result, err
	}
	text, err := noteText(d.article, d.source, d.created, body)
	if err != nil {
		return result, err
	}
	staged := filepath.Join(scratch, "note")
	if err := safefs.WriteFile(staged, []byte(text), 0o644); err != nil {
		return result, err
	}
	if result.Path, err = safefs.Place(staged, d.folder, name); err != nil {
		return result, err
	}
	d.placed = append(d.placed, result.Path)
	return result, nil
}

// placePictures moves the saved pictures into the vault, and returns what shows
// each img element in the note.
func (d *draft) placePictures(note string) (map[*html.Node]string, error) {
	dir, err := d.vault.AttachmentDirOf(note)
	if err != nil {
		return nil, err
	}
	id := sha256.Sum256([]byte(d.source.String()))
	for i, p := range d.pictures {
		if p.file == "" {
			continue
		}
		if err := os.Chmod(p.file, 0o644); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s-%x-%02d%s", d.created.Format(time.DateOnly), id[:3], i+1, p.ext)
		if p.file, err = safefs.Place(p.file, dir, name); err != nil {
			return nil, err
		}
		d.placed = append(d.placed, p.file)
	}

	saved := d.vault.EmbedAll(d.placed, note)
	embeds := map[*html.Node]string{}
	for _, p := range d.pictures {
		embed := saved[p.file]
		if p.file == "" && isWeb(p.address) {
			embed = "![](" + inMarkdown(untracked(p.address)) + ")"
		}
		for _, img := range p.shownBy {
			embeds[img] = embed
		}
	}
	return embeds, nil
}
