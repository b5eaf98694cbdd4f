package gate

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// callsPerGeneration is how many new results of functions are kept before the oldest are forgotten.
const callsPerGeneration = 4096

// forgetfulCache is OPA's cache of results, but it keeps a function's result only for as long as it is asked for.
// OPA's own keeps every call, and so every step of every resource, which is most of the memory of a large plan.
type forgetfulCache struct {
	// VirtualCache holds the values of rules, which are few.
	topdown.VirtualCache
	// frames has one item for each `with` that is being evaluated, after the first.
	frames []*recentCalls
}

// recentCalls holds results by the hash of their call. One that is asked for again moves back among the young.
type recentCalls struct{ young, old map[int]call }

type call struct {
	// key is the function and its arguments.
	key    ast.Ref
	result *ast.Term
}

func newForgetfulCache() *forgetfulCache {
	return &forgetfulCache{VirtualCache: topdown.NewVirtualCache(), frames: []*recentCalls{{}}}
}

func (c *forgetfulCache) Push() {
	c.VirtualCache.Push()
	c.frames = append(c.frames, &recentCalls{})
}

func (c *forgetfulCache) Pop() {
	c.VirtualCache.Pop()
	c.frames = c.frames[:len(c.frames)-1]
}

func (c *forgetfulCache) Get(key ast.Ref) (result *ast.Term, isUndefined bool) {
	if !isCall(key) {
		return c.VirtualCache.Get(key)
	}
	calls, hash := c.frames[len(c.frames)-1], hashOfCall(key)
	if found := calls.young[hash]; found.key.Equal(key) {
		return found.result, false
	}
	if found := calls.old[hash]; found.key.Equal(key) {
		calls.keep(hash, found)
		return found.result, false
	}
	return nil, false
}

func (c *forgetfulCache) Put(key ast.Ref, result *ast.Term) {
	if !isCall(key) {
		c.VirtualCache.Put(key, result)
		return
	}
	// OPA reuses the key's memory.
	c.frames[len(c.frames)-1].keep(hashOfCall(key), call{key: slices.Clone(key), result: result})
}

func (r *recentCalls) keep(hash int, made call) {
	if r.young == nil || len(r.young) >= callsPerGeneration {
		r.old, r.young = r.young, make(map[int]call, len(r.young))
	}
	r.young[hash] = made
}

// A call's key starts with the whole path of its function, where a rule's starts with `data`.
func isCall(key ast.Ref) bool {
	_, startsWithPath := key[0].Value.(ast.Ref)
	return startsWithPath
}

// OPA's own hash is a sum, which would be the same for f(a, b) and f(b, a).
func hashOfCall(key ast.Ref) int {
	hash := 0
	for _, term := range key {
		hash = hash*31 + term.Hash()
	}
	return hash
}
