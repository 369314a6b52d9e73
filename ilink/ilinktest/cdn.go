package ilinktest

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Quirk is something odd about an item's media. Quirks combine with |.
type Quirk uint

// The quirks. Without any, the key is base64 of hex, and both full_url and the
// parameter are given.
const (
	RawKey         Quirk = 1 << iota // the key is base64 of its 16 bytes
	NoKey                            // no key is given; an image is then not encrypted
	WrongKey                         // the key does not fit
	URLOnly                          // only full_url is given
	ParamOnly                        // only encrypt_query_param is given
	ForeignURL                       // full_url is on OtherURL, which is not the CDN
	Redirected                       // the download is redirected within the CDN
	RedirectedAway                   // the download is redirected to OtherURL
	Expired                          // the download gives HTTP 404
	Damaged                          // the first byte is changed
	Truncated                        // the connection breaks half way
	Stalled                          // the download stops half way, and stays open
	Oversized                        // the download never ends, whatever size was declared
)

// blob is a file on the CDN.
type blob struct {
	param      string
	sealed     []byte
	key        string // in hex
	claimedKey string // what the message says it is
	quirks     Quirk
	stored     time.Time
}

// slot is an upload that getuploadurl has announced.
type slot struct {
	FileKey    string `json:"filekey"`
	MediaType  int    `json:"media_type"`
	To         string `json:"to_user_id"`
	Size       int    `json:"rawsize"`
	MD5        string `json:"rawfilemd5"`
	SealedSize int    `json:"filesize"`
	Key        string `json:"aeskey"`
}

// newParam makes a parameter that must be escaped in a URL.
func newParam() string { return randomHex() + "+/=" }

func (p *Phone) store(i *Item) *blob {
	b := &blob{param: newParam(), key: randomHex(), quirks: i.Quirks, stored: p.s.now()}
	b.claimedKey = b.key
	var sum string
	if i.Kind == KindFile && p.s.behavior.StaleFileKeys {
		sum = md5Hex(i.Data)
	}
	switch earlier := p.files[sum]; {
	case earlier != nil:
		b.key, b.sealed = earlier.key, earlier.sealed
	case i.Kind == KindImage && i.Quirks&NoKey != 0:
		b.sealed = i.Data
	default:
		b.sealed = encrypt(b.key, i.Data)
	}
	if sum != "" {
		p.files[sum] = b
	}
	if i.Quirks&WrongKey != 0 {
		b.claimedKey = randomHex()
	}
	p.s.blobs[b.param] = b
	return b
}

func (p *Phone) renderMedia(i *Item) object {
	if i.stored == nil {
		i.stored = p.store(i)
	}
	b, cdn := i.stored, p.s.CDNURL
	if b.quirks&ForeignURL != 0 {
		cdn = p.s.OtherURL + "/c2c"
	}
	media := object{"encrypt_type": 1}
	if b.quirks&ParamOnly == 0 {
		media["full_url"] = cdn + "/download?" + url.Values{"encrypted_query_param": {b.param}, "taskid": {randomHex()}}.Encode()
	}
	if b.quirks&URLOnly == 0 {
		media["encrypt_query_param"] = b.param
	}
	key := []byte(b.claimedKey)
	if b.quirks&RawKey != 0 {
		key, _ = hex.DecodeString(b.claimedKey)
	}
	if b.quirks&NoKey == 0 {
		media["aes_key"] = base64.StdEncoding.EncodeToString(key)
	}
	return media
}

func (s *Server) serveCDN(w http.ResponseWriter, r *request) {
	switch {
	case cmp.Or(r.Header.Get("Authorization"), r.Header.Get("AuthorizationType"), r.Header.Get("iLink-App-Id")) != "":
		s.violated(w, r, http.StatusBadRequest, "the CDN was sent the API's headers")
	case r.Endpoint == Download && r.Method == http.MethodGet:
		s.download(w, r)
	case r.Endpoint == Upload && r.Method == http.MethodPost:
		s.upload(w, r)
	default:
		s.violated(w, r, http.StatusNotFound, "wrong method "+r.Method)
	}
}

