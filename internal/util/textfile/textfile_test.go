package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// samples are files as programs save them. Each encodes back to the same bytes.
var samples = []struct{ name, data, text string }{
	{"empty", "", ""},
	{"UTF-8", "日语\n", "日语\n"},
	{"UTF-8 with a mark and CRLF", "\xef\xbb\xbf日语\r\na\r\n", "日语\na\n"},
	{"CR", "a\rb\r", "a\nb\n"},
	{"UTF-16LE", "\xff\xfe\xe5\x65\xed\x8b\r\x00\n\x00", "日语\n"},
	{"UTF-16BE", "\xfe\xff\x65\xe5\x8b\xed\x00\n", "日语\n"},
	{"UTF-16LE without a mark", "\x00\x4e\xe5\x65\n\x00", "一日\n"},
	{"UTF-16BE without a mark", "\x00a\x00b", "ab"},
	{"UTF-32LE", "\xff\xfe\x00\x00\xe5\x65\x00\x00", "日"},
	{"GBK", "# \xc8\xd5\xd3\xef\r\n", "# 日语\n"},
	{"GBK with a line that is valid UTF-8", "\xc4\xa3\xca\xbd\n\xc8\xd5\xd3\xef\n", "模式\n日语\n"},
	{"GBK that is all valid UTF-8", "keywords = ['\xd1\xa7\xcf\xb0']\n", "keywords = ['学习']\n"},
	{"more GBK that is all valid UTF-8", "\xcf\xb5\xcd\xb3 \xc4\xbf\xc2\xbc", "系统 目录"},
	{"UTF-8 that is all common GBK", "café 25°C да αβ ½ µ", "café 25°C да αβ ½ µ"},
	{"UTF-8 with rare letters", "maˤ˥ ϵ", "maˤ˥ ϵ"},
	{"UTF-8 with rare letters beside Chinese", "ѧϰ 是乱码", "ѧϰ 是乱码"},
	{"GBK with traditional characters", "\x8c\x57\xc1\x95\xb9\x50\xd3\x9b\xd5\x88\x8c\x91\xd4\xda\xdf\x40\xd1\x65\x0a", "學習筆記請寫在這裡\n"},
	{"GB18030", "ok \x94\x39\xfc\x36", "ok 😀"},
	{"Windows-1252", "caf\xe9s \x93na\xefve\x94\n", "cafés “naïve”\n"},
	{"Windows-1252 with two accents in a row", "cr\xe9\xe9e pour l'\xe9l\xe8ve\n", "créée pour l'élève\n"},
}

func TestDecodeAndEncode(t *testing.T) {
	for _, s := range samples {
		text, format := Decode([]byte(s.data))
		if text != s.text || format.Damaged() {
			t.Errorf("%s: read as %q in %s, want %q", s.name, text, format, s.text)
		}
		if data, err := format.Encode(text); err != nil || string(data) != s.data {
			t.Errorf("%s: written as %q, %v", s.name, data, err)
		}
	}
}

func TestDecodeImperfect(t *testing.T) {
	for data, want := range map[string]string{
		"日语学习\n\xc8\xd5\xd3\xef\n": "日语学习\n日语\n",
		"日语\xe5\xad":               "日语\ufffd",
		"日语\xff学习\n":               "日语\ufffd学习\n",
		"\ufeff\ufeffa\r\r\nb\n":   "a\nb\n",
	} {
		if text, format := Decode([]byte(data)); text != want || format.Damaged() != strings.Contains(want, "\ufffd") {
			t.Errorf("%q: got %q, damaged %t; want %q", data, text, format.Damaged(), want)
		}
	}
}

