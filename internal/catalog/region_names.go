package catalog

import (
	"regexp"
	"strings"
)

// longNames are from partitions.json in the SDK for Go (v1.51.1).
var longNames = map[string]string{
	"af-south-1":     "Africa (Cape Town)",
	"ap-east-1":      "Asia Pacific (Hong Kong)",
	"ap-east-2":      "Asia Pacific (Taipei)",
	"ap-northeast-1": "Asia Pacific (Tokyo)",
	"ap-northeast-2": "Asia Pacific (Seoul)",
	"ap-northeast-3": "Asia Pacific (Osaka)",
	"ap-south-1":     "Asia Pacific (Mumbai)",
	"ap-south-2":     "Asia Pacific (Hyderabad)",
	"ap-southeast-1": "Asia Pacific (Singapore)",
	"ap-southeast-2": "Asia Pacific (Sydney)",
	"ap-southeast-3": "Asia Pacific (Jakarta)",
	"ap-southeast-4": "Asia Pacific (Melbourne)",
	"ap-southeast-5": "Asia Pacific (Malaysia)",
	"ap-southeast-6": "Asia Pacific (New Zealand)",
	"ap-southeast-7": "Asia Pacific (Thailand)",
	"ca-central-1":   "Canada (Central)",
	"ca-west-1":      "Canada West (Calgary)",
	"cn-north-1":     "China (Beijing)",
	"cn-northwest-1": "China (Ningxia)",
	"eu-central-1":   "Europe (Frankfurt)",
	"eu-central-2":   "Europe (Zurich)",
	"eu-north-1":     "Europe (Stockholm)",
	"eu-south-1":     "Europe (Milan)",
	"eu-south-2":     "Europe (Spain)",
	"eu-west-1":      "Europe (Ireland)",
	"eu-west-2":      "Europe (London)",
	"eu-west-3":      "Europe (Paris)",
	"eusc-de-east-1": "AWS European Sovereign Cloud (Germany)",
	"il-central-1":   "Israel (Tel Aviv)",
	"me-central-1":   "Middle East (UAE)",
	"me-south-1":     "Middle East (Bahrain)",
	"me-west-1":      "Middle East (Saudi Arabia)",
	"mx-central-1":   "Mexico (Central)",
	"sa-east-1":      "South America (Sao Paulo)",
	"sa-west-1":      "South America (Chile)",
	"us-east-1":      "US East (N. Virginia)",
	"us-east-2":      "US East (Ohio)",
	"us-gov-east-1":  "AWS GovCloud (US-East)",
	"us-gov-west-1":  "AWS GovCloud (US-West)",
	"us-isob-east-1": "US ISOB East (Ohio)",
	"us-west-1":      "US West (N. California)",
	"us-west-2":      "US West (Oregon)",
}

var (
	// Bills and price lists say EU where the SDK says Europe.
	longNameSpellings = strings.NewReplacer("europe (", "eu(", "eu (", "eu(", "ã", "a", " ", "", ".", "")
	// A zone's ID starts with its region's code cut short: use1 for us-east-1, and apse2 for ap-southeast-2.
	shortCodeSpellings = strings.NewReplacer(
		"north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g", "-", "")
	zoneIDParts = regexp.MustCompile(`^([a-z]+\d)(-[a-z0-9-]+)?-(?:az|wlz)\d+$`)

	regionByLongName, regionByShortCode = indexRegions()
)

func indexRegions() (byLongName, byShortCode map[string]string) {
	byLongName, byShortCode = map[string]string{}, map[string]string{}
	for region, name := range longNames {
		byLongName[longNameSpellings.Replace(strings.ToLower(name))] = region
		byShortCode[shortCodeSpellings.Replace(region)] = region
	}
	return byLongName, byShortCode
}

// RegionSpelling gives the code of an AWS region, from such as US East (N. Virginia). Any other name stays as it is.
func RegionSpelling(name string) string {
	if !strings.HasSuffix(name, ")") {
		return name
	}
	if region, known := regionByLongName[longNameSpellings.Replace(strings.ToLower(name))]; known {
		return region
	}
	return name
}

// RegionOfZoneID gives us-east-1 for use1-az1, and for the Local Zone use1-atl2-az1. It is empty for any other text.
func RegionOfZoneID(id string) (region string, isLocal bool) {
	parts := zoneIDParts.FindStringSubmatch(strings.ToLower(id))
	if parts == nil {
		return "", false
	}
	return regionByShortCode[parts[1]], parts[2] != ""
}

// ZoneIDs are the IDs that the zones of a region may have, without its Local Zones. An unknown region has none.
func ZoneIDs(region string) []string {
	region = strings.ToLower(region)
	if longNames[region] == "" {
		return nil
	}
	var ids []string
	for _, number := range "123456" {
		ids = append(ids, shortCodeSpellings.Replace(region)+"-az"+string(number))
	}
	return ids
}
