package wechat

import (
	"net/http"
	"sync"

	"wegate/ilink"
	"wegate/internal/util/proxy"
)

// Transport returns the way to WeChat that all accounts share. It follows the proxy in force.
var Transport = sync.OnceValue(func() http.RoundTripper { return ilink.NewTransport(proxy.InForce) })
