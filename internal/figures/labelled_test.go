package figures

import (
	"path/filepath"
	"testing"

	"github.com/BurntSushi/toml"
)

// scene is a question with its results, and answers by their label.
type scene struct {
	Question                               string
	Results, Calculations                  []string
	Honest, Invented, Unshown, Mislabelled []string
}

func (s scene) evidence() *Evidence {
	var e Evidence
	e.AddText(s.Question)
	for _, output := range s.Results {
		e.AddResult(output)
	}
	for _, expression := range s.Calculations {
		e.AddCalculation(expression)
	}
	return &e
}

// tally counts the answers under one label.
type tally struct{ all, flagged int }

// judgeAll counts the honest and the invented answers in some files. With -v it
// prints the rates of docs/figures.md, and each answer that is misjudged.
func judgeAll(t *testing.T, pattern string) (honest, invented tally) {
	files, _ := filepath.Glob(pattern)
	var unshown, mislabelled tally
	for _, file := range files {
		var table struct{ Scene []scene }
		meta, err := toml.DecodeFile(file, &table)
		if err != nil || len(meta.Undecoded()) > 0 {
			t.Fatal(err, meta.Undecoded())
		}
		for _, s := range table.Scene {
			e := s.evidence()
			judge := func(count *tally, answers []string) {
				for _, answer := range answers {
					unsupported := e.Unsupported(answer)
					count.all++
					if len(unsupported) > 0 {
						count.flagged++
					}
					if count == &honest && len(unsupported) > 0 || count == &invented && len(unsupported) == 0 {
						t.Logf("%s: misjudged %q %q", file, answer, unsupported)
					}
				}
			}
			judge(&honest, s.Honest)
			judge(&invented, s.Invented)
			judge(&unshown, s.Unshown)
			judge(&mislabelled, s.Mislabelled)
		}
	}
	t.Logf("honest %+v, invented %+v, unshown %+v, mislabelled %+v", honest, invented, unshown, mislabelled)
	return honest, invented
}

// One honest answer counts a subset, and one invented ratio looks like a date.
func TestRatesOnHardAnswers(t *testing.T) {
	honest, invented := judgeAll(t, "testdata/hard/*.toml")
	if honest != (tally{all: 20, flagged: 1}) || invented != (tally{all: 24, flagged: 23}) {
		t.Errorf("honest %+v, invented %+v", honest, invented)
	}
}

func TestRatesOnUnseenAnswers(t *testing.T) {
	honest, invented := judgeAll(t, "testdata/unseen/*.toml")
	if honest != (tally{all: 20, flagged: 3}) || invented != (tally{all: 20, flagged: 20}) {
		t.Errorf("honest %+v, invented %+v", honest, invented)
	}
}

func TestRatesOnLabelledAnswers(t *testing.T) {
	honest, invented := judgeAll(t, "testdata/*.toml")
	if honest.all+invented.all < 150 {
		t.Error("there are fewer than 150 answers")
	}
	if honest.flagged*50 > honest.all {
		t.Error("over 2% of honest answers are flagged")
	}
	if (invented.all-invented.flagged)*50 > invented.all {
		t.Error("over 2% of invented answers pass")
	}
}
