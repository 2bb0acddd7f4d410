package ruby_test

import (
	"testing"

	"goshawk/internal/lang/ruby"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, ruby.Grammar()) }
