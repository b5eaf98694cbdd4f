package gate

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

// callOf is the key under which OPA caches a call of one function.
func callOf(arguments ...int) ast.Ref {
	key := ast.Ref{ast.MustParseTerm("data.example.function")}
	for _, argument := range arguments {
		key = append(key, ast.IntNumberTerm(argument))
	}
	return key
}

func cached(cache *forgetfulCache, key ast.Ref) string {
	result, _ := cache.Get(key)
	if result == nil {
		return "nothing"
	}
	return result.String()
}

func TestTheCacheForgetsOnlyCallsThatAreNotAskedFor(t *testing.T) {
	cache := newForgetfulCache()
	rule, asked, idle := ast.MustParseRef("data.example.rule"), callOf(-1), callOf(-2)
	for _, key := range []ast.Ref{rule, asked, idle} {
		cache.Put(key, ast.BooleanTerm(true))
	}
	for i := range 3 * callsPerGeneration {
		cache.Put(callOf(i), ast.NullTerm())
		if cached(cache, asked) != "true" {
			t.Fatalf("a call in use was forgotten after %d others", i)
		}
	}
	if got := cached(cache, rule); got != "true" {
		t.Errorf("the rule has %s", got)
	}
	if got := cached(cache, idle); got != "nothing" {
		t.Errorf("the idle call has %s", got)
	}
}

func TestTheCacheNeverAnswersForAnotherCall(t *testing.T) {
	cache := newForgetfulCache()
	kept, other := callOf(0, 31), callOf(1, 0)
	if hashOfCall(kept) != hashOfCall(other) {
		t.Fatal("this test needs two calls with one hash")
	}
	cache.Put(kept, ast.BooleanTerm(true))
	if got := cached(cache, other); got != "nothing" {
		t.Errorf("got %s", got)
	}
}

func TestTheCacheKeepsEachWithApart(t *testing.T) {
	cache := newForgetfulCache()
	cache.Put(callOf(1), ast.IntNumberTerm(1))

	cache.Push()
	if got := cached(cache, callOf(1)); got != "nothing" {
		t.Errorf("inside the with, got %s", got)
	}
	cache.Put(callOf(1), ast.IntNumberTerm(2))
	cache.Pop()

	if got := cached(cache, callOf(1)); got != "1" {
		t.Errorf("after the with, got %s", got)
	}
}
