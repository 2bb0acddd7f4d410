package vectors

import "strings"

// Abbreviates reports whether a word is another with some letters left out, but not the first.
func Abbreviates(short, long string) bool {
	if short[0] != long[0] {
		return false
	}
	for _, letter := range short {
		var found bool
		if _, long, found = strings.Cut(long, string(letter)); !found {
			return false
		}
	}
	return true
}

// Opposed reports whether two terms name opposite things, by a prefix or by
// custom. Their vectors cannot tell, as opposites keep the same company.
func Opposed(a, b string) bool {
	if negates(a, b) || negates(b, a) {
		return true
	}
	switch min(a, b) + " " + max(a, b) {
	case "get set", "get put", "read write", "reader writer", "readabl writabl", "load save", "load store", "close open", "start stop",
		"begin end", "end start", "add remov", "add delet", "creat delet", "creat destroy", "delet insert", "insert remov", "pop push",
		"after befor", "first last", "max min", "maximum minimum", "max minimum", "maximum min", "next previous", "next prev",
		"left right", "hide show", "receiv send", "recv send", "rx tx", "login logout", "with without", "absolut relat",
		"fals true", "fail success", "failur success", "input output", "client server", "lower upper", "high low", "down up",
		"larg small", "big small", "larger smaller", "largest smallest", "long short", "new old", "acquir releas", "alloc free",
		"accept reject", "allow deni", "negat posit", "backward forward", "download upload", "bottom top", "privat public":
		return true
	}
	return false
}

// negates reports whether a is b under a negating prefix, as unlock is, or with its own turned round, as decode is.
func negates(a, b string) bool {
	const root = 3 // a prefix can move the end of a stem: serial, deseri
	for _, prefixes := range [...][2]string{{"un", ""}, {"in", ""}, {"im", ""}, {"non", ""}, {"dis", ""}, {"de", ""},
		{"de", "en"}, {"dis", "en"}, {"de", "in"}, {"ex", "in"}, {"ex", "im"}, {"de", "at"}, {"de", "a"}, {"out", "in"}} {
		x, negated := strings.CutPrefix(a, prefixes[0])
		y, plain := strings.CutPrefix(b, prefixes[1])
		if negated && plain && min(len(x), len(y)) >= root && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x)) {
			return true
		}
	}
	return false
}
