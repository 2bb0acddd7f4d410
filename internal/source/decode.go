package source

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffLength is how far git, too, looks for the NUL that marks a binary file.
const sniffLength = 8000

// decoder turns a file's bytes into its text.
type decoder struct {
	// legacy is the encoding of files that have no byte order mark and are not UTF-8.
	legacy encoding.Encoding
	// wide is set if text in that encoding holds NUL bytes.
	wide bool
}

// CheckEncoding reports whether a name is fit for Options.Encoding.
func CheckEncoding(name string) error {
	_, err := newDecoder(name)
	return err
}

func newDecoder(name string) (decoder, error) {
	name = strings.ToLower(cmp.Or(name, "utf-8"))
	for _, spelling := range []string{name, strings.NewReplacer("-", "", "_", "").Replace(name)} {
		if found, err := htmlindex.Get(spelling); err == nil && found != encoding.Replacement {
			return decoder{legacy: found, wide: strings.HasPrefix(name, "utf-16")}, nil
		}
	}
	return decoder{}, fmt.Errorf("unknown encoding %q; use a name such as utf-8, latin1, windows-1251, shift_jis, gbk or utf-16le", name)
}

// isBinary judges a file by its first bytes.
func (d decoder) isBinary(head []byte) bool {
	return hasNUL(head) && !d.wide && !hasBOM16(head) || bytes.HasPrefix(head, []byte("%PDF-"))
}

func hasNUL(data []byte) bool { return bytes.IndexByte(data[:min(len(data), sniffLength)], 0) >= 0 }

func hasBOM16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// text decodes the content of a file and hides its secrets. It may reuse and overwrite data.
func (d decoder) text(file string, data []byte) Text {
	if d.isBinary(data) {
		return Text{Skip: Binary}
	}
	var text Text
	if bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) || !utf8.Valid(data) || d.wide && hasNUL(data) {
		decoded, _, err := transform.Bytes(unicode.BOMOverride(d.legacy.NewDecoder()), data)
		if err != nil || hasNUL(decoded) {
			return Text{Skip: Binary}
		}
		const replacement = "\uFFFD"
		decoded = bytes.ToValidUTF8(decoded, []byte(replacement))
		text.Undecodable = bytes.Count(decoded, []byte(replacement)) > bytes.Count(data, []byte(replacement))
		data = decoded
	}
	text.Bytes = hideSecrets(file, unifyLineEnds(data))
	return text
}

// unifyLineEnds rewrites CRLF as LF, in place. A lone CR ends a line only in a
// file without any LF, as elsewhere git and compilers do not count it.
func unifyLineEnds(data []byte) []byte {
	first := bytes.IndexByte(data, '\r')
	if first < 0 {
		return data
	}
	if bytes.IndexByte(data, '\n') < 0 {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	out, rest := data[:first], data[first:]
	for {
		line, after, found := bytes.Cut(rest, []byte("\r\n"))
		if out = append(out, line...); !found {
			return out
		}
		out, rest = append(out, '\n'), after
	}
}
