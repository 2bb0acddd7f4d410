package encoder

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"goshawk/internal/encoder/gguf"
)

// Pinned is an encoder on Hugging Face whose every byte is known beforehand.
type Pinned struct {
	Repository, Revision string
	// Sources are the publisher's files, and Weights is what convert makes of them.
	Sources []File
	Weights File

	convert func(io.Writer, fs.FS) error
}

// File is a name and the content that it must have.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Default returns the encoder that fetch-model installs. docs/ask.md says why it was chosen.
func Default() Pinned {
	return Pinned{
		Repository: "ibm-granite/granite-embedding-small-english-r2",
		Revision:   "2ab6fa8ea2d674564defd37171ae19079b864b33",
		Sources: []File{
			{"config.json", 1315, "154518e6452854eb11123ce433d165f2773437aa0f36935d2204249b2c327198"},
			{"tokenizer.json", 3_583_228, "6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30"},
			{"model.safetensors", 95_332_048, "dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f"},
		},
		Weights: File{"granite-embedding-small-english-r2.gguf", 153_742_016, "99d63ae8378fe4261f528e8f0e6bb836bc3fe50966df17190b61ddcacc60fdfb"},
		convert: gguf.FromModernBERT,
	}
}

// Name tells these weights from any others.
func (p Pinned) Name() string { return p.Repository + "@" + p.Weights.SHA256[:12] }

// Path returns where the weights are kept.
func (p Pinned) Path(dataDir string) string { return filepath.Join(dataDir, "models", p.Weights.Name) }

// IsInstalled reports whether the weights are in their place. It does not read them.
func (p Pinned) IsInstalled(dataDir string) bool {
	info, err := os.Stat(p.Path(dataDir))
	return err == nil && info.Size() == p.Weights.Size
}

// check says why the file at a path is not this one, if it is not.
func (f File) check(path string) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() != f.Size {
		return fmt.Errorf("%s has %d bytes, not %d", f.Name, info.Size(), f.Size)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.SHA256 {
		return fmt.Errorf("%s has the SHA-256 %s, not the pinned %s", f.Name, sum, f.SHA256)
	}
	return nil
}
