package kotlin_test

import (
	"testing"

	"goshawk/internal/facts"
	"goshawk/internal/lang/kotlin"
	"goshawk/internal/lang/sitter"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, kotlin.Grammar()) }

// The grammar's scanner seeks the white space after an annotation past the end of the text.
func TestAnnotationAtTheVeryEnd(t *testing.T) {
	var parser sitter.Parser
	defer parser.Close()
	var b facts.Builder
	b.Reset([]byte("class A {\n  val a = 1\n  @JvmField @Jvm"))
	if !parser.Read(kotlin.Grammar(), &b) || b.Finish().Gap != facts.SyntaxErrors {
		t.Errorf("gap is %q, want syntax errors", b.Gap)
	}
}
