package failure

import (
	"net/http"
	"strings"
	"testing"

	"wegate/internal/util/i18n"
)

func TestAProxysLoginIsNotTheProvidersKey(t *testing.T) {
	for name, e := range map[string]*Error{
		"text":           FromHTTP(http.StatusProxyAuthRequired, nil, []byte("Proxy Authentication Required")),
		"no body":        FromHTTP(http.StatusProxyAuthRequired, nil, nil),
		"a page":         FromHTTP(http.StatusProxyAuthRequired, nil, []byte("<html>Cache Access Denied</html>")),
		"from a program": FromText("API Error: 407 Proxy Authentication Required"),
	} {
		if said := Explain(i18n.English, "local", e, nil); e.Class != Other || !strings.Contains(said, "user:password@") {
			t.Errorf("%s is %s, and explained as %q", name, e.Class, said)
		}
	}
}
