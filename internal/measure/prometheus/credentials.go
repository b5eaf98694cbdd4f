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
	"slices"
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

// secrets are what a server must not be able to echo into an error.
type secrets struct{ texts []string }

func (s Spec) secrets() *secrets {
	sent := &secrets{}
	if s.Username != "" || s.Password != "" {
		sent.add(base64.StdEncoding.EncodeToString([]byte(s.Username + ":" + s.Password)))
	}
	sent.add(s.BearerToken)
	sent.add(s.Password)
	return sent
}

func (s *secrets) add(text string) {
	if text != "" && !slices.Contains(s.texts, text) {
		s.texts = append(s.texts, text)
	}
}

func (s *secrets) redact(text string) string {
	for _, secret := range s.texts {
		text = strings.ReplaceAll(text, secret, "(secret)")
	}
	return text
}

// authorizer returns what puts the credentials, if there are any, on a request.
func (s Spec) authorizer(
	ctx context.Context, access awsconfig.Access, sent *secrets,
) (func(*http.Request) error, error) {
	if s.SigV4Region != "" {
		cfg, err := access.Config(ctx, awsconfig.STS, s.SigV4Region)
		if err != nil {
			return nil, err
		}
		return func(request *http.Request) error {
			err := sign(request, cfg, s.SigV4Region, access.Clock.Now())
			_, signature, _ := strings.Cut(request.Header.Get("Authorization"), "Signature=")
			sent.add(signature)
			sent.add(request.Header.Get("X-Amz-Security-Token"))
			return err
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
func sign(request *http.Request, cfg aws.Config, region string, now time.Time) error {
	ctx := request.Context()
	credentials, err := awsconfig.Credentials(ctx, cfg)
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
