package i18n_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/util/i18n"
)

var (
	sayRefusedKey = i18n.Phrase{ZH: "密钥 %s 被拒绝（%w）", EN: "the key %s was refused (%w)"}
	sayReplaceKey = i18n.Phrase{ZH: "请换掉 %s", EN: "replace %s"}
)

// readings lists the whole, the problem and the remedy, in English and then in Chinese.
func readings(err error) (all []string) {
	for _, l := range []i18n.Language{i18n.English, i18n.Chinese} {
		problem, remedy := l.Apart(err)
		all = append(all, l.Explain(err), problem, remedy)
	}
	return all
}

func TestAProblemAndItsRemedyCanBeShownApart(t *testing.T) {
	status := errors.New("401")
	problem, remedy := sayRefusedKey.With("k1", status), sayReplaceKey.With("k1")
	const en, zh = "m: the key k1 was refused (401)", "m: 密钥 k1 被拒绝（401）"
	for _, c := range []struct {
		err  error
		want []string
	}{
		{i18n.Advise(problem, remedy), []string{en + "; replace k1", en, "replace k1", zh + "；请换掉 k1", zh, "请换掉 k1"}},
		{i18n.AdviseAfterColon(problem, remedy), []string{en + ": replace k1", en, "replace k1", zh + "：请换掉 k1", zh, "请换掉 k1"}},
		{i18n.AdviseInBrackets(problem, remedy), []string{en + " (replace k1)", en, "replace k1", zh + "（请换掉 k1）", zh, "请换掉 k1"}},
		{i18n.AdviseApart(problem, remedy), []string{en, en, "replace k1", zh, zh, "请换掉 k1"}},
		{
			i18n.AdviseApart(i18n.Cause(i18n.AdviseApart(problem, remedy)), i18n.Plain("a vaguer remedy")),
			[]string{en, en, "replace k1", zh, zh, "请换掉 k1"},
		},
		{problem.Err(), []string{en, en, "", zh, zh, ""}},
	} {
		err := fmt.Errorf("m: %w", c.err)
		if diff := cmp.Diff(c.want, readings(err)); diff != "" || err.Error() != c.want[0] || !errors.Is(err, status) {
			t.Errorf("%v:\n%s", err, diff)
		}

		hide := strings.NewReplacer("k1", "***").Replace
		for i := range c.want {
			c.want[i] = hide(c.want[i])
		}
		hidden := i18n.Rewrite(err, hide)
		if diff := cmp.Diff(c.want, readings(hidden)); diff != "" || errors.Is(hidden, status) {
			t.Errorf("rewritten, %v:\n%s", hidden, diff)
		}
	}
}
