package prometheus

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Secrets that come from the environment stay out of Terraform's plan and state, and off the command line.
const (
	TokenVariable    = "CAPACITY_PROMETHEUS_TOKEN"
	PasswordVariable = "CAPACITY_PROMETHEUS_PASSWORD"
)

func (s Spec) withEnvironment() Spec {
	switch {
	case s.Username != "":
		s.Password = cmp.Or(s.Password, os.Getenv(PasswordVariable))
	case s.SigV4Region == "":
		s.BearerToken = cmp.Or(s.BearerToken, os.Getenv(TokenVariable))
	}
	s.BearerToken = strings.TrimSpace(s.BearerToken)
	return s
}

func (s Spec) checkCredentials() error {
	given := 0
	for _, credential := range []string{s.BearerToken, s.Username, s.SigV4Region} {
		if credential != "" {
			given++
		}
	}
	if given > 1 {
		return errors.New("use only one of a bearer token, a username and sigv4_region")
	}
	return nil
}

// redact covers a server that echoes credentials in its error.
func (s Spec) redact(text string) string {
	basic := ""
	if s.Username != "" || s.Password != "" {
		basic = base64.StdEncoding.EncodeToString([]byte(s.Username + ":" + s.Password))
	}
	for _, secret := range []string{basic, s.BearerToken, s.Password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "(secret)")
		}
	}
	return text
}

// authorizer returns what puts the credentials, if there are any, on a request.
func (s Spec) authorizer(ctx context.Context, access awsconfig.Access) (func(*http.Request) error, error) {
	if s.SigV4Region != "" {
		cfg, err := access.Config(ctx, awsconfig.STS, s.SigV4Region)
		if err != nil {
			return nil, err
		}
		return func(request *http.Request) error {
			return sign(request, cfg.Credentials, s.SigV4Region, access.Clock.Now())
		}, nil
	}
	return func(request *http.Request) error {
		if s.BearerToken != "" {
			request.Header.Set("Authorization", "Bearer "+s.BearerToken)
		} else if s.Username != "" {
			request.SetBasicAuth(s.Username, s.Password)
		}
		return nil
	}, nil
}

// sign signs a request for Amazon Managed Prometheus.
func sign(request *http.Request, provider aws.CredentialsProvider, region string, now time.Time) error {
	ctx := request.Context()
	credentials, err := provider.Retrieve(ctx)
	if err != nil {
		return err
	}
	var body []byte
	if request.Body != nil {
		body, err = io.ReadAll(request.Body)
		if err != nil {
			return err
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	hash := sha256.Sum256(body)
	return v4.NewSigner().SignHTTP(ctx, credentials, request, hex.EncodeToString(hash[:]), "aps", region, now)
}
