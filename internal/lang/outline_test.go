package lang_test

import (
	"strings"
	"testing"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/lang/token"
)

// TestOutlines checks the token reader on languages whose grammar may give up.
func TestOutlines(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.cpp", "namespace n {\ntemplate <class T>\nclass API A : B<T> {\n void f() const { if (x) { g(); } }\n void p();\n};\nint A::h(int)\n{ R\"x(})x\"; }\n}",
			"Module n 1-9, Class n.A 3-6, Method n.A.f 4-4, Method n.A.h 7-8"},
		{"A.java", "@Tag(1)\nclass A {\n A() { }\n int f() throws E { return new B() { }; }\n Class<?> c = A.class;\n}\nrecord R(int x) { }",
			"Class A 1-6, Method A.A 3-3, Method A.f 4-4, Class R 7-7"},
		{"a.ts", "export class A { f(): T { `${ {a: '}'} }`; /}/ } }\nconst g = async (x) => {\n}\nfunction* h() { function i() {} }",
			"Class A 1-1, Method A.f 1-1, Function g 2-3, Function h 4-4, Function h.i 4-4"},
		{"a.kt", "data class A(val x: Int)\nfun <T> List<T>.f() = \"${g(\"}\")}\"\nobject B {\n fun h() { }\n}",
			"Class A 1-1, Method List.f 2-2, Class B 3-5, Method B.h 4-4"},
		{"a.php", "<?php\nClass A {\n FUNCTION f($class) { echo <<<E\n}\nE;\n }\n}\nfunction g() { ?>it's<?php }",
			"Class A 2-7, Method A.f 3-6, Function g 8-8"},
		{"a.rs", "struct A;\nimpl<'a> T for A {\n fn f(&'a self) -> Vec<u8> { r#\"}\"#; '}' }\n}\nmod m { fn g() {} }",
			"Struct A 1-1, Extension - 2-4, Method A.f 3-3, Module m 5-5, Function m.g 5-5"},
		{"a.py", "class A:\n    @tag\n    async def f(self,\n  x):\n        '''\ndef no(): pass'''\n\ndef g(): pass\nx = 1",
			"Class A 1-6, Method A.f 2-6, Function g 8-8"},
		{"a.rb", "module M\n  class A < B\n    def self.f?(x)\n      <<~E\ndef no\n      E\n    end\n  end\nend",
			"Module M 1-9, Class M.A 2-8, Method M.A.f? 3-7"},
	} {
		var b facts.Builder
		b.Reset([]byte(c.text))
		token.Reader(lang.Detector{}.Detect(c.file, nil).ID)(&b)
		var got []string
		for line := range strings.Lines(showDecls(b.Finish(), b.Source)) {
			got = append(got, strings.Join(strings.Fields(line)[:3], " "))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.file, got, c.want)
		}
	}
}
