package testenv

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// The accounts of a Cloud. The first three are in one organization.
const (
	Production = "111111111111"
	Staging    = "222222222222"
	Research   = "333333333333"
	Outsider   = "999999999999"
)

// Day is for moving a sandbox's clock.
const Day = 24 * time.Hour

// Cloud is a sandbox that is served on loopback until the test ends.
type Cloud struct {
	*sandbox.Sandbox
	URL string
	// Close stops it early.
	Close  func()
	client *http.Client
}

// NewCloud starts an empty sandbox.
func NewCloud(t testing.TB, seed uint64) *Cloud {
	box := sandbox.New(time.Now, seed)
	box.Behave(func(b *sandbox.Behavior) { b.Organization = []string{Production, Staging, Research} })
	server := httptest.NewServer(box)
	stop := func() {
		server.CloseClientConnections()
		server.Close()
	}
	t.Cleanup(stop)
	return &Cloud{Sandbox: box, URL: server.URL, Close: stop, client: server.Client()}
}

// Staged starts a sandbox with one of its scenarios.
func Staged(t testing.TB, scenario string) *Cloud {
	cloud := NewCloud(t, 1)
	if err := cloud.Stage(scenario); err != nil {
		t.Fatal(err)
	}
	return cloud
}

// Now is the sandbox's time.
func (c *Cloud) Now() time.Time { return c.Advance(0) }

// InDays is a time on the sandbox's clock, as HCL has it.
func (c *Cloud) InDays(days int) string { return c.Now().AddDate(0, 0, days).Format(time.RFC3339) }

// Clock moves the sandbox's clock where it would sleep. Set its AttemptLimit to end a hanging call early.
func (c *Cloud) Clock() poll.Clock {
	return poll.Clock{Now: c.Now, Simulated: true, Sleep: func(ctx context.Context, pause time.Duration) error {
		c.Advance(pause)
		return ctx.Err()
	}}
}

// Config is for the real SDK in us-east-1, with its retries but not their pauses.
func (c *Cloud) Config(account string) aws.Config {
	return aws.Config{
		Region: "us-east-1", BaseEndpoint: &c.URL, HTTPClient: c.client, Credentials: credentials.NewStaticCredentialsProvider(account, "sandbox", ""),
		APIOptions: awsconfig.Middleware(c.Clock()),
		Retryer: func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.RateLimiter = ratelimit.None
				o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
			})
		},
	}
}

// Access is for a source of usage, as Production.
func (c *Cloud) Access() awsconfig.Access {
	return awsconfig.Access{Clock: c.Clock(), Config: func(context.Context, awsconfig.Service, string) (aws.Config, error) { return c.Config(Production), nil }}
}

// Env points a process at the sandbox, as Production.
func (c *Cloud) Env() []string {
	return []string{"AWS_ENDPOINT_URL=" + c.URL, "AWS_ACCESS_KEY_ID=" + Production, "AWS_SECRET_ACCESS_KEY=sandbox", "AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1"}
}

// Live returns the reservations that have not ended.
func (c *Cloud) Live() []sandbox.Holding {
	var live []sandbox.Holding
	for _, holding := range c.Holdings() {
		if holding.Live {
			live = append(live, holding)
		}
	}
	return live
}

// Purchases counts what was bought, paid for or not.
func (c *Cloud) Purchases() int {
	return len(c.Ledger(sandbox.Reserved, sandbox.Requested, sandbox.Block))
}
