package awsconfig_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

type logEntry struct {
	Service    string `json:"aws_service"`
	Operation  string `json:"aws_operation"`
	Region     string `json:"aws_region"`
	Attempt    int    `json:"attempt"`
	Status     int    `json:"http_status"`
	RequestID  string `json:"aws_request_id"`
	Code       string `json:"error_code"`
	Parameters string `json:"parameters"`
}

func TestEachAttemptIsLogged(t *testing.T) {
	cloud := newCloud(t)
	cloud.Inject(sandbox.Fault{Kind: sandbox.Throttle})
	var log bytes.Buffer
	ctx := tflogtest.RootLogger(t.Context(), &log)
	input := &ec2.DescribeCapacityReservationsInput{MaxResults: new(int32(5))}
	client := newEC2(t, awsconfig.Settings{Clock: cloud.Clock()})
	if _, err := client.DescribeCapacityReservations(ctx, input); err != nil {
		t.Fatal(err)
	}
	calls := cloud.Calls()
	entries := json.NewDecoder(&log)
	for _, want := range []logEntry{
		{"EC2", describe, region, 1, 503, calls[0].RequestID, "RequestLimitExceeded", `{"MaxResults":5}`},
		{"EC2", describe, region, 2, 200, calls[1].RequestID, "", `{"MaxResults":5}`},
	} {
		var got logEntry
		if err := entries.Decode(&got); err != nil || got != want {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	}
}

func TestBriefNamesTheCallThatFailedAndItsRequestID(t *testing.T) {
	cloud := newCloud(t)
	for _, action := range []string{describe, "AssumeRole"} {
		cloud.Inject(sandbox.Fault{Action: action, Kind: sandbox.Fail, Code: "Nope"})
		client := newEC2(t, awsconfig.Settings{Roles: []awsconfig.Role{{RoleSession: roleIn(testenv.Staging)}}})
		_, err := client.DescribeCapacityReservations(t.Context(), nil)
		calls := cloud.Calls()
		id := calls[len(calls)-1].RequestID
		want := action + " answered Nope: The sandbox was told to fail this call. (request ID " + id + ")"
		if got := awsconfig.Brief(err); got == nil || got.Error() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// quoteSecrets refuses a call to STS, and quotes it back.
func quoteSecrets(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprintf(w,
		"<ErrorResponse><Error><Code>ValidationError</Code><Message>Bad: %s %s %s %s</Message></Error></ErrorResponse>",
		r.FormValue("ExternalId"), r.FormValue("WebIdentityToken"),
		r.Header.Get("X-Amz-Security-Token"), r.Header.Get("Authorization"))
}

func TestQuotedSecretsReachNeitherLogNorError(t *testing.T) {
	newCloud(t)
	server := httptest.NewServer(http.HandlerFunc(quoteSecrets))
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_SESSION_TOKEN", "hush-session")
	role := roleIn(testenv.Staging)
	process := writeFile(t, "[profile broken]\ncredential_process = echo hush-output")

	for _, test := range []struct {
		settings awsconfig.Settings
		want     string
	}{
		{awsconfig.Settings{Roles: []awsconfig.Role{{RoleSession: role, ExternalID: "hush-id"}}}, "Bad: ***"},
		{awsconfig.Settings{WebIdentity: &awsconfig.WebIdentity{RoleSession: role, Token: "hush-token"}}, "Bad:  ***"},
		{awsconfig.Settings{Profile: "broken", ConfigFiles: []string{process}}, "did not print credentials as JSON"},
	} {
		var log bytes.Buffer
		_, err := newEC2(t, test.settings).DescribeCapacityReservations(tflogtest.RootLogger(t.Context(), &log), nil)
		wantError(t, awsconfig.Brief(err), test.want)
		shown := fmt.Sprint(err, awsconfig.Brief(err), &log)
		leaked := strings.Contains(shown, "hush") || strings.Contains(shown, "Signature=")
		if leaked || !strings.Contains(log.String(), test.want) {
			t.Errorf("want %q and no secret in:\n%s", test.want, shown)
		}
	}
}
