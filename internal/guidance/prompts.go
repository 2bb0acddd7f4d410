package guidance

import "fmt"

// Prompt is a task that a user can pick from the client's menu. It has one optional argument.
type Prompt struct {
	Name, Title, Description string
	Argument, ArgumentHelp   string
	// Tools are those that it cannot do without.
	Tools       []string
	task, given string
}

// Prompts returns the MCP prompts.
func Prompts() []Prompt {
	return []Prompt{{
		Name: "explore_codebase", Title: "Explore a codebase", Description: "Explain how this project, or one topic in it, is built, with citations.",
		Argument: "topic", ArgumentHelp: "a feature, folder or question; the whole project if left out",
		Tools: []string{"get_architecture", "locate", "trace_path", "read"},
		given: "Keep to this topic: %q.",
		task: `Explain how this codebase works, using Goshawk's tools.

1. Call get_architecture for its parts and entry points.
2. Call locate for each main job that the code does.
3. Follow the most important flow from its entry point with trace_path.
4. Read the few ranges that your explanation rests on.

Give a short map: the parts, the main flow step by step, and where a newcomer should start. Cite path:start-end for each claim, and name any gap that the notes report.`,
	}, {
		Name: "review_change_impact", Title: "Review a change's impact", Description: "Find what the current changes could break, and the tests to run.",
		Argument: "since", ArgumentHelp: "a revision or date to compare with; the default branch if left out",
		Tools: []string{"detect_changes", "trace_path", "search_code", "read"},
		given: "Give detect_changes this value for since: %q.",
		task: `Review what the current changes could break, using Goshawk's tools. Change no file.

1. Call detect_changes for the changed symbols, what depends on them and the tests.
2. Read each changed symbol. Where its signature or behaviour changed, call trace_path inbound and read the call sites, unresolved ones too.
3. Call search_code for each name that was removed or renamed.

List the risks, worst first, each with path:start-end and what would go wrong. Then list the tests to run, and the changed code that no test reaches.`,
	}}
}

// Text is the message for an argument, which may be empty.
func (p Prompt) Text(argument string) string {
	if argument == "" {
		return p.task
	}
	return p.task + "\n\n" + fmt.Sprintf(p.given, argument)
}
