package config

import (
	"net/url"
	"strings"
)

// Clip is how web pages are fetched.
type Clip struct {
	// AllowHosts may be fetched although they are private. Each is HOST:PORT, or
	// HOST for all its ports.
	AllowHosts []string
}

func (l *loader) clip(t *table) {
	for _, item := range t.get("allow_hosts").items() {
		host := strings.TrimSpace(item.text())
		if u, err := url.Parse("//" + host); err != nil || host == "" || u.Host != host || strings.Contains(host, "*") {
			item.reject(sayNotHost)
		}
		l.c.Clip.AllowHosts = append(l.c.Clip.AllowHosts, host)
	}
	t.done()
}
