package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// tally counts the steps and outcomes, so that a generator that has stopped reaching one is noticed.
type tally map[string]int

const (
	planRefused      = "outcome: a plan was refused"
	applySucceeded   = "outcome: an apply succeeded"
	applyFailed      = "outcome: an apply failed"
	applyKilled      = "outcome: an apply was killed"
	faultMet         = "outcome: an apply met a fault"
	savedPlanApplied = "outcome: a saved plan was applied"
	planConfirmed    = "outcome: the plan after an apply was checked"
	countRestored    = "outcome: a count was restored"
	gapWarned        = "outcome: a gap was warned of"
	blockAbandoned   = "outcome: a block was abandoned"
	destroyed        = "outcome: a destroy finished"
)

func (t tally) add(other tally) {
	for name, count := range other {
		t[name] += count
	}
}

// expectedOfPurchases lists what a full run of TestSequences must have.
func expectedOfPurchases() []string {
	expected := []string{
		planRefused, applySucceeded, applyFailed, applyKilled, faultMet, savedPlanApplied,
		planConfirmed, countRestored, gapWarned, blockAbandoned, destroyed,
		"ledger " + string(sandbox.Displaced), string(driver.CreateThenDelete) + " " + block,
		string(driver.CreateThenDelete) + " " + reservation, string(driver.DeleteThenCreate) + " " + reservation,
	}
	for _, each := range those(actions, func(a action) bool { return a.weight > 0 }) {
		expected = append(expected, each.kind)
	}
	for _, each := range switches {
		expected = append(expected, "switch "+each.name)
	}
	for _, doubt := range sandbox.Doubts {
		expected = append(expected, "doubt "+string(doubt))
	}
	for _, event := range moneyEvents {
		expected = append(expected, "ledger "+string(event))
	}
	for _, typeName := range allTypes {
		expected = append(expected, "create "+typeName, "delete "+typeName)
	}
	for _, typeName := range taggedTypes {
		expected = append(expected, "update "+typeName, "import "+typeName)
	}
	return expected
}

func (t tally) String() string {
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&table, "%8d  %s\n", t[name], name)
	}
	return table.String()
}
