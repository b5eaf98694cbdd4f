package accounts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const idDigits = 12

var (
	onlyDigits = regexp.MustCompile(`^[0-9]+$`)
	// A spreadsheet shows a long number so, and saves it rounded.
	scientific = regexp.MustCompile(`^[0-9](\.[0-9]+)?[eE]\+?[0-9]+$`)
	// IAM allows any printable character in a path, and fewer in a name.
	roleName = regexp.MustCompile(`^([!-~]+/)?[\w+=,.@-]{1,64}$`)
)

// ParseIDs reads lists of account IDs as people type and paste them, and gives each ID once, in order.
// IDs are separated by commas, semicolons, lines or spaces. One may be grouped, as in 1111-2222-3333 or 1111 2222 3333.
func ParseIDs(lists []string) ([]string, error) {
	var ids []string
	separator := func(r rune) bool { return strings.ContainsRune(",;\r\n", r) }
	for _, entry := range strings.FieldsFunc(strings.Join(lists, ","), separator) {
		found, err := parseEntry(entry)
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	if len(ids) == 0 {
		return nil, errors.New("names no account: give IDs of 12 digits, separated by commas")
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// parseEntry reads IDs that have only spaces between them.
func parseEntry(entry string) ([]string, error) {
	const groupDigits, groupsInID = 4, 3
	notAGroup := func(field string) bool { return len(field) != groupDigits }
	fields := strings.Fields(strings.Map(withoutDecoration, entry))
	var ids []string
	for len(fields) > 0 {
		taken := 1
		if len(fields) >= groupsInID && !slices.ContainsFunc(fields[:groupsInID], notAGroup) {
			taken = groupsInID
		}
		id := strings.Join(fields[:taken], "")
		err := checkID(id, strings.TrimSpace(entry))
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
		fields = fields[taken:]
	}
	return ids, nil
}

// withoutDecoration drops dashes, quotes and invisible marks such as a BOM.
func withoutDecoration(r rune) rune {
	if unicode.In(r, unicode.Dash, unicode.Quotation_Mark, unicode.Cf) {
		return -1
	}
	return r
}

func checkID(id, typed string) error {
	// An ID that lost more zeros than this is likelier to be some other mistake.
	const mostLostZeros = 3
	missing := idDigits - len(id)
	switch {
	case scientific.MatchString(id):
		return fmt.Errorf("has %q, a number that a spreadsheet has rounded: copy the ID again as text", typed)
	case !onlyDigits.MatchString(id):
		return fmt.Errorf("has %q, which is not an account ID: use its 12 digits", typed)
	case missing > 0 && missing <= mostLostZeros:
		return fmt.Errorf("has %s, with %d digits, and an account ID has 12. If it lost a leading zero, write %s",
			id, len(id), strings.Repeat("0", missing)+id)
	case missing != 0:
		return fmt.Errorf("has %q, which is not an account ID: use 12 digits for each, with commas between", typed)
	}
	return nil
}

// ParseRole reads a role's name, with its path if it has one.
func ParseRole(typed string) (string, error) {
	role := strings.TrimSpace(typed)
	_, name, isARN := strings.Cut(role, ":role/")
	if isARN {
		return "", fmt.Errorf("is the ARN of one account's role: give only its name, %s, which is used in each", name)
	}
	role = strings.TrimPrefix(role, "role/")
	role = strings.TrimPrefix(role, "/")
	if !roleName.MatchString(role) {
		return "", fmt.Errorf("%q is not the name of a role: write it like CapacityReader or ops/CapacityReader", typed)
	}
	return role, nil
}
