package gate_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

const bucketPlan = `{"format_version": "1.2", "timestamp": "2026-06-01T00:00:00Z", "resource_changes": [
	{"address": "aws_s3_bucket.a", "mode": "managed", "type": "aws_s3_bucket", "change": {"actions": ["create"], "before": null, "after": {}}}]}`

func withTeamRule(t *testing.T, source, settings string) gate.Result {
	dir := t.TempDir()
	if err := (gate.Files{"rule.rego": []byte(source)}).Save(dir, false); err != nil {
		t.Fatal(err)
	}
	return gate.Check(t.Context(), gate.Request{Plans: given(bucketPlan), Settings: given(settings), Policies: []string{dir}})
}

func TestATeamsRuleSeesTheWholePlanAndTakesWaivers(t *testing.T) {
	t.Parallel()
	const rule = `package capacity_gate.rules.no_buckets
level := "deny"
findings contains {"address": change.address, "message": "No."} if some change in input.resource_changes`
	for settings, want := range map[string]string{
		"capacity: {}": "no_buckets",
		"capacity: {severity: {no_buckets: warn}}":                                                               "",
		"capacity: {waivers: [{rule: no_buckets, address: aws_s3_bucket.a, expires: 2027-01-01, reason: Logs}]}": "",
	} {
		if result := withTeamRule(t, rule, settings); rules(result.Findings, gate.Deny) != want {
			t.Errorf("with %s, got %+v", settings, result.Findings)
		}
	}
}

func TestATeamsRuleDeniesWhateverItsFactsAndWordsAre(t *testing.T) {
	t.Parallel()
	const head = "package capacity_gate.rules.odd\ntitle := \"Odd\"\nlevel := \"deny\"\n"
	for _, body := range []string{
		`facts contains "text"`,
		`facts contains {"address": "a.b"}` + "\n" + `wording := {fact: "plain" | some fact in facts}`,
		`facts contains {"address": "a.b"}` + "\n" + `wording := {fact: {"remedy": [1]} | some fact in facts}`,
	} {
		result := withTeamRule(t, head+body, "capacity: {}")
		if rules(result.Findings, gate.Deny) != "odd" || result.Findings[0].Message != "Odd" {
			t.Errorf("%q: got %+v", body, result.Findings)
		}
	}
}

func TestTeamRulesThatWouldNotRunOrWouldChangeOursAreRefused(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"package capacity_gate.rules.above_floor\nlevel := \"off\"":                "only the settings can change a rule",
		"package capacity\nmax_term_months := 99":                                  "only the settings can change a rule",
		"package terraform\ndeny contains 1":                                       "put it in the package main",
		"package main\ndeny := true":                                               "must have the form",
		"package helpers\nx := 1":                                                  "has no .rego file in a package",
		"package capacity_gate.rules.a\nfindings contains 1":                       "define level and findings",
		"package capacity_gate.rules.a\nlevel := \"deny\"\nfacts contains input.a": "gives facts and reads input",
		"package main\ndeny contains":                                              "rule.rego:2",
		"package main\ndeny contains http.send({\"url\": \"http://127.0.0.1:9\"})": "undefined function http.send",
	} {
		if result := withTeamRule(t, source, "capacity: {}"); result.Readable() || !strings.Contains(result.Findings[0].Message, want) {
			t.Errorf("%q: got %+v, want %q", source, result.Findings, want)
		}
	}
}

func TestATeamsRuleGetsAnyTypeThatItAsksFor(t *testing.T) {
	t.Parallel()
	const rule = `package capacity_gate.rules.no_buckets
import data.capacity_gate.plan
title := "No buckets"
level := "deny"
facts contains {"address": bucket.address} if some bucket in plan.staying("aws_s3_bucket")`
	result := withTeamRule(t, rule, "capacity: {}")
	if result.Verdict != gate.Deny || result.Findings[0].Message != "No buckets" {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestATeamsRuleThatNamesNothingInTheGateIsRefused(t *testing.T) {
	t.Parallel()
	const rule = `package capacity_gate.rules.typo
import data.capacity_gate.pools
level := "deny"
findings contains "No." if some _ in pools.lsted`
	result := withTeamRule(t, rule, "capacity: {}")
	if result.Readable() || !strings.Contains(result.Findings[0].Message, "rule.rego refers to data.capacity_gate.pools.lsted") {
		t.Errorf("got %+v", result.Findings)
	}
}
