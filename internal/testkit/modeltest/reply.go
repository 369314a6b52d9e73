package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// object is JSON on its way out.
type object map[string]any

// response writes one Reply in the dialect of its Request.
type response struct {
	Reply
	w      http.ResponseWriter
	id     string
	model  string
	stream bool
}

func (s *Server) write(w http.ResponseWriter, req Request, reply Reply) {
	r := response{Reply: reply, w: w, id: fmt.Sprint(s.ids.Add(1)), model: req.Model, stream: req.Stream}
	r.Calls = nil
	for _, c := range reply.Calls {
		r.Calls = append(r.Calls, c.resolve(req))
	}
	if r.stream {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	switch req.Dialect {
	case Anthropic:
		r.anthropic()
	case Responses:
		r.responses()
	case Chat:
		r.chat()
	case Gemini:
		r.gemini()
	}
}

func writeJSON(w http.ResponseWriter, v object) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(marshal(v))
}

// data sends an event without a name, if the reply is streamed.
func (r response) data(v object) {
	if r.stream {
		fmt.Fprintf(r.w, "data: %s\n\n", marshal(v))
		_ = http.NewResponseController(r.w).Flush()
	}
}

// event sends a named event, if the reply is streamed.
func (r response) event(name string, v object) {
	if r.stream {
		fmt.Fprintf(r.w, "event: %s\n", name)
		v["type"] = name
		r.data(v)
	}
}

// whole sends the reply in one piece, if it is not streamed.
func (r response) whole(v object) {
	if !r.stream {
		writeJSON(r.w, v)
	}
}

func (r response) callID(i int) string { return fmt.Sprintf("call_%s_%d", r.id, i) }

// ending picks a dialect's word for how the reply ends.
func (r response) ending(whole, truncated string) string {
	if r.Truncated {
		return truncated
	}
	return whole
}

// halves cuts text in two, so that clients have to join deltas.
func halves(text string) []string {
	runes := []rune(text)
	switch len(runes) {
	case 0:
		return nil
	case 1:
		return []string{text}
	}
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func (r response) anthropic() {
	message := object{"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": r.model,
		"content": []object{}, "usage": object{"input_tokens": r.InputTokens, "output_tokens": 0}}
	r.event("message_start", object{"message": message})
	var content []object
	block := func(start object, field string, whole any, deltaType, deltaField string, pieces []string) {
		index := len(content)
		r.event("content_block_start", object{"index": index, "content_block": start})
		for _, piece := range pieces {
			r.event("content_block_delta", object{"index": index, "delta": object{"type": deltaType, deltaField: piece}})
		}
		r.event("content_block_stop", object{"index": index})
		start[field] = whole
		content = append(content, start)
	}
	if r.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": "x"}, "thinking", r.Thinking, "thinking_delta", "thinking", halves(r.Thinking))
	}
	if r.Text != "" {
		block(object{"type": "text", "text": ""}, "text", r.Text, "text_delta", "text", halves(r.Text))
	}
	stop := r.ending("end_turn", "max_tokens")
	for i, c := range r.Calls {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": r.callID(i), "name": c.Name, "input": object{}},
			"input", json.RawMessage(c.arguments()), "input_json_delta", "partial_json", halves(c.arguments()))
	}
	usage := object{"input_tokens": r.InputTokens, "output_tokens": r.OutputTokens}
	r.event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	r.event("message_stop", object{})
	message["content"], message["stop_reason"], message["usage"] = content, stop, usage
	r.whole(message)
}

