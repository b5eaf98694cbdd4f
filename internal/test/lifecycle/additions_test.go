package lifecycle_test

import (
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// mostResources keeps a sequence quick, and its steps on the same few resources.
const mostResources = 5

var (
	purchaseAdditions = []action{
		{"add a reservation", 5, adding(newReservation)},
		{"add a future reservation", 2, adding(newFuture)},
		{"add a block", 2, adding(newBlock)},
	}
	arrangementAdditions = []action{
		{"add a topology", 7, adding(newTopology)},
		{"add a loan", 1, adding(newLoan)},
		{"add a share", 1, addShare},
		{"add a group", 1, adding(newGroup)},
	}
	additions = slices.Concat(purchaseAdditions, arrangementAdditions)
)

// adding makes a step of a function that returns a new resource, or nil if it cannot make one.
func adding(newResource func(*world, step) *resource) func(*world, step) string {
	return func(w *world, s step) string {
		r := newResource(w, s)
		if r == nil || len(w.config.resources) >= mostResources {
			return ""
		}
		return w.config.add(r)
	}
}

func (w *world) inDays(days int) time.Time {
	return w.cloud.Now().Truncate(time.Hour).AddDate(0, 0, days)
}

func newReservation(w *world, s step) *resource {
	r := &resource{typeName: reservation}
	r.instanceType = pick([]string{"g5.12xlarge", "g6.12xlarge"}, s.target)
	r.zone = "us-east-1a"
	r.count = 6 + s.size
	if s.target >= 5 {
		r.end = w.inDays(10)
	}
	return r
}

func newFuture(w *world, s step) *resource {
	r := &resource{typeName: future}
	r.instanceType = "g5.12xlarge"
	r.zone = "us-east-1a"
	r.count = 6 + s.size
	r.start = w.inDays(pick([]int{6, 10, 10, 70}, s.target))
	r.days = 14
	if s.target >= 6 {
		r.end = r.start.AddDate(0, 0, 30)
	}
	return r
}

func newBlock(w *world, s step) *resource {
	r := &resource{typeName: block, options: map[string]string{"max_upfront_fee": "1000000"}}
	r.instanceType = "p5.48xlarge"
	r.count = 1 + s.size%4
	r.days = pick([]int{2, 7, 14}, s.target)
	if s.size >= 4 {
		r.start = w.inDays(5)
	}
	return r
}

func newTopology(w *world, s step) *resource {
	// A future reservation can be split only after its commitment, so it is seldom tried before then.
	source := pick(those(w.config.of(resizableTypes...), func(r *resource) bool {
		splittable := r.is(reservation) || s.size == 7 || r.start.AddDate(0, 0, r.days).Before(w.cloud.Now())
		return splittable && !w.config.hasDependent(r, topology)
	}), s.target)
	if source == nil {
		return nil
	}
	r := &resource{typeName: topology, source: source, slices: map[string]slice{"a": {count: 1 + s.size%3}}}
	if s.size >= 3 {
		r.slices["b"] = slice{count: 2, principal: pick([]string{"", testenv.Staging}, s.size)}
	}
	return r
}

func newLoan(w *world, s step) *resource {
	source := pick(those(w.config.of(reservation), func(r *resource) bool {
		return r.end.IsZero() && !w.config.hasDependent(r, loan)
	}), s.target)
	if source == nil {
		return nil
	}
	return &resource{typeName: loan, source: source, terms: terms{count: 1 + s.size%3}}
}

// addShare shares inside the organization, or outside it with an accepter.
func addShare(w *world, s step) string {
	member := pick(w.config.of(reservation, block), s.target)
	if member == nil || len(w.config.resources) >= mostResources {
		return ""
	}
	r := &resource{typeName: share, members: []*resource{member}, terms: terms{principal: testenv.Staging}}
	if member.is(block) || s.size%2 == 0 {
		return w.config.add(r)
	}
	r.principal = testenv.Outsider
	r.options = map[string]string{"allow_external_principals": "true"}
	return w.config.add(r) + "\n" + w.config.add(&resource{typeName: accepter, source: r})
}

func newGroup(w *world, s step) *resource {
	members := w.config.of(purchaseTypes...)
	if len(members) == 0 {
		return nil
	}
	return &resource{typeName: group, members: members[s.target%len(members):]}
}

func (c *configuration) hasDependent(source *resource, typeName string) bool {
	return slices.ContainsFunc(c.of(typeName), func(r *resource) bool { return r.source == source })
}
