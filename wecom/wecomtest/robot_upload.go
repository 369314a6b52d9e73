package wecomtest

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

type upload struct {
	Type, Filename, MD5 string
	Size                int `json:"total_size"`
	Count               int `json:"total_chunks"`

	chunks [][]byte
	begun  time.Time
}

func (r *Robot) beginUpload(body []byte) answer {
	var u upload
	if json.Unmarshal(body, &u) != nil || u.Filename == "" || len(u.Filename) > 256 || u.Count < 1 || u.Count > 100 {
		return refuse(40058)
	}
	if code := sizeCode(u.Type, u.Size); code != 0 {
		return refuse(code)
	}
	if !r.options.NoQuota && !r.uploadRate.allow(r.server.now(), 30, 1000) {
		return refuse(45009)
	}
	id := newID("upload")
	u.chunks, u.begun = make([][]byte, u.Count), r.server.now()
	r.uploads[id] = &u
	return answer{fields: object{"upload_id": id}}
}

type chunk struct {
	ID    string `json:"upload_id"`
	Index int    `json:"chunk_index"`
	Data  []byte `json:"base64_data"`
}

// findUpload returns nil for an upload that is unknown or too old.
func (r *Robot) findUpload(body []byte) (u *upload, c chunk) {
	if json.Unmarshal(body, &c) != nil {
		return nil, c
	}
	u = r.uploads[c.ID]
	if u == nil || r.server.since(u.begun) > 30*time.Minute {
		return nil, c
	}
	return u, c
}

func (r *Robot) addChunk(body []byte) answer {
	u, c := r.findUpload(body)
	if u == nil || c.Index < 0 || c.Index >= u.Count || len(c.Data) == 0 || len(c.Data) > 512<<10 {
		return refuse(CodeInvented)
	}
	if u.chunks[c.Index] == nil {
		u.chunks[c.Index] = c.Data
	}
	return answer{}
}

func (r *Robot) finishUpload(body []byte) answer {
	u, c := r.findUpload(body)
	if u == nil || slices.ContainsFunc(u.chunks, func(c []byte) bool { return c == nil }) {
		return refuse(CodeInvented)
	}
	f := file{owner: r.BotID, kind: u.Type, name: u.Filename, data: bytes.Join(u.chunks, nil)}
	if len(f.data) != u.Size || u.MD5 != "" && u.MD5 != checksum(f.data) {
		return refuse(CodeInvented)
	}
	if code := f.code(); code != 0 {
		return refuse(code)
	}
	delete(r.uploads, c.ID)
	return answer{fields: object{"type": f.kind, "media_id": r.server.keep(f), "created_at": r.server.now().Unix()}}
}
