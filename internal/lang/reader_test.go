package lang

import (
	"testing"

	"goshawk/internal/facts"
)

func TestAReaderThatPanicsLeavesAFlaggedSearchableFile(t *testing.T) {
	faulty := &Language{read: func(b *facts.Builder) {
		b.Open(facts.Decl{Name: b.Intern("half"), Kind: facts.Function})
		panic("bug")
	}}
	file := new(Reader).Read(faulty, []byte("some text\n"))
	if file.Gap != facts.ParserDied || file.StringCount() != 1 || file.Decls[0].EndLine != 1 {
		t.Errorf("got gap %v, %d strings and declarations %+v", file.Gap, file.StringCount(), file.Decls)
	}
}
