package main

import (
	"context"
	"os"

	"wegate/internal/util/i18n"
)

var sayPressEnter = i18n.Phrase{ZH: "按回车键关闭窗口。", EN: "Press Enter to close this window."}

// inOwnWindow runs a command for Windows's Explorer, whose window closes with the
// process. A double click gives no arguments, and means start. Unless that ends
// well, hold keeps what was printed in view.
func inOwnWindow(args []string, run func(args []string) int, hold func()) int {
	doubleClicked := len(args) == 0
	if doubleClicked {
		args = []string{"start"}
	}
	status := run(args)
	if status != 0 || !doubleClicked {
		hold()
	}
	return status
}

// awaitEnter returns at once if nobody is there to press it.
func awaitEnter() {
	if atTerminal() {
		p := printerTo(os.Stderr)
		ask(context.Background(), p, p.Say(sayPressEnter))
	}
}
