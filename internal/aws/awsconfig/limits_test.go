package awsconfig_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const describe = "DescribeCapacityReservations"

func impatient(cloud *testenv.Cloud) awsconfig.Settings {
	clock := cloud.Clock()
	clock.AttemptLimit = 500 * time.Millisecond
	return awsconfig.Settings{Clock: clock}
}

func once(o *ec2.Options) { o.Retryer = aws.NopRetryer{} }

func TestAHangingAttemptIsRetried(t *testing.T) {
	cloud := newCloud(t)
	cloud.Inject(sandbox.Fault{Action: describe, Kind: sandbox.Hang})
	_, err := newEC2(t, impatient(cloud)).DescribeCapacityReservations(t.Context(), nil)
	if calls := cloud.Calls(describe); err != nil || len(calls) != 2 {
		t.Errorf("got %v after %v", err, calls)
	}
}

func TestAHangingPurchaseIsSentOnce(t *testing.T) {
	cloud := newCloud(t)
	cloud.Inject(sandbox.Fault{Kind: sandbox.Hang})
	_, err := newEC2(t, impatient(cloud)).CreateCapacityReservation(t.Context(), &ec2.CreateCapacityReservationInput{
		InstanceType: new("g5.xlarge"), InstanceCount: new(int32(1)),
		InstancePlatform: "Linux/UNIX", AvailabilityZone: new("us-east-1a"),
	}, once)
	wantError(t, awsconfig.Brief(err),
		"EC2 CreateCapacityReservation timed out after 500ms, so its outcome is not known")
	if awsconfig.Refused(err) || len(cloud.Calls()) != 1 || cloud.Purchases() != 1 {
		t.Errorf("refused is %v after %v", awsconfig.Refused(err), cloud.Calls())
	}
}

func TestTheCallLimitEndsEndlessRetries(t *testing.T) {
	cloud := newCloud(t)
	cloud.Inject(sandbox.Fault{Kind: sandbox.Throttle}, sandbox.Fault{Kind: sandbox.Hang, Times: -1})
	persistent := func(o *ec2.Options) { o.Retryer = retry.AddWithMaxAttempts(o.Retryer, 1000) }
	_, err := newEC2(t, impatient(cloud)).DescribeCapacityReservations(t.Context(), nil, persistent)
	wantError(t, err, "timed out after 1.5s, so its outcome is not known. An earlier attempt got RequestLimitExceeded")
	if awsconfig.Refused(err) || awsconfig.Throttled(err) {
		t.Error("an earlier answer passes for the outcome")
	}
}

func TestAReplyThatStallsTimesOut(t *testing.T) {
	cloud := newCloud(t)
	stalling := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		_, _ = w.Write([]byte("<DescribeCapacityReservationsResponse>"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer stalling.Close()
	t.Setenv("AWS_ENDPOINT_URL", stalling.URL)
	_, err := newEC2(t, impatient(cloud)).DescribeCapacityReservations(t.Context(), nil, once)
	wantError(t, err, "timed out after 500ms")
}

func TestHangingCredentials(t *testing.T) {
	cloud := newCloud(t)
	configured := impatient(cloud)
	configured.Roles = []awsconfig.Role{{RoleSession: roleIn(testenv.Staging)}}
	inProfile := impatient(cloud)
	inProfile.Profile = "role"
	inProfile.ConfigFiles = []string{writeFile(t,
		"[profile role]\ncredential_source = Environment\nrole_arn = "+roleIn(testenv.Staging).ARN)}

	for name, settings := range map[string]awsconfig.Settings{"assume_role": configured, "profile": inProfile} {
		cloud.Inject(sandbox.Fault{Action: "AssumeRole", Kind: sandbox.Hang})
		if _, err := newEC2(t, settings).DescribeCapacityReservations(t.Context(), nil, once); err != nil {
			t.Errorf("%s: one hang was not survived: %v", name, err)
		}
	}
	cloud.Inject(sandbox.Fault{Action: "AssumeRole", Kind: sandbox.Hang, Times: -1})
	_, err := newEC2(t, configured).DescribeCapacityReservations(t.Context(), nil)
	wantError(t, err, "timed out after 1.5s of waiting for AWS credentials, and was not sent")
}

func TestAnInterruptIsNoTimeout(t *testing.T) {
	cloud := newCloud(t)
	ctx, interrupt := context.WithCancel(t.Context())
	cloud.Intercept(func(sandbox.Call) sandbox.FaultKind {
		interrupt()
		return sandbox.Hang
	})
	_, err := newEC2(t, awsconfig.Settings{}).DescribeCapacityReservations(ctx, nil)
	if !errors.Is(err, context.Canceled) || len(cloud.Calls()) != 1 {
		t.Errorf("got %v after %v", err, cloud.Calls())
	}
}

// The SDK's own quota allows 100 retries, and its pauses would outlast the call's limit.
func TestASimulatedClockHasNoRetryQuota(t *testing.T) {
	cloud := newCloud(t)
	cloud.Inject(sandbox.Fault{Kind: sandbox.Fail, Times: 150})
	persistent := func(o *ec2.Options) { o.Retryer = retry.AddWithMaxAttempts(o.Retryer, 151) }
	client := newEC2(t, awsconfig.Settings{Clock: cloud.Clock()})
	if _, err := client.DescribeCapacityReservations(t.Context(), nil, persistent); err != nil {
		t.Error(err)
	}
}
