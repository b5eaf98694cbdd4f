package awsconfig

import (
	"regexp"
	"strings"
)

// otherPartition matches the regions of GovCloud, the isolated clouds and the European Sovereign Cloud.
var otherPartition = regexp.MustCompile(`^[a-z]+-(gov|iso[a-z]?)-|^eusc-`)

// Commercial reports whether a region is in the same partition as us-east-1. Credentials work in one partition only.
func Commercial(region string) bool {
	inChina := strings.HasPrefix(region, "cn-")
	return !inChina && !otherPartition.MatchString(region)
}
