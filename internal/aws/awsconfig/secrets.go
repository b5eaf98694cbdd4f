package awsconfig

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// AWS quotes a request back in some errors: a value that fails validation, or the headers under a bad signature.
// Terraform logs and prints errors, so secrets are taken out of the error itself.

func secretParameters(in middleware.InitializeInput) []string {
	switch input := in.Parameters.(type) {
	case *sts.AssumeRoleInput:
		return []string{aws.ToString(input.ExternalId)}
	case *sts.AssumeRoleWithWebIdentityInput:
		return []string{strings.TrimSpace(aws.ToString(input.WebIdentityToken))}
	}
	return nil
}

func secretHeaders(in middleware.FinalizeInput) []string {
	request, isHTTP := in.Request.(*smithyhttp.Request)
	if !isHTTP {
		return nil
	}
	authorization := request.Header.Get("Authorization")
	_, signature, _ := strings.Cut(authorization, "Signature=")
	return []string{authorization, signature, request.Header.Get("X-Amz-Security-Token")}
}

func redact(text string, secrets []string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}

// withoutSecrets returns the same error unless AWS quoted one of the secrets in it.
func withoutSecrets(err error, secrets []string) error {
	api, isAPI := errors.AsType[smithy.APIError](err)
	if !isAPI {
		return err
	}
	message := redact(api.ErrorMessage(), secrets)
	if message == api.ErrorMessage() {
		return err
	}
	return redactedError{APIError: api, message: message, text: redact(err.Error(), secrets), cause: err}
}

// redactedError stands before AWS's error in the chain, so that its words are the ones found.
type redactedError struct {
	smithy.APIError
	message string
	text    string
	cause   error
}

func (e redactedError) Error() string        { return e.text }
func (e redactedError) ErrorMessage() string { return e.message }
func (e redactedError) Unwrap() error        { return e.cause }

// Credentials is for signing a request without the SDK. Its error, like a call's, quotes no credential_process.
func Credentials(ctx context.Context, cfg aws.Config) (aws.Credentials, error) {
	credentials, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return aws.Credentials{}, withoutProcessOutput(err)
	}
	return credentials, nil
}

var errProcessOutput = errors.New("the profile's credential_process did not print credentials as JSON: " +
	"run it yourself to see what it prints")

// withoutProcessOutput replaces the error in which the SDK quotes all that a credential_process printed.
func withoutProcessOutput(err error) error {
	process, isProcess := errors.AsType[*processcreds.ProviderError](err)
	// The SDK gives that error no type of its own.
	if isProcess && strings.Contains(process.Error(), "parse failed of process output") {
		return errProcessOutput
	}
	return err
}
