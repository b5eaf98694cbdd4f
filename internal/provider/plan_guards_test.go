package provider_test

import (
	"fmt"
	"testing"
)

func TestAProtectedSourceCountsItsBorrower(t *testing.T) {
	stories{
		"a destroy and a replacement": func(s story) {
			config := serving("protect_in_use = true") + loan(2)
			s.apply(config)
			s.plan(config, "-destroy")
			s.occupyNewest(1)
			s.says(s.planRefuses(config, "has lent is in use", "-destroy"), "protect_in_use is set")
			s.planRefuses(config, "has lent is in use", "-replace="+servingAddress)
			s.apply(serving() + loan(2))
			s.destroy()
		},
	}.onOneCLI(t)
}

func TestWhatOneAddressImportsAnotherNeverDestroys(t *testing.T) {
	const bothWays = "is both destroyed and kept"
	importing := func(address, id string) string { return hcl("import", "to = "+address, fmt.Sprintf("id = %q", id)) }
	next := renamed(serving(), "serving", "next")
	stories{
		"a reservation": func(s story) {
			s.apply(serving())
			imported := next + importing("capacity_reservation.next", s.id("serving"))
			s.says(s.planRefuses(imported, bothWays), "moved { from = capacity_reservation.OLD")
			s.planRefuses(serving()+imported, bothWays, "-replace="+servingAddress)
			s.apply(serving() + imported)
			s.planRefuses(next, bothWays)
			s.run("state", "rm", servingAddress)
			s.apply(next)
			s.holds(4)
			s.destroy()
		},
		"a loan": func(s story) {
			s.apply(serving() + loan(2))
			live := s.cloud.Live()
			imported := renamed(loan(2), "training", "next") + importing("capacity_loan.next", live[len(live)-1].ID)
			s.planRefuses(serving()+imported, bothWays)
		},
		"a rename with -target": func(s story) {
			s.apply(serving())
			out := s.refuses(next, "add a moved block", "-target=capacity_reservation.next")
			s.says(out, "to = capacity_reservation.serving", fmt.Sprintf("id = %q", s.id("serving")), "Add @us-east-1")
		},
	}.onEachCLI(t)
}
