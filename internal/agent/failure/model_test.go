package failure

import (
	"strings"
	"testing"

	"wegate/internal/util/i18n"
)

func TestAWrongModelIsNamed(t *testing.T) {
	for message, cause := range map[string]Cause{
		"The supported API model names are deepseek-flash, deepseek-v4-pro, but you passed tiny.": NoModel,
		`model "tiny" not found, try pulling it first`:                                            NoModel,
		"The model `tiny` does not exist or you do not have access to it.":                        NoModel,
		"Not found the model tiny or Permission denied":                                           NoModel,
		"tiny is not a valid model ID":                                                            NoModel,
		"invalid params, unknown model 'tiny' (2013)":                                             NoModel,
		"模型不存在，请检查模型代码。":                                                                          NoModel,

		"registry.ollama.ai/library/tiny does not support tools":                                 NoTools,
		`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`: NoTools,
		"No endpoints found that support tool use.":                                              NoTools,
		"Function call is not supported for this model.":                                         NoTools,
	} {
		e := FromHTTP(400, nil, []byte(message))
		if e.Cause != cause || e.Class != Other {
			t.Errorf("%s is %s, %s; want %s", message, e.Class, e.Cause, cause)
		}
		for _, e.Model = range []string{"tiny", ""} {
			for _, lang := range []i18n.Language{i18n.Chinese, i18n.English} {
				if said := Explain(lang, "local", e, nil); !strings.Contains(said, e.Model) || strings.Contains(said, "/retry") || strings.Contains(said, "%!") {
					t.Errorf("%s is explained as %q", message, said)
				}
			}
		}
	}
}
