package accounts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// The causes of a gap.
const (
	Denied    = "denied"
	Throttled = "throttled"
	TimedOut  = "timed_out"
	Failed    = "failed"
)

// Gap is why something could not be read, and what to do about it.
type Gap struct{ Cause, Reason, Remedy string }

func (g Gap) String() string { return strings.TrimSuffix(g.Reason, ".") + ". " + g.Remedy }

var (
	permissionCodes = []string{"AccessDenied", "AccessDeniedException", "UnauthorizedOperation"}
	expiryCodes     = []string{"ExpiredToken", "ExpiredTokenException", "RequestExpired"}
	// rejectionCodes say that the credentials or the account are not accepted at all.
	rejectionCodes = []string{
		"AuthFailure", "Blocked", "InvalidClientTokenId", "OptInRequired", "PendingVerification",
		"RegionDisabledException", "UnrecognizedClientException",
	}
)

// Explain sorts the error of a call that needs some permission, such as ec2:DescribeRegions.
// The reason has no request ID, so that calls which fail alike read alike.
func Explain(err error, permission string) Gap {
	const raiseTimeout = "Try again, or allow more time with --timeout."
	const slowDown = "Try again when fewer other tools are calling AWS in the account."
	reason := words.OneLine(awsconfig.Reason(err))
	code := awsconfig.Code(err)
	timeout, timedOut := errors.AsType[*awsconfig.TimeoutError](err)
	switch {
	case timedOut && timeout.Throttled:
		reason = fmt.Sprintf("%s was still throttled after %s", timeout.Operation, timeout.Whole)
		return Gap{Throttled, reason, slowDown}
	case timedOut:
		return Gap{TimedOut, fmt.Sprintf("%s did not answer within %s", timeout.Operation, timeout.Whole), raiseTimeout}
	case awsconfig.Throttled(err):
		return Gap{Throttled, reason, slowDown}
	case slices.Contains(permissionCodes, code):
		return Gap{Denied, reason, "Allow " + permission + ", and check that no service control policy denies it."}
	case slices.Contains(expiryCodes, code):
		return Gap{Denied, reason, "Renew your credentials, and check this machine's clock."}
	case slices.Contains(rejectionCodes, code):
		return Gap{Denied, reason, "Check that the account is active and has enabled the region."}
	case code == "":
		return Gap{Failed, reason, "Check that this machine can reach AWS there, and try again."}
	}
	return Gap{Failed, reason, "Try again. If it lasts, see the AWS Health Dashboard."}
}
