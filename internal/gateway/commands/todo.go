package commands

import (
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var todo = command{
	name: "todo", alias: "待办", audience: owner, takes: words, joined: []string{"todo"}, runsOn: true, yields: true, run: runTodo,
	help:    i18n.Phrase{ZH: "在今天的日记里加一条待办，每行一条", EN: "adds a task to today's note, one for each line"},
	example: i18n.Phrase{ZH: "/待办 买酱油", EN: "/todo buy soy sauce"},
}

var sayWhatToDo = i18n.Phrase{ZH: "请把要做的事写在 /todo 后面。", EN: "Write the task after /todo."}

func runTodo(r *Request) (Outcome, error) {
	return Outcome{Turn: &Turn{Text: r.args, Plan: store.Plan{Capture: true, Task: true}, IfEmpty: r.say(sayWhatToDo)}}, nil
}
