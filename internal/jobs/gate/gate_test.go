package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/util/i18n"
)

var now = time.Date(2026, 6, 2, 18, 0, 0, 0, time.FixedZone("CST", 8*3600))

const pricesSchema = `{"type":"object","required":["data"],"properties":{"data":{"type":"object","required":["prices"],
	"properties":{"prices":{"type":"array","minItems":1,"items":{"$ref":"price.json"}}}}}}`

// schemaStep writes schemas into a folder with an awkward name. The first is the step's.
func schemaStep(t testing.TB, schema string) config.Step {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "行情 #1 100%")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"s.json": schema, "price.json": `{"type":"number"}`, "back.json": `{"allOf":[{"$ref":"s.json"}]}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return config.Step{Schema: filepath.Join(dir, "s.json")}
}

// expect checks that err has the wanted words, or is nil if there are none.
func expect(t *testing.T, input string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%.80q: got %v, want %q", input, err, want)
	}
	if err != nil && strings.Contains(cause.Say(i18n.Chinese, err), "%!") {
		t.Errorf("badly worded: %s", cause.Say(i18n.Chinese, err))
	}
}

func judgeAll(t *testing.T, step config.Step, cases map[string]string) {
	t.Helper()
	gates, err := Prepare(step)
	if err != nil {
		t.Fatal(err)
	}
	for output, want := range cases {
		_, err := gates.Judge(output, map[string]string{"first": `{"a/b":[100]}`}, now)
		expect(t, output, err, want)
	}
}

func TestSchema(t *testing.T) {
	judgeAll(t, schemaStep(t, "\ufeff"+pricesSchema), map[string]string{
		`{"data":{"prices":[1,2.5]}}`:          "",
		`{"result":{"market_data":[1]}}`:       `missing properties: ["data"]`,
		`{"data":{"prices":[]}}`:               "minItems",
		`{"data":{"prices":["1"]}}`:            `want "number"`,
		`{"data":{"prices":[1]}} and more`:     "not JSON",
		"<html>":                               "not JSON",
		strings.Repeat("[", 1<<20):             "not JSON",
		`"` + strings.Repeat("长", 1<<16) + `"`: `…`,
	})
	judgeAll(t, schemaStep(t, `{}`), map[string]string{"": "empty", " null\n": "empty", "0": ""})
	for _, draft := range []string{"http://json-schema.org/draft-04/schema#", "http://json-schema.org/schema#", "https://json-schema.org/draft/2019-09/schema"} {
		judgeAll(t, schemaStep(t, `{"$schema":"`+draft+`","required":["a"]}`), map[string]string{`{"a":1}`: "", `{}`: "missing"})
	}
}

func TestSchemasOfOtherDraftsKeepTheirMeaning(t *testing.T) {
	const draft4, draft2019 = `"$schema":"http://json-schema.org/draft-04/schema#",`, `"$schema":"https://json-schema.org/draft/2019-09/schema",`
	for _, c := range []struct{ schema, good, bad string }{
		{draft4 + `"items":{"minimum":0,"exclusiveMinimum":true,"maximum":9,"exclusiveMaximum":false}`, `[9]`, `[0]`},
		{draft4 + `"definitions":{"p":{"type":"number"}},"items":[{"$ref":"#/definitions/p"}]`, `[1]`, `["1"]`},
		{draft2019 + `"items":[{"type":"string"}],"additionalItems":false`, `["a"]`, `["a",1]`},
		{`"items":[{"type":"string"},{"type":"number"}]`, `["a",1]`, `["a",null]`},
		{`"dependencies":{"a":["b"]}`, `{"a":1,"b":1}`, `{"a":1}`},
		{`"dependencies":{"a":{"required":["b"]}}`, `{"c":1}`, `{"a":1}`},
		{`"pattern":"^[\\u4e00-\\u9fa5]+$"`, `"上证"`, `"SSE"`},
		{`"$id":"https://example.com/schemas/s.json","items":{"$ref":"price.json"}`, `[1]`, `["1"]`},
	} {
		judgeAll(t, schemaStep(t, "{"+c.schema+"}"), map[string]string{c.good: "", c.bad: "does not fit"})
	}
}

func TestUnusableSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type":`:                               "not a JSON object",
		`null`:                                   "not a JSON object",
		`{"required":"a"}`:                       "required",
		`{"properties":{"a":{"type":"nubmer"}}}`: "nubmer",
		`{"pattern":"("}`:                        "pattern",
		`{"$ref":"gone.json"}`:                   "gone.json",
		`{"$ref":"http://127.0.0.1/s.json"}`:     "nothing is fetched",
		`{"$ref":"#"}`:                           "back to itself",
		`{"$ref":"back.json"}`:                   "back to itself",
		`{"$defs":{"a":{"$anchor":"x","not":{"$ref":"#x"}}}}`: "back to itself",
		`{"properties":{"type":{"items":{"$ref":"#"}}}}`:      "",
	} {
		_, err := Prepare(schemaStep(t, schema))
		expect(t, schema, err, want)
	}
	_, err := Prepare(config.Step{Schema: filepath.Join(t.TempDir(), "missing.json")})
	expect(t, "no file", err, "missing.json")
}

