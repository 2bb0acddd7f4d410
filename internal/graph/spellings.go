package graph

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// wholeNames returns every name that a pattern such as ^(Open|Close)$ can match, so that each can be looked up.
// It returns nil for a pattern that is not anchored at both ends, or that spells many names.
func wholeNames(pattern *regexp.Regexp) []string {
	if pattern == nil {
		return nil
	}
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	names := spellings(tree.Simplify())
	for i, spelled := range names {
		if !strings.HasPrefix(spelled, textStart) || !strings.HasSuffix(spelled, textEnd) {
			return nil
		}
		names[i] = strings.NewReplacer(textStart, "", textEnd, "").Replace(spelled)
	}
	return names
}

const (
	// Bytes that are in no literal, as those are UTF-8, stand for the anchors.
	textStart, textEnd = "\xfe", "\xff"
	maxSpellings       = 64
)

// spellings returns the texts that an expression matches, or nil if they are not a few.
func spellings(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpBeginText:
		return []string{textStart}
	case syntax.OpEndText:
		return []string{textEnd}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpLiteral:
		// U+FFFD also matches a byte that is not UTF-8.
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, '\uFFFD') {
			return []string{string(re.Rune)}
		}
	case syntax.OpCharClass:
		for span := range slices.Chunk(re.Rune, 2) {
			if span[1] > '~' {
				return nil
			}
			for r := span[0]; r <= span[1]; r++ {
				texts = append(texts, string(r))
			}
		}
	case syntax.OpQuest:
		if texts = spellings(re.Sub[0]); texts != nil {
			texts = append(texts, "")
		}
	case syntax.OpCapture, syntax.OpAlternate:
		for _, part := range re.Sub {
			some := spellings(part)
			if texts = append(texts, some...); some == nil {
				return nil
			}
		}
	case syntax.OpConcat:
		texts = []string{""}
		for _, part := range re.Sub {
			texts = everyJoin(texts, spellings(part))
		}
	}
	if len(texts) > maxSpellings {
		return nil
	}
	return texts
}

func everyJoin(heads, tails []string) (joined []string) {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}
