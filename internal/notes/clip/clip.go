// Package clip saves a web page as a note, with its pictures, and links it from
// the day's note. It needs no model.
package clip

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/notes/search"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/vaults"
)

// Clipper clips pages into one project.
type Clipper struct {
	vault      *vaults.Vault
	folder     string   // for the clips, from the vault's root
	allowHosts []string // private hosts that may be fetched, each with a port or for all ports
	proxy      func(*http.Request) (*url.URL, error)
}

// New returns a project's clipper. It reads the vault's settings.
func New(cfg *config.Config, p *config.Project) Clipper {
	return Clipper{vault: p.OpenVault(), folder: p.Clippings, allowHosts: cfg.Clip.AllowHosts, proxy: cfg.Proxy.ForRequest}
}

// Request is a page to clip.
type Request struct {
	Address *url.URL
	Label   string    // Markdown that goes before the address in the day's note, if there is no clip
	Remark  string    // the user's words about it
	Files   []string  // that came with the words; absolute
	SentAt  time.Time // in the user's zone
	// Saved, unless it is nil, is a copy of the page, to read instead of fetching it.
	Saved io.Reader
	// Charset overrules the encoding that the saved copy declares.
	Charset string
}

// Result is what came of a request.
type Result struct {
	Path           string `json:"path"` // of the clip; absolute
	Title          string `json:"title"`
	Length         int    `json:"length"`   // in Chinese characters and words
	Pictures       int    `json:"pictures"` // saved in the vault
	FailedPictures int    `json:"failed_pictures"`
	Existed        bool   `json:"existed"` // the page had been clipped before, at Path

	// Failure says why there is no clip. The link is then in the day's note.
	Failure   *Failure `json:"-"`
	DailyNote string   `json:"-"` // absolute; empty if nothing was added to it
}

// Failure is a reason, in words for the user, why a page has no article to save.
type Failure struct {
	phrase i18n.Phrase // which tells the reasons apart
	text   i18n.Text
	host   string // of a private address
}

func fail(phrase i18n.Phrase, args ...any) error {
	return &Failure{phrase: phrase, text: phrase.With(args...)}
}

// In gives the reason in a language.
func (f *Failure) In(lang i18n.Language) string { return f.text.In(lang) }

// ForGuest returns the failure, which may be nil, without a remedy that only the owner has.
func (f *Failure) ForGuest() *Failure {
	if f != nil && f.phrase == sayPrivate {
		return &Failure{phrase: sayPrivateToGuest, text: sayPrivateToGuest.With(f.host)}
	}
	return f
}

func (f *Failure) Error() string { return f.In(i18n.English) }

// Clip saves the page, unless it has been saved before, and adds a link and the
// remark to the day's note. A page with no article is a Result with a Failure; an
// error means that the vault could not be written, or that ctx ended. In a turn,
// all that is written goes on its receipt.
func (c Clipper) Clip(ctx context.Context, r Request) (Result, error) {
	result, err := c.saveOnce(ctx, r)
	if ctx.Err() != nil && result.Path == "" {
		return Result{}, ctx.Err()
	}
	if err != nil && !errors.As(err, &result.Failure) {
		return result, err
	}
	if result.Existed && r.Remark == "" && len(r.Files) == 0 {
		return result, nil
	}
	if result.DailyNote, err = c.addLink(ctx, r, result.Path); err != nil {
		return result, i18n.Errorf(sayNotInDailyNote, err)
	}
	return result, nil
}

// addLink adds to the day's note the remark and a link: to the clip, or to the
// page if there is none. It returns that note's path.
func (c Clipper) addLink(ctx context.Context, r Request, clip string) (string, error) {
	daily, err := c.vault.DailyNote(r.SentAt)
	if err != nil {
		return "", err
	}
	link := r.Label + " " + inMarkdown(untracked(r.Address))
	if clip != "" {
		link = c.vault.Link(clip, daily)
	}
	if template := c.vault.Template(r.SentAt); template != "" {
		changes.Template(ctx, daily, template)
	}
	defer changes.Writing(ctx, daily).Done()
	return c.vault.Append(r.SentAt, strings.TrimSpace(link+" "+r.Remark), r.Files)
}

