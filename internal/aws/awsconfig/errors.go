package awsconfig

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
)

// Code is AWS's code for an error, or empty if AWS gave none.
func Code(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// Throttled reports whether AWS turned the call away for its rate.
func Throttled(err error) bool {
	_, throttled := retry.DefaultThrottleErrorCodes[Code(err)]
	return throttled
}

// Refused reports whether AWS answered with a client error, so that the call changed nothing.
func Refused(err error) bool {
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	return ok && response.HTTPStatusCode() >= 400 && response.HTTPStatusCode() < 500
}

// Brief words an error of the SDK's for users, with AWS's request ID at its end, and keeps it in the chain.
func Brief(err error) error {
	timeout, timedOut := errors.AsType[*TimeoutError](err)
	if timedOut {
		return briefError{timeout.Error(), err}
	}
	operation := failedOperation(err)
	if operation == "" || answer(err) == "" {
		return err
	}
	return briefError{operation + " answered " + answer(err), err}
}

// failedOperation names the innermost call, which is STS's when a call fails for want of a role.
func failedOperation(err error) string {
	operation, found := errors.AsType[*smithy.OperationError](err)
	if !found {
		return ""
	}
	return cmp.Or(failedOperation(operation.Err), operation.Operation())
}

// answer is AWS's code, message and request ID, or empty if AWS gave no error.
func answer(err error) string {
	api, isAPI := errors.AsType[smithy.APIError](err)
	if !isAPI {
		return ""
	}
	text := api.ErrorCode() + ": " + api.ErrorMessage()
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	if !answered || response.RequestID == "" {
		return text
	}
	return fmt.Sprintf("%s (request ID %s)", text, response.RequestID)
}

type briefError struct {
	text  string
	cause error
}

func (e briefError) Error() string { return e.text }
func (e briefError) Unwrap() error { return e.cause }
