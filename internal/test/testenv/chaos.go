package testenv

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// Chaos injects faults into a sandbox at random, and stops one run at a chosen call.
type Chaos struct {
	// Rate is the share of calls that fail.
	Rate float64
	// StopAt is the number of the call, from 1, during which the run is interrupted, or killed if Kill is set.
	StopAt int
	Kill   bool

	mu     sync.Mutex
	random *rand.Rand
	calls  int
	cancel context.CancelFunc
	dead   bool
}

var chaosFaults = []sandbox.FaultKind{sandbox.Throttle, sandbox.Fail, sandbox.FailAfter, sandbox.LoseReply}

// Attach starts the faults.
func (c *Chaos) Attach(cloud *Cloud, seed uint64) {
	c.random = rand.New(rand.NewPCG(seed, 1))
	cloud.Intercept(func(sandbox.Call) sandbox.FaultKind {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.dead {
			return sandbox.Deny
		}
		if c.calls++; c.calls == c.StopAt && c.cancel != nil {
			c.cancel()
			c.dead = c.Kill
			return sandbox.LoseReply
		}
		if c.random.Float64() < c.Rate {
			return chaosFaults[c.random.IntN(len(chaosFaults))]
		}
		return ""
	})
}

// Run is one process. It reports whether that was killed, in which case nothing that it returned was saved or shown.
func (c *Chaos) Run(ctx context.Context, process func(context.Context)) (killed bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.mu.Lock()
	c.cancel = cancel
	c.mu.Unlock()
	process(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	killed, c.dead = c.dead, false
	return killed
}

// Stopped reports whether the chosen call was reached.
func (c *Chaos) Stopped() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls >= c.StopAt
}
