package chat

import (
	"os"
	"testing"

	"github.com/xuri/excelize/v2"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

func TestASpreadsheetRightAfterAQuestionJoinsItsTurn(t *testing.T) {
	r, phone := serve(t, twoVaults+"[wechat]\nsend_gap = \"0s\"\ncaption_wait = \"10m\"\n")
	book := excelize.NewFile()
	defer book.Close()
	if err := book.SetSheetRow("Sheet1", "A1", &[]any{"华东", 1204.5}); err != nil {
		t.Fatal(err)
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}

	phone.Say("{touch=" + r.Path("asked") + "}{wait=" + r.Path("restarted") + `}{mcp=wegate read_document "path":"files/销售.xlsx"}`)
	r.Eventually("the agent has the question", func() bool {
		_, err := os.Stat(r.Path("asked"))
		return err == nil
	})
	phone.Send(ilinktest.File("销售.xlsx", data.Bytes()))
	r.Eventually("the agent is asked again", func() bool { return len(r.Prompts()) == 2 })
	r.Write("restarted", "")

	r.Await(phone, "Part 1 of 1")
	rig.Contains(t, lastPrompt(t, r).Text, "> | 1 | 华东 | 1204.5 |")
	if turns := r.Turns(); len(turns) != 1 {
		t.Errorf("there are %d turns", len(turns))
	}
}
