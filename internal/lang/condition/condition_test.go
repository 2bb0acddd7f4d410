package condition

import "testing"

func TestHolds(t *testing.T) {
	symbols := map[string]Symbol{"TWO": {Always, 2, true}, "ZERO": {Always, 0, true}, "SET": {Defined: Always}, "UNSET": {Defined: Never}}
	for line, want := range map[string]Truth{
		"+@ZERO": Always, "+ZERO": Never, "-@UNSET\n": Always, "+UNSET": Never, "+SET": Maybe, "+@OTHER": Maybe,
		"+@OTHER||TWO": Always, "+@OTHER&&!TWO": Never, "+TWO||ZERO&&ZERO": Always, "+!(TWO||OTHER)": Never,
		"+TWO==2": Always, "+TWO!=2": Never, "+TWO>=2L": Always, "+TWO>2": Never, "+TWO<0x10": Always, "+TWO<=1": Never, "+TWO==3": Never,
		"+UNSET==8": Maybe, "+@UNSET&&UNSET!=0": Never, "+f(a,(b))": Maybe, "+f(a)||TWO": Always,
		"+TWO-2": Maybe, "+(TWO-2)||ZERO": Maybe, "+ZERO?1:0": Maybe, "+TWO<<1": Maybe, "+(": Maybe, "+": Maybe,
	} {
		if got := Holds(line, func(name string) Symbol { return symbols[name] }); got != want {
			t.Errorf("Holds(%q) = %d, want %d", line, got, want)
		}
	}
}

func FuzzHolds(f *testing.F) {
	f.Add("(@_WIN32||__GNUC__>=4)&&!f(x)")
	f.Fuzz(func(t *testing.T, test string) {
		if Holds("+"+test, OnLinux) != -Holds("-"+test, OnLinux) {
			t.Errorf("%q and its negation agree", test)
		}
	})
}
