// Package reservation buys, changes and ends immediate reservations, future-dated ones and Capacity Blocks, and never pays twice.
package reservation

import (
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/time/rate"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

const (
	day = 24 * time.Hour
	// lagLimit is how long to wait for a read to show a write.
	lagLimit = 2 * time.Minute
	// doubtLimit is how long to keep looking before believing a surprise.
	doubtLimit = 6 * time.Second
	// unsettledFor is how long after a write a listing that contradicts it is put down to lag.
	unsettledFor = 15 * time.Minute
	// interruptGrace is how long an interrupt waits to learn whether money moved.
	interruptGrace = 20 * time.Second
	maxAttempts    = 6
)

// Client works in one account and region. It is safe for concurrent use.
type Client struct {
	Account, Region string
	// LockFolder is shared by the provider's processes in one Terraform run. If it is empty, only this one is guarded.
	LockFolder string

	ec2      *ec2.Client
	clock    poll.Clock
	searches *rate.Limiter
	// assignments and revocations pace the calls that move a bill.
	assignments, revocations *rate.Limiter

	// names holds a *claim for each name that this process has bought under.
	names sync.Map
	// takingBack has the ID of each reservation whose loan this process is ending.
	takingBack sync.Map

	cacheMu  sync.Mutex
	cache    *Listing
	cachedAt time.Time
	// byType holds a recent listing for each instance type that this process has bought.
	byType map[string]cachedListing
}

// New makes no call.
func New(cfg aws.Config, account string, clock poll.Clock) *Client {
	return &Client{
		Account: account, Region: cfg.Region, clock: clock, searches: rate.NewLimiter(searchesPerSecond, searchBurst),
		assignments: rate.NewLimiter(billingCallsPerSecond, 1), revocations: rate.NewLimiter(billingCallsPerSecond, 1),
		byType: map[string]cachedListing{},
		ec2: ec2.NewFromConfig(cfg, func(o *ec2.Options) {
			o.Retryer = capacityIsFinal{retry.AddWithMaxAttempts(o.Retryer, maxAttempts)}
			o.RetryMaxAttempts = 0
		}),
	}
}

// capacityIsFinal stops the SDK from retrying a lack of capacity, which AWS sends as a server error.
type capacityIsFinal struct{ aws.Retryer }

func (r capacityIsFinal) IsErrorRetryable(err error) bool {
	return !lacksCapacity(err) && r.Retryer.IsErrorRetryable(err)
}

// once turns off the SDK's retries, which would send a purchase again after a lost reply.
func once(o *ec2.Options) { o.Retryer = aws.NopRetryer{} }
