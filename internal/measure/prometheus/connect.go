package prometheus

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// maxAnswerBytes is far above a week of one series.
const maxAnswerBytes = 64 << 20

func (s Spec) connect(ctx context.Context, access awsconfig.Access, sent *secrets) (v1.API, error) {
	address, err := baseAddress(s.URL)
	if err != nil {
		return nil, err
	}
	err = s.checkCredentials()
	if err != nil {
		return nil, err
	}
	network, err := transportTrusting(s.CAFile)
	if err != nil {
		return nil, err
	}
	authorize, err := s.authorizer(ctx, access, sent)
	if err != nil {
		return nil, err
	}
	client, err := api.NewClient(api.Config{
		Address: address,
		Client: &http.Client{
			Transport:     &transport{spec: s, authorize: authorize, network: network},
			CheckRedirect: refuseRedirect,
		},
	})
	return v1.NewAPI(client), err
}

// baseAddress also takes a URL that was copied with the API's own path.
func baseAddress(text string) (string, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || !slices.Contains([]string{"http", "https"}, address.Scheme) {
		return "", errors.New("the URL must start with http:// or https://")
	}
	if address.User != nil || address.RawQuery != "" {
		return "", errors.New("the URL holds credentials or parameters: use username and password, or a bearer token")
	}
	for _, suffix := range []string{"/", "/query_range", "/api/v1"} {
		address.Path = strings.TrimSuffix(address.Path, suffix)
	}
	return address.String(), nil
}

// transportTrusting trusts the system's authorities if there is no file.
func transportTrusting(caFile string) (*http.Transport, error) {
	network := http.DefaultTransport.(*http.Transport).Clone()
	if caFile == "" {
		return network, nil
	}
	certificates, readErr := os.ReadFile(caFile)
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, errors.Join(fmt.Errorf("ca_file %s has no certificate in PEM form", caFile), readErr)
	}
	network.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return network, nil
}

// refuseRedirect keeps the credentials from going along to another server.
func refuseRedirect(to *http.Request, _ []*http.Request) error {
	return fmt.Errorf(
		"the server redirects to %s, which may be a login page: give the final URL, and its credentials", to.URL.Host)
}

// transport adds the tenant and the credentials to each request, and bounds its answer.
type transport struct {
	spec      Spec
	authorize func(*http.Request) error
	network   http.RoundTripper
}

func (t *transport) RoundTrip(original *http.Request) (*http.Response, error) {
	request := original.Clone(original.Context())
	// Thanos would otherwise answer with what it could reach. Other servers ignore this.
	parameters := request.URL.Query()
	parameters.Set("partial_response", "false")
	request.URL.RawQuery = parameters.Encode()
	if t.spec.Tenant != "" {
		request.Header.Set(cmp.Or(t.spec.TenantHeader, DefaultTenantHeader), t.spec.Tenant)
	}
	err := t.authorize(request)
	if err != nil {
		return nil, err
	}
	response, err := t.network.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	return response, nil
}
