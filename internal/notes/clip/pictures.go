package clip

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"wegate/internal/util/filetype"
)

// The limits on a page's pictures. Those past them stay on the web.
const (
	maxPictures     = 300
	maxPictureBytes = 30 << 20
	maxTotalBytes   = 500 << 20
	picturesTimeout = 3 * time.Minute
	downloadsAtOnce = 6
)

// picture is one address that an article shows, perhaps several times.
type picture struct {
	address *url.URL
	shownBy []*html.Node
	file    string // where it has been saved; empty if it has not
	ext     string
}

// picturesIn lists the pictures of body, in order.
func picturesIn(body *html.Node, page *url.URL) (pictures []*picture) {
	known := map[string]*picture{}
	for _, img := range allNamed(body, "img") {
		src := attribute(img, "src")
		address, err := page.Parse(src)
		if src == "" || err != nil || !isWeb(address) && address.Scheme != "data" {
			continue
		}
		p := known[address.String()]
		if p == nil {
			p = &picture{address: address}
			known[address.String()] = p
			pictures = append(pictures, p)
		}
		p.shownBy = append(p.shownBy, img)
	}
	return pictures
}

// download saves in dir those of the pictures that it can get.
func (f *fetcher) download(ctx context.Context, pictures []*picture, dir string) {
	ctx, cancel := context.WithTimeout(ctx, picturesTimeout)
	defer cancel()
	var total atomic.Int64
	var downloads errgroup.Group
	downloads.SetLimit(downloadsAtOnce)
	for _, p := range pictures[:min(len(pictures), maxPictures)] {
		downloads.Go(func() error {
			if total.Load() < maxTotalBytes {
				size, _ := f.save(ctx, p, dir) // a picture that fails has no file
				total.Add(size)
			}
			return nil
		})
	}
	_ = downloads.Wait()
}

func (f *fetcher) save(ctx context.Context, p *picture, dir string) (size int64, err error) {
	content, err := f.openPicture(ctx, p.address)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return 0, err
	}
	var head filetype.Head
	size, err = io.Copy(io.MultiWriter(file, &head), io.LimitReader(content, maxPictureBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return size, err
	}
	if size > maxPictureBytes {
		return size, errors.New("the picture is too large")
	}
	p.ext = filetype.Of(head).Extension
	if !slices.Contains([]string{".avif", ".bmp", ".gif", ".jpg", ".png", ".svg", ".webp"}, p.ext) {
		return size, errors.New("not a picture that Obsidian shows")
	}
	p.file = file.Name()
	return size, nil
}

func (f *fetcher) openPicture(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	if address.Scheme == "data" {
		_, encoded, _ := strings.Cut(address.Opaque, ";base64,")
		return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))), nil
	}
	resp, err := f.get(ctx, address, "image/png,image/jpeg,image/*;q=0.8")
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}