func (r response) responses() {
	result := object{"id": "resp_" + r.id, "object": "response", "model": r.model}
	r.event("response.created", object{"response": result})
	output := []object{}
	done := func(item object) {
		r.event("response.output_item.done", object{"output_index": len(output), "item": item})
		output = append(output, item)
	}
	if r.Thinking != "" {
		done(object{"type": "reasoning", "id": "rs_" + r.id, "summary": []object{{"type": "summary_text", "text": r.Thinking}}})
	}
	if r.Text != "" {
		item := object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{}}
		r.event("response.output_item.added", object{"output_index": len(output), "item": item})
		for _, piece := range halves(r.Text) {
			r.event("response.output_text.delta", object{"item_id": item["id"], "output_index": len(output), "content_index": 0, "delta": piece})
		}
		item["content"] = []object{{"type": "output_text", "text": r.Text}}
		done(item)
	}
	for i, c := range r.Calls {
		item := object{"type": "function_call", "call_id": r.callID(i), "name": c.Name, "arguments": c.arguments()}
		if c.script != "" {
			item = object{"type": "custom_tool_call", "call_id": r.callID(i), "name": c.Name, "input": c.script}
		}
		if c.Namespace != "" {
			item["namespace"] = c.Namespace
		}
		done(item)
	}
	result["status"], result["output"] = "completed", output
	result["usage"] = object{"input_tokens": r.InputTokens, "output_tokens": r.OutputTokens, "total_tokens": r.InputTokens + r.OutputTokens}
	if r.Truncated {
		result["status"], result["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	r.event(r.ending("response.completed", "response.incomplete"), object{"response": result})
	r.whole(result)
}

func (r response) chat() {
	envelope := func(kind string, choice object) object {
		choice["index"] = 0
		return object{"id": "chatcmpl-" + r.id, "object": kind, "created": 1, "model": r.model, "choices": []object{choice}}
	}
	delta := func(d object) { r.data(envelope("chat.completion.chunk", object{"delta": d})) }
	message := object{"role": "assistant", "content": r.Text}
	delta(object{"role": "assistant"})
	if r.Thinking != "" {
		delta(object{"reasoning_content": r.Thinking})
		message["reasoning_content"] = r.Thinking
	}
	for _, piece := range halves(r.Text) {
		delta(object{"content": piece})
	}
	finish := r.ending("stop", "length")
	var calls []object
	for i, c := range r.Calls {
		call := object{"index": i, "id": r.callID(i), "type": "function", "function": object{"name": c.Name, "arguments": ""}}
		delta(object{"tool_calls": []object{call}})
		for _, piece := range halves(c.arguments()) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
		call["function"] = object{"name": c.Name, "arguments": c.arguments()}
		calls = append(calls, call)
		finish, message["tool_calls"] = "tool_calls", calls
	}
	last := envelope("chat.completion", object{"message": message, "finish_reason": finish})
	if r.stream {
		last = envelope("chat.completion.chunk", object{"delta": object{}, "finish_reason": finish})
	}
	last["usage"] = object{"prompt_tokens": r.InputTokens, "completion_tokens": r.OutputTokens, "total_tokens": r.InputTokens + r.OutputTokens}
	r.data(last)
	r.whole(last)
	if r.stream {
		fmt.Fprint(r.w, "data: [DONE]\n\n")
	}
}

func (r response) gemini() {
	var parts []object
	if r.Thinking != "" {
		parts = append(parts, object{"text": r.Thinking, "thought": true})
	}
	for _, piece := range halves(r.Text) {
		parts = append(parts, object{"text": piece})
	}
	for _, c := range r.Calls {
		parts = append(parts, object{"functionCall": object{"name": c.Name, "args": json.RawMessage(c.arguments())}})
	}
	for ; r.stream && len(parts) > 1; parts = parts[1:] {
		r.data(object{"candidates": []object{{"content": object{"role": "model", "parts": parts[:1]}}}})
	}
	last := object{
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": r.ending("STOP", "MAX_TOKENS")}},
		"usageMetadata": object{"promptTokenCount": r.InputTokens, "candidatesTokenCount": r.OutputTokens,
			"totalTokenCount": r.InputTokens + r.OutputTokens},
	}
	r.data(last)
	r.whole(last)
}
