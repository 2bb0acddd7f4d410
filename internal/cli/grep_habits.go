package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// addGrepHabits accepts, unlisted, the switches that people bring from grep to the verb of that name.
func addGrepHabits(flags *pflag.FlagSet) {
	habits := pflag.NewFlagSet("", pflag.ContinueOnError)
	for name, short := range map[string]string{"recursive": "r", "dereference-recursive": "R", "with-filename": "H",
		"skip-binary": "I", "fixed-strings": "F", "line-number": ""} {
		habits.BoolP(name, short, true, "")
	}
	habits.BoolFuncP("files-with-matches", "l", "", func(string) error { return flags.Set("mode", "files") })
	for name, short := range map[string]string{"after-context": "A", "before-context": "B"} {
		habits.FuncP(name, short, "", func(value string) error {
			lines, err := strconv.Atoi(value)
			if earlier, _ := flags.GetInt("context"); err != nil || lines < earlier {
				return err
			}
			return flags.Set("context", value)
		})
	}
	for name, sign := range map[string]string{"include": "", "exclude": "!", "exclude-dir": "!"} {
		habits.Func(name, "", func(glob string) error { return flags.Set("file-pattern", sign+glob) })
	}
	habits.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(habits)
	globs := flags.Lookup("file-pattern")
	globs.Value = joined{globs.Value}
}

// joined is a flag whose values add up, with commas between them.
type joined struct{ pflag.Value }

func (j joined) Set(value string) error {
	return j.Value.Set(strings.TrimPrefix(j.String()+","+value, ","))
}

// withoutLineNumbers turns grep's -n into -H, which changes nothing. With a number after it and no -r beside it, it is the limit.
func withoutLineNumbers(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		letters, isSwitch := strings.CutPrefix(args[i], "-")
		if !isSwitch || strings.Trim(letters, "nrRHIFlEiw") != "" {
			continue
		}
		isLimit := strings.HasSuffix(letters, "n") && !strings.ContainsAny(letters, "rR") && i+1 < len(args) && isNumber(args[i+1])
		if !isLimit {
			args[i] = strings.ReplaceAll(args[i], "n", "H")
		}
	}
	return args
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}
