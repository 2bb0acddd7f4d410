package java_test

import (
	"testing"

	"goshawk/internal/lang/java"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, java.Grammar()) }
