package cpp_test

import (
	"testing"

	"goshawk/internal/lang/cpp"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, cpp.Grammar()) }
