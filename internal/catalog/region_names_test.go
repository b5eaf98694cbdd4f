package catalog_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

func TestLongNamesAndZoneIDsGiveTheirRegion(t *testing.T) {
	for name, want := range map[string]string{
		"US East (N. Virginia)": "us-east-1", "us east (n virginia)": "us-east-1", "EU (Ireland)": "eu-west-1",
		"Europe (Ireland)": "eu-west-1", "South America (São Paulo)": "sa-east-1", "US East (Atlanta)": "US East (Atlanta)",
	} {
		if got := catalog.RegionSpelling(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for id, want := range map[string]string{
		"use1-az1": "us-east-1", "APSE2-AZ3": "ap-southeast-2", "usgw1-az1": "us-gov-west-1", "cnnw1-az3": "cn-northwest-1",
		"usw2-lax1-az1": "us-west-2", "xyz1-az1": "", "us-east-1a": "",
	} {
		if got, isLocal := catalog.RegionOfZoneID(id); got != want || isLocal != (id == "usw2-lax1-az1") {
			t.Errorf("%s: got %s, %v; want %s", id, got, isLocal, want)
		}
	}
	for _, region := range catalog.Regions["aws"] {
		for _, id := range catalog.ZoneIDs(region) {
			if got, _ := catalog.RegionOfZoneID(id); got != region {
				t.Errorf("%s is of %s, and gives %s", id, region, got)
			}
		}
	}
}
