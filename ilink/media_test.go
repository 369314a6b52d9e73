package ilink_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
)

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func (w *world) download(item ilinktest.Item) error {
	w.Helper()
	var got bytes.Buffer
	err := w.client.Download(w.Context(), *w.receive(item).Media, &got)
	if err == nil && !bytes.Equal(got.Bytes(), item.Data) {
		w.Errorf("got %d bytes that are not the %d sent", got.Len(), len(item.Data))
	}
	if err != nil && strings.Contains(err.Error(), "encrypted_query_param") {
		w.Errorf("the error holds the address: %v", err)
	}
	return err
}

func (w *world) upload(kind ilink.Kind, data []byte) (*ilink.Media, error) {
	return w.client.Upload(w.Context(), ilink.Upload{To: mei, Kind: kind, Name: "周报.txt", Content: bytes.NewReader(data), Size: int64(len(data))})
}

func (w *world) sendMedia(m *ilink.Media) {
	w.Helper()
	w.sends++
	_, err := w.client.Send(w.Context(), ilink.Outgoing{To: mei, ClientID: fmt.Sprint(w.sends), Media: m})
	w.is(err, nil)
}

func TestMediaOfEverySizeBothWays(t *testing.T) {
	const chunk = 256 << 10
	for i, size := range []int{0, 1, 15, 16, 17, chunk - 17, chunk - 16, chunk - 1, chunk, chunk + 1, 2*chunk - 32, 5*chunk + 3} {
		inWorld(t, fmt.Sprint(size), func(w *world) {
			w.server.Configure(func(b *ilinktest.Behavior) { b.UploadParamOnly = i%2 == 0 })
			data, kind := noise(size), []ilink.Kind{ilink.File, ilink.Image, ilink.Video}[i%3]
			w.is(w.download(ilinktest.File("a", data)), nil)
			m, err := w.upload(kind, data)
			w.is(err, nil)
			w.sendMedia(m)
			if b := w.phone.Bubbles()[0]; b.Broken || int(b.Kind) != int(kind) || !bytes.Equal(b.Data, data) {
				w.Errorf("the phone shows kind %d with %d bytes, broken: %v", b.Kind, len(b.Data), b.Broken)
			}
		})
	}
}

func TestDownloadQuirks(t *testing.T) {
	file, image := ilinktest.File("a", noise(5000)), ilinktest.Image(noise(5000))
	for name, c := range map[string]struct {
		item ilinktest.Item
		want error
	}{
		"image":           {image, nil},
		"plain image":     {image.With(ilinktest.NoKey), nil},
		"voice":           {ilinktest.Voice(""), nil},
		"video":           {ilinktest.Video(noise(99)), nil},
		"raw key":         {file.With(ilinktest.RawKey), nil},
		"url only":        {file.With(ilinktest.URLOnly), nil},
		"parameter only":  {file.With(ilinktest.ParamOnly), nil},
		"redirected":      {file.With(ilinktest.Redirected), nil},
		"no key":          {file.With(ilinktest.NoKey), ilink.ErrCorrupt},
		"wrong key":       {file.With(ilinktest.WrongKey), ilink.ErrCorrupt},
		"damaged":         {file.With(ilinktest.Damaged), ilink.ErrCorrupt},
		"truncated":       {file.With(ilinktest.Truncated), io.ErrUnexpectedEOF},
		"truncated image": {image.With(ilinktest.NoKey | ilinktest.Truncated), io.ErrUnexpectedEOF},
		"expired":         {file.With(ilinktest.Expired), ilink.ErrInvalid},
		"no address":      {file.With(ilinktest.URLOnly | ilinktest.ParamOnly), ilink.ErrAddress},
		"foreign":         {file.With(ilinktest.ForeignURL), ilink.ErrAddress},
		"redirected away": {file.With(ilinktest.RedirectedAway), ilink.ErrAddress},
	} {
		inWorld(t, name, func(w *world) {
			w.is(w.download(c.item), c.want)
			for _, call := range w.server.Calls(ilinktest.Download) {
				if "http://"+call.Host != w.server.URL || call.Header.Get("Referer") != "" {
					w.Errorf("the client called %s with %v", call.Host, call.Header)
				}
			}
		})
	}
	inWorld(t, "stalled", func(w *world) {
		if err := w.download(file.With(ilinktest.Stalled)); err == nil || !strings.Contains(err.Error(), "no progress") {
			w.Errorf("got %v", err)
		}
	})
	inWorld(t, "endless, into a writer with a limit", func(w *world) {
		r, full := io.Pipe()
		_ = r.Close()
		w.is(w.client.Download(w.Context(), *w.receive(file.With(ilinktest.Oversized)).Media, full), io.ErrClosedPipe)
	})
	inWorld(t, "after passing faults", func(w *world) {
		w.server.Inject(ilinktest.Download, ilinktest.ServerError, 2)
		w.is(w.download(file), nil)
	})
	inWorld(t, "a repeated file with a wrong key", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.StaleFileKeys = true })
		w.is(errors.Join(w.download(file), w.download(file)), nil)
		w.server.Configure(func(b *ilinktest.Behavior) { b.StaleFileKeys = false })
		w.is(w.download(file), nil) // encrypted afresh, so the remembered key must not be used
		w.server.Configure(func(b *ilinktest.Behavior) { b.StaleFileKeys = true })
		w.client = w.newClient()
		w.is(w.download(file), ilink.ErrCorrupt)
	})
}

