package sandbox_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestEachFaultInEachService(t *testing.T) {
	for name, test := range map[string]struct {
		fault            sandbox.Fault
		ec2, ram, groups string
		carriedOut       int
	}{
		"throttle": {
			sandbox.Fault{Kind: sandbox.Throttle}, "RequestLimitExceeded", "ThrottlingException",
			"TooManyRequestsException", 0,
		},
		"deny": {
			sandbox.Fault{Kind: sandbox.Deny}, "UnauthorizedOperation", "AccessDeniedException",
			"ForbiddenException", 0,
		},
		"fail": {
			sandbox.Fault{Kind: sandbox.Fail}, "InternalError", "ServerInternalException",
			"InternalServerErrorException", 0,
		},
		"fail with a code": {sandbox.Fault{Kind: sandbox.Fail, Code: "Odd"}, "Odd", "Odd", "Odd", 0},
		"fail after": {
			sandbox.Fault{Kind: sandbox.FailAfter}, "InternalError", "ServerInternalException",
			"InternalServerErrorException", 1,
		},
		"lose reply": {sandbox.Fault{Kind: sandbox.LoseReply}, "no reply", "no reply", "no reply", 1},
	} {
		t.Run(name, func(t *testing.T) {
			a := plain(t)
			test.fault.Times = 3
			a.Inject(test.fault)
			equal(t, "EC2", outcome(a.tryCreate()), test.ec2)
			equal(t, "RAM", outcome(a.tryShare(shareInput{})), test.ram)
			equal(t, "Resource Groups", outcome(a.tryGroup("pool", "")), test.groups)
			equal(t, "reservations", len(a.list()), test.carriedOut)
			equal(t, "shares", len(a.shares("SELF")), test.carriedOut)
		})
	}
}

func TestAHungCallIsCarriedOut(t *testing.T) {
	a := plain(t)
	id := a.create()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	a.Intercept(func(sandbox.Call) sandbox.FaultKind {
		giveUp()
		return sandbox.Hang
	})
	_, err := a.ec2.CancelCapacityReservation(ctx, &ec2.CancelCapacityReservationInput{CapacityReservationId: &id})
	equal(t, "gave up", errors.Is(err, context.Canceled), true)
	equal(t, "live", len(a.Live()), 0)
}

func TestFaultsChooseTheirCalls(t *testing.T) {
	const denied = "UnauthorizedOperation"
	a := plain(t)
	a.Inject(
		sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Deny, Skip: 1, Times: 2},
		sandbox.Fault{Action: "ram", Kind: sandbox.Deny, Times: -1},
	)
	var outcomes []string
	for range 4 {
		a.list()
		outcomes = append(outcomes, outcome(a.tryCreate()))
		equal(t, "RAM", outcome(a.tryShare(shareInput{})), "AccessDeniedException")
	}
	equalLists(t, "creates", outcomes, ok, denied, denied, ok)
	equal(t, "logged", a.Calls("CreateCapacityReservation")[1].Error, denied)
	a.Inject()
	equal(t, "RAM, once they are cleared", outcome(a.tryShare(shareInput{})), ok)
}

func TestTheSDKsRetryBuysAgainUnlessItHasAToken(t *testing.T) {
	for want, options := range map[int][]option{1: {withToken("once")}, 2: nil} {
		a := plain(t)
		a.config.Retryer = a.Config(testenv.Production).Retryer
		a.ec2 = ec2.NewFromConfig(a.config)
		a.Inject(sandbox.Fault{Kind: sandbox.LoseReply})
		a.create(options...)
		equal(t, "purchases", a.Purchases(), want)
	}
}

func TestEachCallHasItsOwnRequestID(t *testing.T) {
	a := plain(t)
	var body strings.Builder
	a.config.HTTPClient = smithyhttp.ClientDoFunc(func(request *http.Request) (*http.Response, error) {
		response, err := a.server.Client().Do(request)
		a.check(err)
		defer response.Body.Close()
		body.Reset()
		_, err = io.Copy(&body, response.Body)
		copied := *response
		copied.Body = io.NopCloser(strings.NewReader(body.String()))
		return &copied, err
	})
	a.ec2 = ec2.NewFromConfig(a.config)
	ids := map[string]bool{}
	expect := func(id, element string) {
		t.Helper()
		calls := a.Calls()
		equal(t, "ID", id, calls[len(calls)-1].RequestID)
		equal(t, "in the body as "+element, strings.Contains(body.String(), "<"+element+">"+id+"</"), true)
		ids[id] = true
	}

	created, err := a.tryCreate()
	a.check(err)
	id, _ := middleware.GetRequestIDMetadata(created.ResultMetadata)
	expect(id, "requestId")

	_, err = a.tryGet(unknownID)
	failure, _ := errors.AsType[*awshttp.ResponseError](err)
	expect(failure.ServiceRequestID(), "RequestID")

	caller, err := sts.NewFromConfig(a.config).GetCallerIdentity(t.Context(), nil)
	a.check(err)
	id, _ = middleware.GetRequestIDMetadata(caller.ResultMetadata)
	expect(id, "RequestId")
	equal(t, "different IDs", len(ids), 3)
}

// control posts to one of the sandbox's controls, and returns the status.
func (a *account) control(name, body string) int {
	a.t.Helper()
	response, err := a.server.Client().Post(a.URL+"/_sandbox/"+name, "application/json", strings.NewReader(body))
	a.check(err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestControls(t *testing.T) {
	a := plain(t)
	for _, bad := range []struct{ control, body string }{
		{"behavior", `{"otherwise": ["no_such_doubt"]}`},
		{"behavior", `{"lag": 1}`},
		{"behavior", `{"access_delay_minutes": -1}`},
		{"behavior", `{"share_delay_minutes": -1}`},
		{"behavior", `{"first_offer_days": -1}`},
		{"faults", `[{"kind": "explode"}]`},
		{"clock", `{"days": -1}`},
	} {
		equal(t, bad.body, a.control(bad.control, bad.body), http.StatusBadRequest)
	}
	equal(t, "one setting", a.control("behavior", `{"same_day_offers": true}`), http.StatusOK)
	equal(t, "another", a.control("behavior", `{"first_offer_days": 57}`), http.StatusOK)
	equal(t, "the clock", a.control("clock", `{"days": 1, "hours": 1}`), http.StatusOK)
	equal(t, "hours passed", a.Now().Sub(epoch).Hours(), 25)
	equal(t, "offers under both settings", len(a.search(searchInput{})), 2)
}
