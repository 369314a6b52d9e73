package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

// TestMain lets the test binary stand in for two programs: "python3" with the
// examples' scripts, and "do", whose arguments are things to do.
func TestMain(m *testing.M) {
	program := map[string]func([]string) error{"python3": python, "do": do}[portable.Name()]
	if program == nil {
		rig.Main(m)
	} else if err := program(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

func do(args []string) (err error) {
	for i := 0; i < len(args) && err == nil; i++ {
		verb, arg, _ := strings.Cut(args[i], "=")
		name, text, _ := strings.Cut(arg, ":")
		switch verb {
		case "say":
			fmt.Print(arg)
		case "stdin":
			_, err = io.Copy(os.Stdout, os.Stdin)
		case "args":
			fmt.Printf("%q", args[i+1:])
			return nil
		case "env":
			fmt.Print(os.Getenv(arg))
		case "read":
			var data []byte
			data, err = os.ReadFile(arg)
			fmt.Print(string(data))
		case "write":
			err = os.WriteFile(name, []byte(text), 0o600)
		case "append":
			err = add(name, text)
		case "link": // in place of what is there
			if err = os.RemoveAll(name); err == nil {
				err = os.Symlink(text, name)
			}
		case "keep": // standard input
			data, _ := io.ReadAll(os.Stdin)
			err = add(arg, string(data))
		case "wait":
			for _, missing := os.Stat(arg); missing != nil; _, missing = os.Stat(arg) {
				time.Sleep(10 * time.Millisecond)
			}
		case "needs": // a file, as one needs a service that may be down
			if _, missing := os.Stat(arg); missing != nil {
				os.Exit(75)
			}
		case "flood":
			fmt.Print(strings.Repeat("x", 5<<20))
		default:
			err = errors.New(arg)
		}
	}
	return err
}

func add(name, text string) error {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func python(args []string) error {
	switch args[0] {
	case "stock_server.py":
		server := mcp.NewServer(&mcp.Implementation{Name: "example-stock", Version: "1.0"}, nil)
		server.AddTool(&mcp.Tool{Name: "snapshot", InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				feed, err := os.ReadFile(args[1])
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(feed)}}}, err
			})
		return server.Run(context.Background(), &mcp.StdioTransport{})
	case "second_source.py":
		feed, err := os.ReadFile(args[1])
		fmt.Print(strings.Replace(string(feed), "last", "close", 1))
		return err
	}
	board, err := os.ReadFile("TASKS.md")
	payload, _ := io.ReadAll(os.Stdin)
	task := func(pattern, text string) string {
		return regexp.MustCompile(`(?m)^- \[.\] ` + regexp.MustCompile(pattern).FindString(text) + ` .*`).FindString(string(board))
	}
	test := task(`TEST-\d+`, string(payload))
	fix := task(`FIX-\d+`, test)
	if err != nil || test == "" || fix == "" {
		return errors.New("TASKS.md has no such task")
	}
	if args[1] == "find" {
		fmt.Println(test + "\n" + fix)
		return nil
	}
	if !strings.HasSuffix(args[2], "ACCEPTED") {
		return nil
	}
	tick := func(line string) string { return strings.Replace(line, "[ ]", "[x]", 1) }
	return os.WriteFile("TASKS.md", []byte(strings.NewReplacer(test, tick(test), fix, tick(fix)).Replace(string(board))), 0o600)
}
