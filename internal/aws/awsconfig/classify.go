package awsconfig

import (
	"regexp"
	"strings"
)

// Cause is why AWS turned a call away.
type Cause string

// The causes. Each has another remedy: ask for more, go elsewhere, or slow down.
const (
	Quota      Cause = "quota"
	Capacity   Cause = "capacity"
	Throttling Cause = "throttling"
	Unknown    Cause = "unknown"
)

// The first match wins, since some codes for throttling read like quotas.
var causes = []struct {
	cause Cause
	codes *regexp.Regexp
}{
	// AWS gives each of these both for a rate and for a quota.
	{Unknown, regexp.MustCompile(`^(capacityblockdescribelimitexceeded|limitexceededexception)$`)},
	{Throttling, regexp.MustCompile(`throttl|^(request(resourcecount|limit)exceeded|toomanyrequests|slowdown|bandwidthlimitexceeded|provisionedthroughputexceeded|priorrequestnotcomplete)`)},
	{Capacity, regexp.MustCompile(`^(insufficient\w*capacity|unfulfillablecapacity|reservationcapacityexceeded)`)},
	{Quota, regexp.MustCompile(`(limit|quota)exceeded(exception)?$|^max\w+exceeded$|^volumeiopslimit$`)},
}

// Classify takes an error code in any case, with or without CloudTrail's Client. or Server. before it.
func Classify(code string) Cause {
	code = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(code)), "client."), "server.")
	for _, candidate := range causes {
		if candidate.codes.MatchString(code) {
			return candidate.cause
		}
	}
	return Unknown
}