func cdnError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("X-Error-Code", "-5102031")
	w.Header().Set("X-Error-Message", message)
	w.WriteHeader(status)
}

func (s *Server) download(w http.ResponseWriter, r *request) {
	b := read(s, func() *blob {
		b := s.blobs[r.Query.Get("encrypted_query_param")]
		if b == nil || b.quirks&Expired != 0 || over(s.now().Sub(b.stored), s.behavior.LinkLife) {
			return nil
		}
		return b
	})
	switch {
	case b == nil:
		cdnError(w, http.StatusNotFound, "file expired")
	case b.quirks&(Redirected|RedirectedAway) != 0 && !r.Query.Has("moved"):
		host := s.URL
		if b.quirks&RedirectedAway != 0 {
			host = s.OtherURL
		}
		w.Header().Set("Location", host+string(Download)+"?moved&"+r.Query.Encode())
		w.WriteHeader(http.StatusFound)
	case b.quirks&Oversized != 0:
		for filler, err := make([]byte, 64<<10), error(nil); err == nil && w != (discard{}); {
			_, err = w.Write(filler)
		}
	default:
		s.stream(w, r, b)
	}
}

func (s *Server) stream(w http.ResponseWriter, r *request, b *blob) {
	data := b.sealed
	if b.quirks&Damaged != 0 && len(data) > 0 {
		data = append([]byte{^data[0]}, data[1:]...)
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	if b.quirks&(Truncated|Stalled) != 0 {
		data = data[:len(data)/2]
	}
	_, _ = w.Write(data) // the client may be gone
	if b.quirks&Stalled != 0 {
		flush(w)
		s.hang(r)
	}
}

func (s *Server) getUploadURL(r *request) (object, *refusal) {
	var u slot
	err := json.Unmarshal(r.Body, &u)
	if err != nil || !isHex16(u.FileKey) || !isHex16(u.Key) || !isHex16(u.MD5) || u.To == "" ||
		u.MediaType < 1 || u.MediaType > 4 || u.SealedSize != (u.Size/16+1)*16 {
		return nil, invalid
	}
	param := newParam()
	s.slots[param] = &u
	if s.behavior.UploadParamOnly {
		return object{"upload_param": param}, nil
	}
	return object{"upload_full_url": s.CDNURL + "/upload?" + url.Values{"encrypted_query_param": {param}, "filekey": {u.FileKey}}.Encode()}, nil
}

func (s *Server) upload(w http.ResponseWriter, r *request) {
	u := read(s, func() *slot { return s.slots[r.Query.Get("encrypted_query_param")] })
	if u == nil || u.FileKey != r.Query.Get("filekey") {
		cdnError(w, http.StatusForbidden, "unknown upload")
		return
	}
	if plain, ok := decrypt(u.Key, r.Body); !ok || len(plain) != u.Size || md5Hex(plain) != u.MD5 {
		cdnError(w, http.StatusBadRequest, "size or md5 differs from getuploadurl")
		return
	}
	param := newParam()
	s.update(func() { s.blobs[param] = &blob{param: param, sealed: r.Body, stored: s.now()} })
	w.Header().Set("X-Encrypted-Param", param)
}

// openMedia does what the phone does with media from the bot. It reports false
// if nothing is shown: for voice, for tool calls, and for a wrong parameter.
func (s *Server) openMedia(bubble *Bubble, m *sentMedia) bool {
	if m == nil || s.blobs[m.Media.Param] == nil {
		return false
	}
	key, _ := base64.StdEncoding.DecodeString(m.Media.Key)
	data, ok := decrypt(string(key), s.blobs[m.Media.Param].sealed)
	bubble.Name = m.Name
	if bubble.Broken = !ok || bubble.Kind == KindFile && m.Len != strconv.Itoa(len(data)); !bubble.Broken {
		bubble.Data = data
	}
	return true
}
