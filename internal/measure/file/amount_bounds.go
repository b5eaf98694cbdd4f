package file

import (
	"fmt"
	"regexp"
)

// bound is a count that may be in the right unit, and is above what was in use or is nothing to commit to.
type bound struct {
	says string
	// words are in its name. With those of mayBeUsage too, there is only a doubt.
	words, mayBeUsage *regexp.Regexp
}

var bounds = []bound{{
	says:  "what is reserved",
	words: regexp.MustCompile(`\b(reserved|reservations?|committed|commitments?|purchased|ris?|odcrs?)\b`),
	// A scheduler calls the GPUs that it has handed out reserved.
	mayBeUsage: regexp.MustCompile(`\b(used|usage|in use|running|(gpu|v?cpu)s? reserved|resource reservation)\b`),
}, {
	says:  "a peak",
	words: regexp.MustCompile(`\b(peak|max|maximum|highest|high water|p9\d+)\b`),
	// PromQL's max by (node) is across replicas, and not over time.
	mayBeUsage: regexp.MustCompile(`\bmax (by|without)\b`),
}, {
	says:       "what was wanted",
	words:      regexp.MustCompile(`\b(desired|target|planned|forecast|forecasted|projected)\b`),
	mayBeUsage: regexp.MustCompile(`\b(used|in use|running)\b`),
}}

// boundIn is what a name says that its count is, other than usage. It may be empty.
func boundIn(name string) (says string, isSure bool) {
	if mentionsSpot(name) {
		return "Spot", true
	}
	words := wordsOf(name)
	for _, b := range bounds {
		if !b.words.MatchString(words) {
			continue
		}
		says = b.says
		if !b.mayBeUsage.MatchString(words) {
			return says, true
		}
	}
	return says, false
}

// objectionToBound may be empty. A job holds what it reserves, so there such a name is only a doubt.
func (s *sheet) objectionToBound(name string) string {
	says, isSure := boundIn(name)
	if !isSure || s.holdsJobs() {
		return ""
	}
	return fmt.Sprintf("its name says that it is %s: export a count of what was in use", says)
}

// doubtBounds adds a caveat for each name of an amount that may be a bound, and was not refused.
func (s *sheet) doubtBounds(names ...string) {
	for _, name := range names {
		if says, _ := boundIn(name); says != "" {
			s.caveats = append(s.caveats, fmt.Sprintf(
				"By its name, %q may be %s. If it is more than what was in use, the floor is too high.", name, says))
		}
	}
}
