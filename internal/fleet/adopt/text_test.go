package adopt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const account = "111111111111"

func listed(regionName string, number int, tags map[string]string) reservation.Reservation {
	id := fmt.Sprintf("cr-%017x", number)
	return reservation.Reservation{
		ID: id, ARN: "arn:aws:ec2:" + regionName + ":" + account + ":capacity-reservation/" + id,
		Owner: account, Region: regionName, Kind: reservation.Immediate, State: reservation.Active,
		Match: targeted, Total: 2, Tags: tags,
		Shape: reservation.Shape{InstanceType: "g6.xlarge", Zone: regionName + "a", Tenancy: "default"},
	}
}

// settleListed is Find, for what the sandbox cannot stage.
func settleListed(all ...reservation.Reservation) *Estate {
	spec := Spec{Account: account, Regions: []string{"us-east-1", "us-west-2"}}
	var regions []*region
	for _, name := range spec.Regions {
		here := slices.DeleteFunc(slices.Clone(all), func(r reservation.Reservation) bool { return r.Region != name })
		read := &region{name: name, account: account, sharesRead: true}
		read.take(reservation.Listing{All: here})
		regions = append(regions, read)
	}
	return settle(spec, regions, nil)
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"$", "%", "{", "}", "\"", "\\", "\n", "\r", "#", " ", "_", "-", "a", "A", "1", "é", "推", "for", "\u2028"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
})

func TestAnyTagsGiveUniqueNamesAndStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []reservation.Reservation
		for i := range rapid.IntRange(1, 8).Draw(t, "count") {
			tags := map[string]string{"Name": awkwardText.Draw(t, "name")}
			tags["k"+awkwardText.Draw(t, "key")] = awkwardText.Draw(t, "value")
			// These IDs all end alike.
			all = append(all, listed(rapid.SampledFrom([]string{"us-east-1", "us-west-2"}).Draw(t, "region"), i<<24, tags))
		}
		estate := settleListed(all...)
		configuration := estate.Configuration()
		file, diags := hclsyntax.ParseConfig(configuration, "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%v:\n%s", diags, configuration)
		}
		blocks := slices.DeleteFunc(file.Body.(*hclsyntax.Body).Blocks, func(b *hclsyntax.Block) bool {
			return b.Type != "resource"
		})
		labels, names := map[string]bool{}, map[string]bool{}
		for i, block := range blocks {
			name := literal(block.Body, "name")
			if !reservation.NamePattern.MatchString(name) || !hclsyntax.ValidIdentifier(block.Labels[1]) {
				t.Fatalf("the name %q or the label %q is not valid", name, block.Labels[1])
			}
			labels[block.Labels[1]], names[estate.Resources[i].Region+name] = true, true
			written, diags := block.Body.Attributes["tags"].Expr.Value(nil)
			for key, value := range estate.Resources[i].tags {
				if diags.HasErrors() || !written.GetAttr(key).RawEquals(cty.StringVal(value)) {
					t.Fatalf("the tag %q = %q is not kept (%v):\n%s", key, value, diags, configuration)
				}
			}
		}
		if len(labels) != len(all) || len(names) != len(all) {
			t.Fatalf("%d reservations have %d labels and %d names:\n%s", len(all), len(labels), len(names), configuration)
		}
		shuffled := settleListed(rapid.Permutation(all).Draw(t, "order")...)
		if string(shuffled.Configuration()) != string(configuration) {
			t.Fatalf("AWS's order changed the output")
		}
	})
}

func TestLabels(t *testing.T) {
	inZoneB := listed("us-east-1", 7, map[string]string{"Name": "batch"})
	inZoneB.Zone = "us-east-1b"
	estate := settleListed(
		listed("us-east-1", 1, map[string]string{"Name": "Léa's Größe (2)"}),
		listed("us-east-1", 2, map[string]string{"Name": "70B"}),
		listed("us-east-1", 3, map[string]string{"Name": "???", "Project": "vision"}),
		listed("us-east-1", 4, map[string]string{"team": "search"}),
		listed("us-east-1", 5, map[string]string{"Name": "chat"}),
		listed("us-east-1", 6, map[string]string{"Name": "batch"}),
		inZoneB,
		listed("us-west-2", 8, map[string]string{"Name": "chat"}),
		listed("us-west-2", 9, nil),
		listed("us-west-2", 10, nil),
	)
	var got []string
	for _, resource := range estate.Resources {
		got = append(got, resource.Label)
	}
	want := []string{
		"batch_us_east_1a", "batch_us_east_1b", "chat_us_east_1", "leas_grosse_2", "reservation_70b",
		"search_g6_xlarge_us_east_1a", "vision", "chat_us_west_2", "g6_xlarge_000009", "g6_xlarge_00000a",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTagsThatNameATool(t *testing.T) {
	for tag, want := range map[string]bool{
		"ManagedBy=terraform": true, "managed-by=OpenTofu": true, "MANAGED_BY=Terraform Cloud": true, "managedby=TF": true,
		"app.kubernetes.io/managed-by=crossplane": true, "CreatedBy=CloudFormation": true, "Provisioner=pulumi": true,
		"Terraform=true": true, "TerraformManaged=yes": true, "tf_workspace=prod": true, "terraform=": true,
		"ManagedByTerraform=true": true, "crossplane-kind=x": true, "IaC=terragrunt": true,

		"Terraform=false": false, "ManagedBy=alice": false, "ManagedBy=console": false, "ManagedBy=not terraform": false,
		"Name=terraform": false, "team=tf-serving": false, "tf_version=2.16": false, "framework=tf": false,
	} {
		key, value, _ := strings.Cut(tag, "=")
		if namesATool(key, value) != want {
			t.Errorf("%s: want %v", tag, want)
		}
	}
}

func TestWhatTheProviderCannotTakeIsLeftOut(t *testing.T) {
	for want, change := range map[string]func(*reservation.Reservation){
		"Capacity Reservation Fleet crf-1": func(r *reservation.Reservation) { r.FleetID = "crf-1" },
		"does not show its commitment":     func(r *reservation.Reservation) { r.Kind = reservation.Future },
		"does not show how many":           func(r *reservation.Reservation) { r.Total, r.State = 0, reservation.Pending },
		`the tenancy "host"`:               func(r *reservation.Reservation) { r.Tenancy = "host" },
		`the match criteria "later"`:       func(r *reservation.Reservation) { r.Match = "later" },
	} {
		held := listed("us-east-1", 1, nil)
		change(&held)
		estate := settleListed(held)
		if len(estate.Resources) > 0 || !strings.Contains(estate.LeftOut[0].Reason, want) {
			t.Errorf("want %q, got %+v", want, estate)
		}
	}
}
