package awsconfig

import (
	"errors"
	"strings"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

// Reason is Brief's text without the request ID, so that calls which fail alike read alike.
func Reason(err error) string {
	text := Brief(err).Error()
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	if !answered {
		return text
	}
	return strings.TrimSuffix(text, " (request ID "+response.RequestID+")")
}
