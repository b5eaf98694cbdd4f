package advice

import "regexp"

var (
	// zoneName captures the region of such as us-east-1a, and of the Local Zone us-east-1-atl-2a.
	zoneName = regexp.MustCompile(`^([a-z]{2,4}(?:-[a-z]+)+-\d+)(?:-[a-z]+-\d+)?[a-z]$`)
	zoneID   = regexp.MustCompile(`^[a-z]{3,5}\d(-[a-z]+\d)?-az\d+$`)
)

// RegionOf is the region that a zone's name is in. It is empty for anything else.
func RegionOf(zone string) string {
	parts := zoneName.FindStringSubmatch(zone)
	if parts == nil {
		return ""
	}
	return parts[1]
}

// IsZoneID is true of such as use1-az1.
func IsZoneID(zone string) bool { return zoneID.MatchString(zone) }
