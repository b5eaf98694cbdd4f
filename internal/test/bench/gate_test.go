package bench_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// writePlan makes up a plan in Terraform's form, of about 1,200 bytes a resource. Its reservations are new, and over their floor.
func writePlan(b *testing.B, reservations, others int) string {
	return writePart(b, reservations, others, 0, 1)
}

// writePart makes up one of several plans that together have the resources of writePlan.
func writePart(b *testing.B, reservations, others, part, parts int) string {
	var planned, changes, configured []string
	add := func(kind, provider string, i int, values, unknown string) {
		head := fmt.Sprintf(`"address":"%s.r%d","mode":"managed","type":%[1]q,"name":"r%[2]d"`, kind, i)
		planned = append(planned, fmt.Sprintf(`{%s,"provider_name":%q,"schema_version":0,"values":%s,"sensitive_values":{"tags":{}}}`, head, provider, values))
		changes = append(changes, fmt.Sprintf(`{%s,"provider_name":%q,"change":{"actions":["create"],"before":null,"after":%s,"after_unknown":%s,`+
			`"before_sensitive":false,"after_sensitive":{"tags":{}}}}`, head, provider, values, unknown))
		configured = append(configured, fmt.Sprintf(`{%s,"provider_config_key":%q,"expressions":{"name":{"constant_value":"r%d"},"tags":{"references":["var.tags"]}},"schema_version":0}`,
			head, filepath.Base(provider), i))
	}
	for i := part; i < reservations; i += parts {
		add("capacity_reservation", "registry.terraform.io/terraformprovidercapacity/capacity", i, fmt.Sprintf(`{"name":"r%d","instance_type":"p5.48xlarge","region":"us-east-1",`+
			`"availability_zone":"us-east-1a","instance_count":1,"instance_match_criteria":"targeted","tenancy":"default","end_date":null,"allow_replace":false,"tags":{"team":"t%d"}}`, i, i%7),
			`{"id":true,"arn":true,"state":true,"availability_zone_id":true,"tags":{}}`)
	}
	for i := part; i < others; i += parts {
		add("aws_sqs_queue", "registry.terraform.io/hashicorp/aws", i, fmt.Sprintf(`{"name":"r%d","delay_seconds":0,"fifo_queue":false,"kms_master_key_id":null,`+
			`"max_message_size":262144,"message_retention_seconds":345600,"region":"us-east-1","tags":{"team":"t%d"},"timeouts":null,"visibility_timeout_seconds":30}`, i, i%7),
			`{"id":true,"arn":true,"policy":true,"url":true,"tags":{}}`)
	}
	name := fmt.Sprintf("plan-%d-%d.json", reservations, others)
	if parts > 1 {
		name = fmt.Sprintf("part-%d-%d-%02d.json", reservations, others, part)
	}
	return saved(b, name, func(out *bufio.Writer) {
		fmt.Fprintf(out, `{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{"root_module":{"resources":[%s]}},"resource_changes":[%s],`+
			`"configuration":{"root_module":{"resources":[%s]}},"timestamp":"2026-06-01T00:00:00Z","applyable":true,"complete":true,"errored":false}`,
			strings.Join(planned, ","), strings.Join(changes, ","), strings.Join(configured, ","))
	})
}

func writeFloor(b *testing.B, instances int) string {
	const floor = "{instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: %d, measured_through: 2026-06-01}"
	return saved(b, fmt.Sprintf("capacity-%d.yaml", instances), func(out *bufio.Writer) {
		fmt.Fprintf(out, "capacity: {floors: ["+floor+"]}", instances)
	})
}

func BenchmarkGate(b *testing.B) {
	for _, size := range [][2]int{{2, 10}, {200, 19_800}, {200, 0}, {2_000, 0}, {20_000, 0}} {
		b.Run(fmt.Sprintf("%d_reservations_%d_others", size[0], size[1]), func(b *testing.B) {
			plan := writePlan(b, size[0], size[1])
			settings := writeFloor(b, size[0]-1)
			policies := filepath.Join(b.TempDir(), "policies")
			if files, err := gate.Export(b.Context(), "conftest", nil, nil); err != nil || files.Save(policies, false) != nil {
				b.Fatal(err)
			}
			ours := running("capacity", testenv.Binary(b), "check", plan, "--settings", settings, "--format", "json")
			ours.exit = 1
			outputs := race(b, ours, running("conftest", testenv.Tool(b, "conftest"), "test", "--policy", policies, "--data", settings, "--output", "json", "--no-fail", plan))
			sameFindings(b, outputs[0], outputs[1])
		})
	}
}

// BenchmarkManyPlans sets 50 plans against one plan with the same resources.
func BenchmarkManyPlans(b *testing.B) {
	const plans = 50
	for _, size := range []struct{ reservations, others int }{{200, 19_800}, {2_000, 0}} {
		b.Run(fmt.Sprintf("%d_reservations_%d_others", size.reservations, size.others), func(b *testing.B) {
			check := []string{"check", "--format", "json", "--settings", writeFloor(b, size.reservations-1)}
			var parts []string
			for part := range plans {
				parts = append(parts, writePart(b, size.reservations, size.others, part, plans))
			}
			whole := []string{writePlan(b, size.reservations, size.others)}
			many := running("50-plans", testenv.Binary(b), slices.Concat(check, parts)...)
			one := running("1-plan", testenv.Binary(b), slices.Concat(check, whole)...)
			many.exit, one.exit = 1, 1
			outputs := race(b, many, one)
			if ofMany, ofOne := totals(b, outputs[0]), totals(b, outputs[1]); ofMany != ofOne {
				b.Fatalf("50 plans give %s, and one gives %s", ofMany, ofOne)
			}
		})
	}
}

// totals is what a result must keep however its resources are spread over plans.
func totals(b *testing.B, output string) string {
	var result gate.Result
	if json.Unmarshal([]byte(output), &result) != nil || len(result.Pools) != 1 {
		b.Fatalf("%.500s", output)
	}
	return fmt.Sprintf("%v instances, %d denials and %d warnings",
		result.Pools[0].After, result.Count(gate.Deny), result.Count(gate.Warn))
}

func sameFindings(b *testing.B, fromCheck, fromConftest string) {
	var (
		result gate.Result
		files  []struct {
			Failures, Warnings []struct{ Metadata gate.Finding }
		}
		ours, theirs []string
	)
	if json.Unmarshal([]byte(fromCheck), &result) != nil || json.Unmarshal([]byte(fromConftest), &files) != nil {
		b.Fatalf("%.500s\n%.500s", fromCheck, fromConftest)
	}
	for _, finding := range result.Findings {
		ours = append(ours, fmt.Sprint(finding))
	}
	for _, finding := range slices.Concat(files[0].Failures, files[0].Warnings) {
		theirs = append(theirs, fmt.Sprint(finding.Metadata))
	}
	if !result.Readable() || !slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs))) {
		b.Fatalf("capacity has %d findings, and conftest %d others", len(ours), len(theirs))
	}
}
