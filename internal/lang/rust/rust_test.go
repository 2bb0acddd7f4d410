package rust_test

import (
	"testing"

	"goshawk/internal/lang/rust"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, rust.Grammar()) }
