package gate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func TestTheParserAgreesWithOPAs(t *testing.T) {
	t.Parallel()
	texts := [][]byte{
		[]byte(`{"a": 1, "a": [2], "b": {"": null}, "c": [[], {}, [[]], "[]", true, "true", false]}`),
		[]byte(` [1, "1", 1.0, -1e3, 12345678901234567890123, "\u00e9\ud83d\ude00\n", "\ud83d", "` + "\xff" + `"] `),
	}
	plans, _ := filepath.Glob(filepath.Join("testdata", "plans", "*", "*.json"))
	if len(plans) == 0 {
		t.Fatal("there are no plans")
	}
	for _, plan := range plans {
		text, err := os.ReadFile(plan)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text)
	}
	for _, text := range texts {
		want, err := ast.ValueFromReader(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := parseJSON(text)
		if err != nil || got.String() != want.String() || got.Value.Hash() != want.Hash() {
			t.Errorf("%.200s gave %.200v, %v", text, got, err)
		}
	}
}
