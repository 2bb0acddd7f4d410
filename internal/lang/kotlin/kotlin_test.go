package kotlin_test

import (
	"testing"

	"goshawk/internal/lang/kotlin"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, kotlin.Grammar()) }
