package php_test

import (
	"testing"

	"goshawk/internal/lang/php"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestGrammar(t *testing.T) { sittertest.Check(t, php.Grammar()) }
