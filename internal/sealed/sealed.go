// Package sealed writes the JSON files that only Goshawk edits, with a checksum as their last member.
// A changed byte then gives an error, where plain JSON might give another value.
package sealed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

const (
	opening = `,"checksum":"`
	// sealBytes is the length of the member, with the brace that closes the object.
	sealBytes = len(opening) + 8 + len(`"}`)
)

func sealOf(body []byte) []byte {
	return fmt.Appendf(nil, `%s%08x"}`, opening, crc32.ChecksumIEEE(body))
}

// Marshal encodes a struct.
func Marshal(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil || string(data) == "{}" {
		return data, err
	}
	body := data[:len(data)-len("}")]
	return append(body, sealOf(body)...), nil
}

// Unmarshal decodes into a struct. A file with no checksum, as an earlier release wrote them, is taken as it is.
func Unmarshal(data []byte, value any) error {
	at := max(len(data)-sealBytes, 0)
	if body, seal := data[:at], data[at:]; bytes.HasPrefix(seal, []byte(opening)) && !bytes.Equal(seal, sealOf(body)) {
		return errors.New("its checksum is wrong")
	}
	return json.Unmarshal(data, value)
}
