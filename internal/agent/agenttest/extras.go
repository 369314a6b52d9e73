package agenttest

import (
	"context"
	"errors"
	"strings"

	acp "github.com/coder/acp-go-sdk"
)

// How a directive can end a prompt early.
var (
	errNotAgreed = errors.New("the plan or question was refused")
	errCut       = errors.New("the model's limit was reached")
)

// extra obeys the directives that only the scripted ACP agent has.
func (a *acpAgent) extra(s acpSession, d Directive, callID string) (string, error) {
	switch d.Verb {
	case "plan":
		_, err := a.consult(s, object{"toolCallId": callID, "kind": "switch_mode", "rawInput": object{"plan": d.Arg}}, "exit_plan_mode")
		return "", err
	case "question":
		return a.question(s, d.Arg, callID)
	case "steered":
		type response struct{ Messages []string }
		r, err := acp.SendRequest[response](a.conn, context.Background(), "craft/drainMidTurnQueue", object{"sessionId": s.id})
		return "steered " + strings.Join(r.Messages, " ") + ";", err
	case "model":
		return "model=" + s.model + ";", nil
	case "later":
		a.update(s.id, object{
			"sessionUpdate": "agent_message_chunk",
			"content":       object{"type": "text", "text": d.Arg},
			"_meta":         object{"source": "background_notification_response"},
		})
		return "", a.conn.SendNotification(context.Background(), "_qwencode/end_turn", object{"sessionId": s.id})
	}
	return "", errCut
}

func (a *acpAgent) question(s acpSession, spec, callID string) (string, error) {
	parts := strings.Split(spec, "|")
	var options []object
	for _, label := range parts[1:] {
		options = append(options, object{"label": label})
	}
	input := object{"questions": []object{{"question": parts[0], "options": options}}}
	v, err := a.consult(s, object{"toolCallId": callID, "kind": "think", "rawInput": input}, "ask_user_question")
	if err != nil {
		return "", err
	}
	return "chose " + v.Answers[0] + ";", nil
}

func (a *acpAgent) consult(s acpSession, call object, tool string) (verdict, error) {
	call["_meta"] = object{"toolName": tool}
	v := a.request(s.id, call)
	if !v.allowed() {
		return v, errNotAgreed
	}
	a.update(s.id, object{"sessionUpdate": "tool_call_update", "toolCallId": call["toolCallId"], "status": "completed"})
	return v, nil
}
