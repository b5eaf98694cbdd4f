package awsconfig_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

func TestClassify(t *testing.T) {
	for want, codes := range map[awsconfig.Cause]string{
		awsconfig.Quota:      "VcpuLimitExceeded Client.InstanceLimitExceeded MaxSpotInstanceCountExceeded ServiceQuotaExceededException volumelimitexceeded",
		awsconfig.Capacity:   "InsufficientInstanceCapacity Server.InsufficientHostCapacity InsufficientCapacityOnHost ReservationCapacityExceeded UnfulfillableCapacity",
		awsconfig.Throttling: "RequestLimitExceeded ThrottlingException TooManyRequestsException RequestResourceCountExceeded EC2ThrottledException",
		awsconfig.Unknown:    "CapacityBlockDescribeLimitExceeded LimitExceededException UnauthorizedOperation InsufficientFreeAddressesInSubnet",
	} {
		for code := range strings.FieldsSeq(codes) {
			if got := awsconfig.Classify(code); got != want {
				t.Errorf("%s is %s, want %s", code, got, want)
			}
		}
	}
}