func TestUploadFaults(t *testing.T) {
	for name, c := range map[string]struct {
		fault        ilinktest.Fault
		times, calls int
		outcome      func(error) bool
	}{
		"5xx twice":  {ilinktest.ServerError, 2, 3, func(err error) bool { return err == nil }},
		"no header":  {ilinktest.HTMLBody, ilinktest.Forever, 3, passing},
		"stalled":    {ilinktest.Hang, 1, 2, func(err error) bool { return err == nil }},
		"4xx, final": {ilinktest.ClientError, 1, 1, func(err error) bool { return errors.Is(err, ilink.ErrInvalid) }},
	} {
		inWorld(t, name, func(w *world) {
			w.server.Inject(ilinktest.Upload, c.fault, c.times)
			_, err := w.upload(ilink.File, noise(100))
			if calls := len(w.server.Calls(ilinktest.Upload)); !c.outcome(err) || calls != c.calls {
				w.Errorf("got %v after %d calls", err, calls)
			}
		})
	}
	inWorld(t, "bad input", func(w *world) {
		_, err := w.upload(ilink.Voice, noise(1))
		w.is(err, ilink.ErrInvalid)
		_, err = w.client.Upload(w.Context(), ilink.Upload{To: mei, Kind: ilink.File, Size: ilink.MaxMediaBytes + 1})
		w.is(err, ilink.ErrTooLarge)
		w.client.CDNURL = w.server.OtherURL
		_, err = w.upload(ilink.File, noise(1))
		w.is(err, ilink.ErrAddress)
	})
	inWorld(t, "mistakes that only the phone reveals", func(w *world) {
		w.phone.Say("hi")
		m, err := w.upload(ilink.Image, noise(100))
		w.is(err, nil)
		rawKey, wrongParam := *m, *m
		rawKey.Key, wrongParam.Param = "ABEiM0RVZneImaq7zN3u/w==", "upload"
		w.sendMedia(&rawKey)
		w.sendMedia(&wrongParam)
		if got := w.phone.Bubbles(); len(got) != 1 || !got[0].Broken {
			w.Errorf("the phone shows %+v, want one broken picture", got)
		}
	})
}

func BenchmarkDownload80MB(b *testing.B) {
	server := ilinktest.NewServer()
	defer server.Close()
	phone := server.Link(mei)
	phone.Send(ilinktest.File("big", noise(80e6)))
	client := &ilink.Client{BaseURL: server.URL, Token: phone.Account().Token}
	u, err := client.Poll(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(80e6)
	b.ReportAllocs()
	for b.Loop() {
		if err := client.Download(b.Context(), *u.Messages[0].Items[0].Media, io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
