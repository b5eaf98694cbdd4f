package prometheus

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Secrets that come from the environment stay out of Terraform's plan and state, and off the command line.
const (
	TokenVariable    = "CAPACITY_PROMETHEUS_TOKEN"
	PasswordVariable = "CAPACITY_PROMETHEUS_PASSWORD"
)

// maxAnswerBytes is far above a week of one series.
const maxAnswerBytes = 64 << 20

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

// redact covers a server that echoes credentials in its error.
func (s Spec) redact(text string) string {
	for _, secret := range []string{base64.StdEncoding.EncodeToString([]byte(s.Username + ":" + s.Password)), s.BearerToken, s.Password} {
		if secret != "" && secret != "Og==" {
			text = strings.ReplaceAll(text, secret, "(secret)")
		}
	}
	return text
}

func (s Spec) connect(ctx context.Context, access awsconfig.Access) (v1.API, error) {
	address, err := url.Parse(s.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the URL must start with http:// or https://")
	case address.User != nil || address.RawQuery != "":
		return nil, errors.New("the URL holds credentials or parameters: use username and password, or a bearer token")
	case s.BearerToken != "" && s.Username+s.SigV4Region != "" || s.Username != "" && s.SigV4Region != "":
		return nil, errors.New("use only one of a bearer token, a username and sigv4_region")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if s.CAFile != "" {
		certificates, err := os.ReadFile(s.CAFile)
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(certificates) {
			return nil, errors.Join(fmt.Errorf("ca_file %s has no certificate in PEM form", s.CAFile), err)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	through := &authorizer{spec: s, next: transport}
	if s.SigV4Region != "" {
		if through.sign, err = signer(ctx, access, s.SigV4Region); err != nil {
			return nil, err
		}
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/query_range"), "/api/v1")
	client, err := api.NewClient(api.Config{Address: address.String(), Client: &http.Client{
		Transport: through,
		// The credentials would go along.
		CheckRedirect: func(to *http.Request, _ []*http.Request) error {
			return fmt.Errorf("the server redirects to %s, which may be a login page: give the final URL, and its credentials", to.URL.Host)
		},
	}})
	return v1.NewAPI(client), err
}

type authorizer struct {
	spec Spec
	sign func(*http.Request) error
	next http.RoundTripper
}

func (a *authorizer) RoundTrip(original *http.Request) (*http.Response, error) {
	request := original.Clone(original.Context())
	// Thanos would otherwise answer with what it could reach. Other servers ignore this.
	query := request.URL.Query()
	query.Set("partial_response", "false")
	request.URL.RawQuery = query.Encode()
	if a.spec.Tenant != "" {
		request.Header.Set(cmp.Or(a.spec.TenantHeader, "X-Scope-OrgID"), a.spec.Tenant)
	}
	switch {
	case a.spec.BearerToken != "":
		request.Header.Set("Authorization", "Bearer "+a.spec.BearerToken)
	case a.spec.Username != "":
		request.SetBasicAuth(a.spec.Username, a.spec.Password)
	case a.sign != nil:
		if err := a.sign(request); err != nil {
			return nil, err
		}
	}
	response, err := a.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

func signer(ctx context.Context, access awsconfig.Access, region string) (func(*http.Request) error, error) {
	cfg, err := access.Config(ctx, awsconfig.STS, region)
	return func(request *http.Request) error {
		var body []byte
		credentials, err := cfg.Credentials.Retrieve(request.Context())
		if err == nil && request.Body != nil {
			body, err = io.ReadAll(request.Body)
			request.Body = io.NopCloser(bytes.NewReader(body))
		}
		if err != nil {
			return err
		}
		hash := sha256.Sum256(body)
		return v4.NewSigner().SignHTTP(request.Context(), credentials, request, hex.EncodeToString(hash[:]), "aps", region, access.Clock.Now())
	}, err
}
