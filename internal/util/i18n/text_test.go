package i18n_test

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"testing"

	"wegate/internal/util/i18n"
)

var (
	sayMissing  = i18n.Phrase{ZH: "找不到 %s：%w", EN: "%s is missing: %w"}
	sayNoKey    = i18n.Phrase{ZH: "没有密钥", EN: "no key"}
	sayFailedAt = i18n.Phrase{ZH: "第 %d 步失败：%v", EN: "step %d failed: %v"}
)

func TestAnErrorIsEnglishUntilItIsExplained(t *testing.T) {
	missing := i18n.Errorf(sayMissing, "100%.md", fs.ErrNotExist)
	err := fmt.Errorf("notes: %w", errors.Join(missing, i18n.Errorf(sayNoKey)))

	if got, want := err.Error(), "notes: 100%.md is missing: file does not exist\nno key"; got != want {
		t.Errorf("Error() = %q, want %q", got, want)
	}
	if got := i18n.English.Explain(err); got != err.Error() {
		t.Errorf("in English: %q, want %q", got, err)
	}
	if got, want := i18n.Chinese.Explain(err), "notes: 找不到 100%.md：文件或文件夹不存在\n没有密钥"; got != want {
		t.Errorf("in Chinese: %q, want %q", got, want)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is no longer wrapped")
	}
}

func TestArgumentsFollowTheLanguage(t *testing.T) {
	for _, cause := range []any{sayNoKey.With(), i18n.Errorf(sayNoKey)} {
		text := sayFailedAt.With(2, cause)
		if got, want := text.In(i18n.Chinese), "第 2 步失败：没有密钥"; got != want {
			t.Errorf("%T in Chinese: %q, want %q", cause, got, want)
		}
		if got, want := text.String(), "step 2 failed: no key"; got != want {
			t.Errorf("%T in English: %q, want %q", cause, got, want)
		}
	}
}

func TestTheSystemsErrorsAreExplainedInChinese(t *testing.T) {
	err := fmt.Errorf("notes: %w", &fs.PathError{Op: "open", Path: "a.md", Err: syscall.ENOSPC})
	if got, want := i18n.Chinese.Explain(err), "notes: a.md：磁盘空间不足"; got != want {
		t.Errorf("in Chinese: %q, want %q", got, want)
	}
	if got := i18n.English.Explain(err); got != err.Error() {
		t.Errorf("in English: %q, want %q", got, err)
	}
}