func TestFresh(t *testing.T) {
	cases := map[string]string{`{}`: "has no /t"}
	for value, want := range map[string]string{
		`"2026-06-02T09:30:00Z"`: "", `"2026-06-02T17:30:00.123+08:00"`: "", `"2026-06-02 17:00"`: "", `"2026/06/02 17:30:05"`: "",
		`"20260602173000"`: "", `1780394400`: "", `1780394400000`: "", `"1780394400.5"`: "",
		`"2026-06-02 17:30:00 +0800"`: "", `"2026-06-02 09:30:00.5+00"`: "", `"2026-06-02 09:30:00 UTC"`: "", `"2026-06-02t09:30:00z"`: "",
		`"Tue, 02 Jun 2026 09:30:00 GMT"`: "", `"20260602T093000Z"`: "", `"2026/6/2 17:30"`: "", `"2026年6月2日 17:30"`: "", `202606021730`: "",
		`1780394400000000`: "", `1780394400000000000`: "", `"06/02/2026 17:30"`: "not a time", `"2026-06-02 17:30:00 CST"`: "not a time",
		`"2026-06-02 16:59"`: "stale: /t is 2026-06-02 16:59, more than 1h ago", `"2026-06-02"`: "stale", `0`: "stale",
		`"2026-06-02T18:00:00Z"`: "future", `"yesterday"`: "not a time", `true`: "not a time", `1e300`: "not a time", `null`: "has no",
	} {
		cases[`{"t":`+value+`}`] = want
	}
	judgeAll(t, config.Step{Fresh: &config.Fresh{Field: "/t", Within: time.Hour}}, cases)
}

func TestAgree(t *testing.T) {
	rule := config.Agree{Field: "/p", Step: "first", OtherField: "/a~1b/0", Tolerance: 0.01}
	judgeAll(t, config.Step{Agree: &rule}, map[string]string{
		`{"p":101}`: "", `{"p":"99.0"}`: "", `{"p":101.01}`: "/p is 101.01, but first has 100, more than 1% apart",
		`{"p":"NaN"}`: "not a number", `{"p":[100]}`: "not a number", `{}`: "has no /p",
	})
	rule.OtherField = "/a~1b/1"
	judgeAll(t, config.Step{Agree: &rule}, map[string]string{`{"p":100}`: "has no first"})
}

func TestSections(t *testing.T) {
	judgeAll(t, config.Step{Sections: []string{"大盘", "## Key risks"}}, map[string]string{
		"# 一、大盘\n\nKEY  RISKS\n---\nfew":     "",
		"# 大盘\n\nKey risks are few.":         "missing: ## Key risks",
		"```\n# 大盘\n```\n## Key risks\ntext": "missing: 大盘",
	})
}

func TestJudgeNamesTheGatesPassed(t *testing.T) {
	step := schemaStep(t, `{}`)
	step.Fresh = &config.Fresh{Field: "/t", Within: time.Hour}
	step.Agree = &config.Agree{Field: "/t", Step: "first", OtherField: "/t"}
	gates, _ := Prepare(step)
	if passed, err := gates.Judge(`{"t":1780394400}`, nil, now); err == nil || !slices.Equal(passed, []string{"schema", "fresh"}) {
		t.Errorf("got %v, %v", passed, err)
	}
}

func TestFieldAndUnfence(t *testing.T) {
	const doc = `{"id":12345678901234567890,"a":[{"s":"x\ny"}],"o":{"k":"<"},"n":null}`
	for path, want := range map[string]string{"id": "12345678901234567890", "a.0.s": "x\ny", "o": `{"k":"<"}`, "n": "", "a.1": "", "id.x": ""} {
		if got, found := Field(doc, strings.Split(path, ".")); got != want || found != (want != "") {
			t.Errorf("%s: got %q, %v", path, got, found)
		}
	}
	if got := Unfence("```json\n{}\n```") + Unfence("see\n```\n1\n```"); got != "{}see\n```\n1\n```" {
		t.Errorf("got %q", got)
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(`{"data":{"prices":[1]},"t":"2026-06-02 17:30"}`, "/t")
	f.Add("# 大盘\nPASS", "/data/prices/0")
	schema, err := Prepare(schemaStep(f, pricesSchema))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, output, pointer string) {
		if _, err := schema.Judge(output, nil, now); err == nil && !strings.Contains(output, "[") {
			t.Errorf("%q has no prices", output)
		}
		doc, _ := decode(output)
		_ = fresh(config.Fresh{Field: pointer}, doc, now)
		_ = agree(config.Agree{Field: pointer, OtherField: pointer}, doc, output)
		_ = sections([]string{pointer}, output)
		if Verdict(output) == nil && !strings.Contains(verdicts().bare(output), "pass") && !strings.Contains(verdicts().bare(output), "通过") {
			t.Errorf("%q passed", output)
		}
	})
}

func TestAnEmptyHeadingIsNoSection(t *testing.T) {
	wanted := []string{"大盘", "风险"}
	for _, report := range []string{"## 大盘\n## 风险\n无", "## 大盘\n\n---\n\n-\n\n<!-- x -->\n\n……\n# 风险\n无", "## 风险\n无\n## 大盘\n### 指数"} {
		expect(t, report, sections(wanted, report), "nothing under these headings: 大盘")
	}
	report := "## 大盘\n### 指数\n- 收涨\n## 风险\n```\n0\n```"
	expect(t, report, sections(wanted, report), "")
}
