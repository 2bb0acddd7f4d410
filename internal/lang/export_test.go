package lang

import "goshawk/internal/facts"

// ReadHere is Read without a worker, so that a fuzzer sees what the grammars' handlers do.
func (r *Reader) ReadHere(language *Language, text []byte) *facts.File {
	if file := r.readAlone(language, text); file != nil {
		return file
	}
	if file := r.parseHere(language, text); file != nil {
		return file
	}
	return r.readWith(language.read, text, facts.TooComplex)
}
