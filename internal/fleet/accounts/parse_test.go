package accounts_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
)

func TestIDsAreReadAsPeopleTypeThem(t *testing.T) {
	for _, typed := range [][]string{
		{"012345678901,111122223333"},
		{"111122223333", "012345678901", "111122223333"},
		{" 0123-4567-8901 , 1111-2222-3333,"},
		{"0123 4567 8901 1111 2222 3333"},
		{"111122223333\t012345678901"},
		{"\ufeff012345678901\r\n\r\n1111–2222–3333\r\n"},
		{`"012345678901"; '111122223333'`},
	} {
		ids, err := accounts.ParseIDs(typed)
		if err != nil || strings.Join(ids, " ") != "012345678901 111122223333" {
			t.Errorf("%q gave %q, %v", typed, ids, err)
		}
	}
}

func TestABadIDIsRefusedWithItsCause(t *testing.T) {
	for typed, want := range map[string]string{
		"111122223333,12345678901": "lost a leading zero, write 012345678901",
		"12345678901 111122223333": "write 012345678901",
		"1234567890":               "write 001234567890",
		"1.11122E+11":              "spreadsheet",
		"1111222233334":            "use 12 digits",
		"1111 2222":                "use 12 digits",
		"production":               "not an account ID",
		" , ":                      "names no account",
		"":                         "names no account",
	} {
		ids, err := accounts.ParseIDs([]string{typed})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v", typed, ids, err)
		}
	}
}

func TestARoleIsANameOrAPath(t *testing.T) {
	for typed, want := range map[string]string{
		"Reader": "Reader", "ops/Reader": "ops/Reader", "/ops/Reader": "ops/Reader", "role/Reader": "Reader",
		"": "", "two words": "", "ops/": "", "arn:aws:iam::111122223333:role/Reader": "",
	} {
		role, err := accounts.ParseRole(typed)
		if role != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", typed, role, err)
		}
	}
}
