package adopt

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Two states that manage one reservation undo each other's changes, and either can cancel it.
// So any sign of another manager is believed, unless the user says otherwise.

const (
	stackTag = "aws:cloudformation:stack-name"
	tools    = `terraform|opentofu|tofu|terragrunt|pulumi|crossplane|cloudformation|cdk|cdktf|ansible|tf`

	managedByProvider = "A state already manages it: it has this provider's tags. " +
		"If that state is lost, add --lost-state or --take ID."
)

var (
	wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)
	notAWord  = regexp.MustCompile(`[^a-z0-9]+`)
	// managerKey is a key whose value says what made a resource, such as ManagedBy or app.kubernetes.io/managed-by.
	managerKey = regexp.MustCompile(`\b((managed|created|provisioned|deployed|maintained) ?(by|with|via)?|` +
		`provisioner|ia ?c|tool|automation|origin|source)$`)
	// toolKey is a key that is itself about a tool, such as Terraform or tf_workspace.
	toolKey = regexp.MustCompile(`^((managed|created) (by )?)?(` + tools + `)` +
		`( (managed|workspace|module|repo|repository|state|stack|project|path|kind|name)\b.*)?$`)
	toolName = regexp.MustCompile(`\b(` + tools + `|cloud formation)\b`)
	denial   = regexp.MustCompile(`^(false|no|none|0|n a|not\b.*)$`)
)

// inWords spells ManagedBy, managed_by and MANAGED-BY alike.
func inWords(text string) string {
	spaced := strings.ToLower(wordBreak.ReplaceAllString(text, "$1 $2"))
	return strings.TrimSpace(notAWord.ReplaceAllString(spaced, " "))
}

// namesATool reports whether a tag says that a tool manages its resource.
func namesATool(key, value string) bool {
	key, value = inWords(key), inWords(value)
	if denial.MatchString(value) {
		return false
	}
	return toolKey.MatchString(key) || managerKey.MatchString(key) && toolName.MatchString(value)
}

func hasProviderTags(tags map[string]string) bool {
	keys := []string{reservation.TagName, reservation.TagAttempt, reservation.TagSource, reservation.TagFill}
	for _, key := range keys {
		if tags[key] != "" {
			return true
		}
	}
	return false
}

// managedElsewhere says what else manages a resource that goes by these IDs, or is empty if nothing seems to.
func (a *adoption) managedElsewhere(ids []string, tags map[string]string) string {
	claim := a.claimOn(ids)
	switch {
	case claim != "":
		return claim
	case overlap(a.spec.Take, ids), a.spec.Undeclared.has(ids):
		return ""
	case tags[stackTag] != "":
		return fmt.Sprintf("The CloudFormation stack %s manages it. "+
			"Once the stack has let go of it, with DeletionPolicy: Retain, add --take ID.", tags[stackTag])
	case hasProviderTags(tags) && a.spec.LostState:
		// A tag such as ManagedBy=terraform is then of the state that was lost.
		return ""
	case hasProviderTags(tags):
		return managedByProvider
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if namesATool(key, tags[key]) {
			return fmt.Sprintf("Its tag %s=%s says that something else manages it. If nothing does, add --take ID.",
				key, tags[key])
		}
	}
	return ""
}

// LeavesOutManaged reports whether anything was left out for having this provider's tags.
func (e *Estate) LeavesOutManaged() bool {
	return slices.ContainsFunc(e.LeftOut, func(left LeftOut) bool { return left.Reason == managedByProvider })
}

// claimOn is what a state file or the existing configuration says. No flag overrides those.
func (a *adoption) claimOn(ids []string) string {
	for _, id := range ids {
		claim := a.spec.Claims[id]
		if claim == "" && a.spec.Into != nil {
			claim = a.spec.Into.claims[id]
		}
		if claim != "" {
			return claim
		}
	}
	return ""
}

// usersTags are those that go in the argument tags. The provider keeps the others as they are.
func usersTags(tags map[string]string) map[string]string {
	own := maps.Clone(tags)
	maps.DeleteFunc(own, func(key, _ string) bool { return reservation.IsReservedTag(key) })
	return own
}

const noRoomForName = "It has all the 50 tags that AWS allows, and the provider needs one for its name. Remove a tag."

func hasRoomForName(tags map[string]string) bool {
	count := 0
	for key := range tags {
		if !strings.HasPrefix(key, "aws:") && key != reservation.TagName {
			count++
		}
	}
	return count < reservation.MaxTags
}
