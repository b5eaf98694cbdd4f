package report

import (
	"slices"
	"strings"
)

// namedAccount has the name beside the ID, where the organization gave one.
func namedAccount(names map[string]string, id string) string {
	if names[id] == "" {
		return id
	}
	return id + " (" + names[id] + ")"
}

// place is where a gap is. What is empty goes without saying.
type place struct{ account, region string }

// listPlaces names every account once, followed by its regions.
func listPlaces(places []place) string {
	var accounts []string
	for _, ofAccount := range groupInOrder(places, func(p place) string { return p.account }) {
		parts := []string{ofAccount[0].account}
		for _, p := range ofAccount {
			if !slices.Contains(parts, p.region) {
				parts = append(parts, p.region)
			}
		}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		accounts = append(accounts, strings.Join(parts, ", "))
	}
	return strings.Join(accounts, "; ")
}

// withoutPlace lets messages that differ only in their account and region be compared.
func withoutPlace(message, account, region string) string {
	return strings.ReplaceAll(strings.ReplaceAll(message, account, ""), region, "")
}
