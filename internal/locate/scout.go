package locate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"goshawk/internal/model"
)

// scout is Tier 1: a loop of tool calls that ends with a submission.
type scout struct{ *work }

const (
	submitTool = "submit_citations"
	scoutOrder = "If a candidate answers the question, call " + submitTool + " with its number. If none does, search first."
	// maxIdleTurns is how many turns in a row may bring nothing new.
	maxIdleTurns = 2
)

func scoutTools() []model.Tool {
	tools := []model.Tool{{
		Name: submitTool, Description: "Give the numbers of the candidates that answer the question, best first",
		Parameters: json.RawMessage(`{"type":"object","properties":{"citations":{"type":"array","items":{"type":"integer"}}},"required":["citations"]}`),
	}}
	for _, s := range searches() {
		properties := map[string]any{}
		for _, name := range s.params {
			properties[name] = map[string]string{"type": "string"}
			if name == "start" || name == "end" {
				properties[name] = map[string]string{"type": "integer"}
			}
		}
		schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": s.params[:1]}) // plain data
		tools = append(tools, model.Tool{Name: s.name, Description: s.help, Parameters: schema})
	}
	return tools
}

func (s scout) explore(ctx context.Context) ([]reference, error) {
	talk := s.converse(model.Request{Messages: opening(s.briefing("", s.question, s.library.seeds()), scoutOrder), Tools: scoutTools(), MaxTokens: 200})
	// Remembering every call finds loops of any length.
	asked := map[string]bool{}
	for idle := 0; idle < maxIdleTurns; {
		reply, err := talk.next(ctx)
		switch {
		case err != nil:
			return nil, err
		case reply.CutOff:
			return nil, spent("was cut off")
		case len(reply.Calls) == 0:
			return nil, spent("called no tool")
		}
		idle++
		turn := []model.Message{reply.Message}
		for _, call := range reply.Calls {
			var given arguments
			_ = json.Unmarshal(call.Arguments, &given) // malformed arguments stay nil
			if call.Name == submitTool && given["citations"] != nil {
				return references(given["citations"]), nil
			}
			found, err := s.answer(ctx, call.Name, given, asked)
			result := clipLines(found.String(), talk.resultBytes(len(reply.Calls)))
			if _, over := errors.AsType[spent](err); over {
				return nil, err
			} else if err != nil {
				result = fmt.Sprintf("error: %.200v", err)
			} else {
				idle = 0
			}
			turn = append(turn, model.Message{Role: model.Result, CallID: call.ID, Content: result})
		}
		talk.turns = append(talk.turns, turn)
	}
	return nil, spent("kept making repeated or malformed calls")
}

func (s scout) answer(ctx context.Context, name string, given arguments, asked map[string]bool) (finding, error) {
	all := searches()
	at := slices.IndexFunc(all, func(offered search) bool { return offered.name == name })
	key := fmt.Sprint(name, given)
	switch {
	case given == nil:
		return finding{}, errors.New("the arguments must be a JSON object")
	case name == submitTool:
		return finding{}, errors.New(`give "citations", a list of numbers`)
	case at < 0:
		return finding{}, errors.New("there is no such tool")
	case asked[key]:
		return finding{}, errors.New("you have asked that already; ask something else or call " + submitTool)
	}
	asked[key] = true
	return s.look(ctx, all[at], given, s.config.Rows)
}

func (s scout) salvage(ctx context.Context) ([]reference, error) { return s.choose(ctx, trusted) }
