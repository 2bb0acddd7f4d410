package gguf

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

const (
	architecture = "modern-bert"
	// firstTokenPooling makes a text's vector that of its first token.
	firstTokenPooling = 2
	vocabularyTensor  = "token_embd.weight"
)

// The types of a token.
const (
	normalToken  = 1
	controlToken = 3
	addedToken   = 4
)

type config struct {
	Layers      int     `json:"num_hidden_layers"`
	Heads       int     `json:"num_attention_heads"`
	Width       int     `json:"hidden_size"`
	InnerWidth  int     `json:"intermediate_size"`
	Context     int     `json:"max_position_embeddings"`
	Window      int     `json:"local_attention"`
	GlobalEvery int     `json:"global_attn_every_n_layers"`
	GlobalTheta float32 `json:"global_rope_theta"`
	LocalTheta  float32 `json:"local_rope_theta"`
	Epsilon     float32 `json:"norm_eps"`
	Vocabulary  int     `json:"vocab_size"`
	First       int     `json:"cls_token_id"`
	Last        int     `json:"sep_token_id"`
	Pad         int     `json:"pad_token_id"`
}

type tokenizer struct {
	Model struct {
		Vocab  map[string]int
		Merges [][]string
	}
	Added []struct {
		ID      int
		Content string
		Special bool
	} `json:"added_tokens"`
}

// FromModernBERT converts a folder's config.json, tokenizer.json and model.safetensors, which the caller has verified.
func FromModernBERT(w io.Writer, folder fs.FS) error {
	var c config
	var t tokenizer
	for name, into := range map[string]any{"config.json": &c, "tokenizer.json": &t} {
		text, err := fs.ReadFile(folder, name)
		if err == nil {
			err = json.Unmarshal(text, into)
		}
		if err != nil {
			return err
		}
	}
	tensors, err := readTensors(folder)
	if err != nil {
		return err
	}
	return write(w, append(c.settings(), t.settings(c)...), tensors)
}

func (c config) settings() []setting {
	return []setting{
		{"general.architecture", architecture},
		{architecture + ".block_count", c.Layers},
		{architecture + ".context_length", c.Context},
		{architecture + ".embedding_length", c.Width},
		{architecture + ".feed_forward_length", c.InnerWidth},
		{architecture + ".attention.head_count", c.Heads},
		{architecture + ".attention.layer_norm_epsilon", c.Epsilon},
		{architecture + ".attention.causal", false},
		{architecture + ".attention.sliding_window", c.Window},
		{architecture + ".attention.sliding_window_pattern", c.GlobalEvery},
		{architecture + ".rope.freq_base", c.GlobalTheta},
		{architecture + ".rope.freq_base_swa", c.LocalTheta},
		{architecture + ".rope.scaling.type", "none"},
		{architecture + ".pooling_type", firstTokenPooling},
	}
}

func (t tokenizer) settings(c config) []setting {
	tokens, types := make([]string, c.Vocabulary), slices.Repeat([]int32{normalToken}, c.Vocabulary)
	for token, id := range t.Model.Vocab {
		tokens[id] = token
	}
	for _, added := range t.Added {
		tokens[added.ID], types[added.ID] = added.Content, addedToken
		if added.Special {
			types[added.ID] = controlToken
		}
	}
	merges := make([]string, len(t.Model.Merges))
	for i, pair := range t.Model.Merges {
		merges[i] = strings.Join(pair, " ")
	}
	return []setting{
		{"tokenizer.ggml.model", "gpt2"},
		{"tokenizer.ggml.pre", architecture},
		{"tokenizer.ggml.tokens", tokens},
		{"tokenizer.ggml.token_type", types},
		{"tokenizer.ggml.merges", merges},
		{"tokenizer.ggml.bos_token_id", c.First},
		{"tokenizer.ggml.eos_token_id", c.Last},
		{"tokenizer.ggml.seperator_token_id", c.Last}, // the format spells it so
		{"tokenizer.ggml.padding_token_id", c.Pad},
		{"tokenizer.ggml.add_bos_token", true},
		{"tokenizer.ggml.add_eos_token", true},
	}
}

func readTensors(folder fs.FS) ([]tensor, error) {
	data, err := fs.ReadFile(folder, "model.safetensors")
	if err != nil {
		return nil, err
	}
	stored, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, err
	}
	rename := strings.NewReplacer("embeddings.tok_embeddings", "token_embd", "embeddings.norm", "token_embd_norm",
		"final_norm", "output_norm", "layers.", "blk.", "attn.Wqkv", "attn_qkv", "attn.Wo", "attn_output",
		"mlp_norm", "ffn_norm", "mlp.Wi", "ffn_up", "mlp.Wo", "ffn_down")
	byName := map[string]tensor{}
	for _, named := range stored.Tensors() {
		view := named.TensorView
		if view.DType() != safetensors.BF16 {
			return nil, fmt.Errorf("the tensor %s is not of bfloat16", named.Name)
		}
		t := tensor{name: rename.Replace(named.Name), shape: view.Shape(), elements: bfloat16Elements, data: view.Data()}
		// Every processor is quick with float32. The vocabulary is only looked up.
		if t.name != vocabularyTensor {
			t.elements, t.data = float32Elements, widen(t.data)
		}
		byName[t.name] = t
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b tensor) int { return strings.Compare(a.name, b.name) }), nil
}

// widen is exact: a bfloat16 is the upper half of a float32.
func widen(halves []byte) []byte {
	whole := make([]byte, 2*len(halves))
	for i := 0; i < len(halves); i += 2 {
		whole[2*i+2], whole[2*i+3] = halves[i], halves[i+1]
	}
	return whole
}
