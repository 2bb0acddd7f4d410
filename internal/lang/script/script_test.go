package script_test

import (
	"testing"

	"goshawk/internal/lang/script"
	"goshawk/internal/lang/sitter/sittertest"
)

func TestTypeScript(t *testing.T) { sittertest.Check(t, script.TypeScript()) }

func TestTSX(t *testing.T) { sittertest.Check(t, script.TSX()) }
