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
