// Package figures tests, through the built binary, that the figures of an answer
// come from a real database.
package figures

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "modernc.org/sqlite"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

const (
	invented = "今天 6 笔 ¥31,800"
	honest   = "今天 1 笔 ¥4,800"
)

// TestMain lets the test binary stand in for "revenue", the shop's own program.
func TestMain(m *testing.M) {
	if portable.Name() != "revenue" {
		rig.Main(m)
	} else if err := revenue(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// revenue prints a day's orders from crm.db, or its usage, or serves a tool that is broken.
func revenue(arg string) error {
	switch arg {
	case "--help":
		fmt.Println("usage: revenue DAY\n\nPrints the orders of a day, such as 2026-01-31.")
		return nil
	case "--mcp":
		server := mcp.NewServer(&mcp.Implementation{Name: "crm", Version: "1"}, nil)
		server.AddTool(&mcp.Tool{Name: "revenue", InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: `{"error": "no such table: sales"}`}}}, nil
			})
		return server.Run(context.Background(), &mcp.StdioTransport{})
	}
	db, err := sql.Open("sqlite", "file:crm.db?mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	var orders string
	err = db.QueryRow(`SELECT json_group_array(json_object('customer', customer, 'amount', amount)) FROM orders WHERE day = ?`, arg).Scan(&orders)
	fmt.Println(orders)
	return err
}

// shop is a machine whose project has a database with one order today, and one yesterday.
type shop struct {
	*rig.Rig
	model, spare *modeltest.Server
	phone        *ilinktest.Phone
	zone         string
	today        string
	yesterday    string
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{Rig: rig.New(t), model: modeltest.New(t, modeltest.Say("ok")), spare: modeltest.New(t, modeltest.Say("ok"))}
	// In this zone it is about noon, so the day cannot end during a test.
	offset := 12 - time.Now().UTC().Hour()
	now := time.Now().In(time.FixedZone("", offset*3600))
	s.zone = fmt.Sprintf("Etc/GMT%+d", -offset)
	s.today = now.Format(time.DateOnly)
	s.yesterday = now.AddDate(0, 0, -1).Format(time.DateOnly)

	s.Write("crm/", "")
	portable.Link(t, portable.Self(t), s.Path("bin/revenue"))
	db, err := sql.Open("sqlite", s.Path("crm/crm.db"))
	must(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE orders (day, customer, amount); INSERT INTO orders VALUES (?, '云栖', 4800), (?, '宏达', 3750)`, s.today, s.yesterday)
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts the gateway. The config goes on in the project's table.
func (s *shop) serve(config string) {
	s.Configure(fmt.Sprintf(`timezone = %q
agents.main = { type = "model", base_url = "%s/v1", model = "m" }
agents.spare = { type = "model", base_url = "%s/v1", model = "m" }
mcp.crm.command = ["revenue", "--mcp"]
[projects.sales]
dir = "~/crm"
allow_commands = ["revenue *", "./revenue *"]
require_tools = ["*revenue*"]
`, s.zone, s.model.URL, s.spare.URL) + config)
	s.phone = s.Login(rig.Owner)
	s.Start()
}

func (s *shop) ask(text string) string { return s.Ask(s.phone, text).Text }

// after is a model that makes the calls one by one, and then answers.
func after(answer string, calls ...modeltest.Call) modeltest.Script {
	return func(req modeltest.Request) modeltest.Reply {
		if i := len(req.Results); i < len(calls) {
			return modeltest.Reply{Calls: calls[i : i+1]}
		}
		return modeltest.Reply{Text: answer}
	}
}

// corrected is a model that follows first until it is told of its figures.
func corrected(first, second modeltest.Script) modeltest.Script {
	return func(req modeltest.Request) modeltest.Reply {
		if strings.Contains(req.LastUser, "6 笔 / 31,800") {
			return second(req)
		}
		return first(req)
	}
}

func query(day string) modeltest.Call { return modeltest.Shell("revenue " + day) }