func (c Clipper) saveOnce(ctx context.Context, r Request) (Result, error) {
	folder, err := safefs.Resolve(c.vault.Dir, filepath.FromSlash(c.folder))
	if err != nil {
		return Result{}, i18n.Errorf(sayBadClippings, err)
	}
	earlier, err := c.earlierClips(ctx)
	if err != nil {
		return Result{}, err
	}
	if result, ok := earlier[identity(r.Address)]; ok {
		return result, nil
	}

	f := newFetcher(c.allowHosts, c.proxy)
	defer f.close()
	a, err := r.article(ctx, f)
	if err != nil {
		return Result{}, err
	}
	source := sourceOf(a.address)
	if source.Host == weChatHost && source.Query().Has("signature") {
		source = cmp.Or(a.permanent, source)
	}
	for _, address := range []*url.URL{source, cmp.Or(a.permanent, source)} {
		if result, ok := earlier[identity(address)]; ok {
			return result, nil
		}
	}

	a.title = cmp.Or(propertyText(a.title), source.Hostname())
	sanitize(a.body, a.address)
	d := draft{article: a, vault: c.vault, folder: folder, source: source, created: r.SentAt, pictures: picturesIn(a.body, a.address)}
	return d.save(ctx, f)
}

func (r Request) article(ctx context.Context, f *fetcher) (article, error) {
	p, err := r.page(ctx, f)
	if err != nil {
		return article{}, err
	}
	address := p.address // so that the page's bytes are freed once they are parsed
	doc, err := parse(p)
	if err != nil {
		return article{}, err
	}
	a, err := extract(doc, address)
	switch {
	case err != nil || !isGarbled(a.body):
		return a, err
	case r.Saved != nil:
		return article{}, fail(sayGarbledCopy)
	}
	return article{}, fail(sayGarbled)
}

func (r Request) page(ctx context.Context, f *fetcher) (page, error) {
	if r.Saved == nil {
		return f.page(ctx, r.Address)
	}
	data, err := readPage(r.Saved)
	return page{address: r.Address, contentType: "text/html; charset=" + r.Charset, data: data}, err
}

// earlierClips returns the vault's clips by the identity of their source. They
// may be Web Clipper's, and may have been moved or renamed.
func (c Clipper) earlierClips(ctx context.Context) (map[string]Result, error) {
	notes, err := search.Sources(ctx, c.vault.Dir)
	clips := map[string]Result{}
	for _, n := range notes {
		source, err := ParseAddress(n.Source)
		if err != nil || !strings.Contains(n.Tags, clipTag) && !strings.HasPrefix(n.Path, c.folder+"/") {
			continue
		}
		if _, known := clips[identity(source)]; !known {
			title := strings.TrimSuffix(path.Base(n.Path), ".md")
			clips[identity(source)] = Result{Path: filepath.Join(c.vault.Dir, n.Path), Title: title, Existed: true}
		}
	}
	return clips, err
}

// Report tells the user what came of a request.
func (c Clipper) Report(r Result, lang i18n.Language) string {
	fromRoot := func(file string) string {
		rel, _ := filepath.Rel(c.vault.Dir, file)
		return filepath.ToSlash(rel)
	}
	var lines []string
	switch {
	case r.Failure != nil:
		return lang.Say(sayNotClipped, r.Failure.In(lang), c.vault.Name, fromRoot(r.DailyNote))
	case r.Existed:
		lines = append(lines, lang.Say(sayExisted, c.vault.Name, fromRoot(r.Path)))
		if r.DailyNote != "" {
			lines = append(lines, lang.Say(sayRemarkKept, fromRoot(r.DailyNote)))
		}
	default:
		lines = append(lines, lang.Say(sayClipped, r.Title, c.vault.Name, r.Length, r.Pictures))
		if r.FailedPictures > 0 {
			lines = append(lines, lang.Say(sayFailedPictures, r.FailedPictures))
		}
	}
	return strings.Join(lines, "\n")
}

var (
	sayNotInDailyNote = i18n.Phrase{ZH: "没能把链接记到日记里：%w", EN: "add the link to the daily note: %w"}
	sayBadClippings   = i18n.Phrase{ZH: "请检查剪藏文件夹：%w", EN: "check the folder for clippings: %w"}
)
