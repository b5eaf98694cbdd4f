package awsconfig

import (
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

// Brief drops the request IDs and retry counts from an error of the SDK's, and keeps it in the chain.
func Brief(err error) error {
	operation, isOperation := errors.AsType[*smithy.OperationError](err)
	api, isAPI := errors.AsType[smithy.APIError](err)
	if !isOperation || !isAPI {
		return err
	}
	return briefError{fmt.Sprintf("%s answered %s: %s", operation.Operation(), api.ErrorCode(), api.ErrorMessage()), err}
}

type briefError struct {
	text  string
	cause error
}

func (e briefError) Error() string { return e.text }
func (e briefError) Unwrap() error { return e.cause }
