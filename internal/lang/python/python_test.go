package python_test

import (
	"testing"

	"goshawk/internal/lang/python"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, python.Grammar()) }
