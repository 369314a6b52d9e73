package clip

import (
	"net/url"
	"slices"
	"strings"
)

const (
	weChatHost = "mp.weixin.qq.com"
	maxAddress = 8192 // bytes
)

// ParseAddress reads the address of a web page.
func ParseAddress(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || len(text) > maxAddress || !isWeb(u) {
		return nil, fail(sayNotAnAddress)
	}
	return u, nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" }

// untracked returns u without a password, and without the parameters that say
// who shared it and how.
func untracked(u *url.URL) *url.URL {
	clean := *u
	clean.User = nil
	clean.Host = strings.ToLower(u.Host)
	clean.ForceQuery = false
	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(strings.TrimPrefix(pair, "amp;"), "=")
		if clean.Host == weChatHost && (u.Path == "/s" || strings.HasPrefix(u.Path, "/s/")) {
			return u.Path != "/s" || !slices.Contains(weChatParameters, name)
		}
		return pair == "" || isTracking(strings.ToLower(name), value)
	})
	clean.RawQuery = strings.ReplaceAll(strings.Join(pairs, "&"), "&amp;", "&")
	return &clean
}

// weChatParameters name an article: the first four for good, the rest until they expire.
var weChatParameters = []string{"__biz", "mid", "idx", "sn", "src", "timestamp", "ver", "signature"}

func isTracking(name, value string) bool {
	switch name {
	case "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "igshid", "igsh", "mc_cid", "mc_eid",
		"mkt_tok", "_hsenc", "_hsmi", "_ga", "_gl", "ref_src", "si", "spm", "scm", "spm_id_from", "from_spmid", "vd_source",
		"buvid", "unique_k", "bbid", "xsec_source", "xhsshare", "appuid", "apptime", "shareid", "shareredid", "sharetype",
		"sharesource", "sharefrom", "sharerefer", "isappinstalled", "wxshare_count", "wfr", "tt_from", "scene", "subscene",
		"clicktime", "enterid", "chksm", "mpshare", "srcid", "exportkey", "pass_ticket", "wx_header", "poc_token":
		return true
	case "from": // elsewhere it often starts a range
		return slices.Contains([]string{"singlemessage", "groupmessage", "timeline", "wechat", "weixin", "share", "search"}, value)
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "share_") || strings.HasPrefix(name, "sharer_")
}

// sourceOf returns the address that is stored for the page at u.
func sourceOf(u *url.URL) *url.URL {
	source := untracked(u)
	source.Fragment = ""
	return source
}

// identity is the same for all spellings of one page's address.
func identity(u *url.URL) string {
	u = sourceOf(u)
	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		if decoded, err := url.QueryUnescape(pair); err == nil {
			pairs[i] = decoded
		}
	}
	slices.Sort(pairs)
	return strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/") + "?" + strings.Join(pairs, "&")
}

// inMarkdown spells an address so that nothing in it ends a link or starts other markup.
func inMarkdown(u *url.URL) string {
	var b strings.Builder
	for _, r := range u.String() {
		if r <= ' ' || strings.ContainsRune("\"$()<>[\\]`|", r) {
			b.WriteString(strings.ReplaceAll(url.QueryEscape(string(r)), "+", "%20"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
