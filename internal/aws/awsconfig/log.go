package awsconfig

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/go-json-experiment/json"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// maxParameterBytes has room for a purchase with all its tags.
const maxParameterBytes = 24 << 10

// servicesWithoutSecrets are those, by the SDK's IDs, whose parameters are logged whole.
// A service that is not listed, such as SSO, has none logged.
var servicesWithoutSecrets = []string{
	"Athena", "Auto Scaling", "CloudWatch", "Compute Optimizer", "Cost Optimization Hub", "EC2",
	"Pricing", "RAM", "Resource Groups", "savingsplans", "Service Quotas",
}

func loggedParameters(ctx context.Context, in middleware.InitializeInput) string {
	switch input := in.Parameters.(type) {
	case *sts.AssumeRoleInput:
		return roleParameters(input.RoleArn, input.RoleSessionName, input.DurationSeconds)
	case *sts.AssumeRoleWithWebIdentityInput:
		return roleParameters(input.RoleArn, input.RoleSessionName, input.DurationSeconds)
	}
	if !slices.Contains(servicesWithoutSecrets, middleware.GetServiceID(ctx)) {
		return ""
	}
	return compactJSON(in.Parameters)
}

func roleParameters(arn, sessionName *string, seconds *int32) string {
	return compactJSON(sts.AssumeRoleInput{RoleArn: arn, RoleSessionName: sessionName, DurationSeconds: seconds})
}

// compactJSON leaves out the fields that are not set, as the SDK does.
func compactJSON[Input any](input Input) string {
	text, err := json.Marshal(input, json.OmitZeroStructFields(true), json.Deterministic(true))
	if err != nil {
		return "not shown: " + err.Error()
	}
	if len(text) > maxParameterBytes {
		return strings.ToValidUTF8(string(text[:maxParameterBytes]), "") + "..."
	}
	return string(text)
}

// stopwatch returns a function that gives the time since it was made.
//
//nolint:forbidigo // A call takes real time whatever the clock says, and only the log reads this.
func stopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

// fields is the type that tflog takes.
type fields = map[string]any

func callFields(ctx context.Context) fields {
	return fields{
		"aws_service":   middleware.GetServiceID(ctx),
		"aws_operation": middleware.GetOperationName(ctx),
		"aws_region":    awsmiddleware.GetRegion(ctx),
	}
}

// logAttempt writes nothing outside Terraform, where the context has no logger.
func (c *call) logAttempt(ctx context.Context, took time.Duration, metadata middleware.Metadata, err error) {
	entry := callFields(ctx)
	entry["attempt"] = c.attempts
	entry["duration_ms"] = took.Milliseconds()
	if c.parameters != "" {
		entry["parameters"] = c.parameters
	}
	response, answered := awsmiddleware.GetRawResponse(metadata).(*smithyhttp.Response)
	if answered && response.StatusCode != 0 {
		entry["http_status"] = response.StatusCode
	}
	id, _ := awsmiddleware.GetRequestIDMetadata(metadata)
	if id != "" {
		entry["aws_request_id"] = id
	}
	api, isAPI := errors.AsType[smithy.APIError](err)
	if isAPI {
		entry["error_code"] = api.ErrorCode()
		entry["error_message"] = api.ErrorMessage()
	} else if err != nil {
		entry["error_message"] = err.Error()
	}
	tflog.Debug(ctx, "AWS attempt", entry)
}

// logFailure marks the end of the retries. It is the only entry of a call that found no credentials.
func (c *call) logFailure(ctx context.Context, err error) {
	entry := callFields(ctx)
	entry["attempts"] = c.attempts
	entry["error_message"] = err.Error()
	tflog.Debug(ctx, "AWS call failed", entry)
}

func logIdentity(ctx context.Context, identity *sts.GetCallerIdentityOutput) {
	tflog.Debug(ctx, "AWS identity", fields{"aws_caller_arn": aws.ToString(identity.Arn)})
}