func save(t *testing.T, path, data string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(data), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadRefuses(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, ".evicted.md.icloud"), "stub")
	save(t, filepath.Join(dir, "picture.md"), "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
	if err := os.Truncate(save(t, filepath.Join(dir, "large.md"), ""), MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"evicted.md": ErrNotDownloaded, "picture.md": ErrBinary, "large.md": ErrTooLarge, ".": ErrNotRegular, "absent.md": fs.ErrNotExist,
	} {
		path := filepath.Join(dir, name)
		if _, err := Read(path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %v with the path", name, err, want)
		}
	}
	if err := Append(filepath.Join(dir, "evicted.md"), "a"); !errors.Is(err, ErrNotDownloaded) {
		t.Errorf("appending would shadow an evicted file: %v", err)
	}
}

func TestStalledRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		downloaded, calls := make(chan struct{}), make(chan struct{}, 3)
		read := func(string) ([]byte, error) {
			calls <- struct{}{}
			<-downloaded
			return []byte("a"), nil
		}
		for range 2 {
			if _, err := readWithin(patience, "note.md", read); !errors.Is(err, ErrNotDownloaded) {
				t.Errorf("got %v", err)
			}
		}
		if len(calls) != 1 {
			t.Errorf("%d reads are waiting, want 1", len(calls))
		}
		close(downloaded)
		synctest.Wait()
		if data, err := readWithin(patience, "note.md", read); string(data) != "a" {
			t.Errorf("after the download: %q, %v", data, err)
		}
		_, err := readWithin(patience, "note.md", func(string) ([]byte, error) { return nil, syscall.EDEADLK })
		if !errors.Is(err, ErrNotDownloaded) {
			t.Errorf("for EDEADLK: %v", err)
		}
	})
}

func TestAppendNeverChangesWhatWasThere(t *testing.T) {
	const added = "新的一行 😀\n"
	for _, s := range samples {
		path := save(t, filepath.Join(t.TempDir(), "note.md"), s.data)
		old, was := DecodeToEdit([]byte(s.data))
		err := Append(path, added)
		data, _ := os.ReadFile(path)
		if was.charset == western {
			if !errors.Is(err, ErrEncoding) || string(data) != s.data {
				t.Errorf("%s: got %q, %v; want a refusal", s.name, data, err)
			}
			continue
		}
		want := strings.TrimPrefix(strings.TrimSuffix(old, "\n")+"\n"+added, "\n")
		if text, format := Decode(data); err != nil || text != want || format != was || !strings.HasPrefix(string(data), s.data) {
			t.Errorf("%s: got %q in %+v, %v", s.name, text, format, err)
		}
	}
}

func TestAppendWritesUTF8ToUTF8(t *testing.T) {
	for _, old := range []string{"", "күн\n", "日语学习\n\xc8\xd5\xd3\xef\n", "日语\xff学习\n"} {
		path := filepath.Join(t.TempDir(), "note.md")
		if old != "" {
			save(t, path, old)
		}
		err := Append(path, "买牛奶\n")
		if data, _ := os.ReadFile(path); string(data) != old+"买牛奶\n" {
			t.Errorf("%q became %q, %v", old, data, err)
		}
	}
}

func TestEncodeRefusesToGarble(t *testing.T) {
	for name, data := range map[string]string{
		"valid UTF-8 that was read as GBK": "\xd1\xa7\xcf\xb0\n",
		"two encodings":                    "日语学习\n\xc8\xd5\xd3\xef\n",
		"a byte with two spellings":        "\xc8\xd5\xd3\xef\xc8\xd5\xd3\xef \x80\n",
		"Windows-1251":                     "\xe4\xe0 \xe8 \xff \xe2\n",
	} {
		text, format := Decode([]byte(data))
		if got, err := format.Encode(text + "买牛奶\n"); !errors.Is(err, ErrEncoding) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte(s.data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, format := Decode(data)
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			t.Fatalf("got %q", text)
		}
		if !utf8.Valid(data) || bytes.ContainsAny(data, "\x00\r\ufeff") || text == string(data) {
			return
		}
		if back, _ := format.Encode(text); !disguisedGBK(data) || !bytes.Equal(back, data) {
			t.Fatalf("plain UTF-8 became %q", text)
		}
	})
}
