// Package sandbox is a local stand-in for AWS, at the wire.
// It is not AWS: it follows AWS's documentation, and shares no rule with the product.
package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

// DefaultAccount is the account of any access key that is not 12 digits.
const DefaultAccount = "123456789012"

const (
	day             = 24 * time.Hour
	maxRequestBytes = 4 << 20
)

// Sandbox is an http.Handler that holds all its state in memory.
type Sandbox struct {
	mu       sync.Mutex
	realNow  func() time.Time
	offset   time.Duration
	random   *rand.Rand
	serial   int
	behavior Behavior
	faults   []*Fault
	hook     func(Call) FaultKind
	calls    []Call
	ledger   []Entry
	tokens   map[tokenScope]replay
	controls *http.ServeMux

	reservations []*reservation
	blocks       []*reservation
	index        index
	// touched are the reservations that may have changed since the last commit.
	touched []*reservation
	// catchUp has nothing to do before nextDeadline, but for the reservations that a listing has just shown.
	nextDeadline time.Time
	justSeen     []*reservation
	// reads counts listings of reservations.
	reads int

	quotes     map[string]*quote
	offers     map[string]offer
	extensions []*extension
	unpaid     []*extension
	searches   map[string]*bucket
	instances  []*instance
	// unreserved are the instances that an open reservation would absorb.
	unreserved map[pool][]*instance
	// launchedTypes are those that a call has launched.
	launchedTypes map[string]bool
	scalingGroups []*scalingGroup
	// scaledAt is the time up to which the Auto Scaling groups have acted.
	scaledAt time.Time
	shares   []*share
	groups   []*group
	estates  map[string]*estate
	// savingsPlans are by account.
	savingsPlans map[string][]SavingsPlan
	// billed are the reservations that have had a billing request.
	billed          []*reservation
	lastBillingCall map[string]time.Time

	metrics    []Metric
	demands    []demand
	products   []string
	sql        SQLEngine
	executions map[string]*execution
}

// New returns an empty sandbox. The seed decides how long each read lags.
func New(now func() time.Time, seed uint64) *Sandbox {
	s := &Sandbox{
		realNow:    now,
		random:     rand.New(rand.NewPCG(seed, 0)),
		index:      newIndex(),
		tokens:     map[tokenScope]replay{},
		quotes:     map[string]*quote{},
		offers:     map[string]offer{},
		searches:   map[string]*bucket{},
		unreserved: map[pool][]*instance{},
		executions: map[string]*execution{},
		estates:    map[string]*estate{},

		launchedTypes:   map[string]bool{},
		savingsPlans:    map[string][]SavingsPlan{},
		lastBillingCall: map[string]time.Time{},
	}
	s.controls = s.newControls()
	return s
}

func (s *Sandbox) now() time.Time { return s.realNow().Add(s.offset).UTC().Truncate(time.Second) }

func (s *Sandbox) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s-%017x", prefix, s.serial)
}

func (s *Sandbox) newUUID() string {
	s.serial++
	return fmt.Sprintf("00000000-0000-4000-8000-%012x", s.serial)
}

// action carries out a call, and writes the reply unless it fails.
type action = func(*Sandbox, *call) error

// service is one AWS API.
type service struct {
	// parse sets the call's Action, and its form if it has one.
	parse   func(c *call) error
	actions map[string]action
	fail    func(c *call, err *apiError)

	throttled, internal, denied apiError
}

// services are keyed by the name that requests are signed for.
var services = map[string]*service{
	"ec2":                   &ec2Service,
	"sts":                   &stsService,
	"organizations":         organizationsService,
	"ram":                   &ramService,
	"resource-groups":       &groupsService,
	"monitoring":            cloudWatchService,
	"athena":                athenaService,
	"pricing":               pricingService,
	"savingsplans":          savingsPlansService,
	"autoscaling":           &autoScalingService,
	"ssm":                   ssmService,
	"servicequotas":         quotasService,
	"cost-optimization-hub": hubService,
	"compute-optimizer":     optimizerService,
}

var (
	credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d{8}/([a-z0-9-]+)/([a-z0-9-]+)/aws4_request`)
	accountID       = regexp.MustCompile(`^\d{12}$`)
)

// webIdentityScope stands in for the signature of the one call that is made before there are credentials.
const webIdentityScope = "Credential=anonymous/20260101/us-east-1/sts/aws4_request"

// ServeHTTP takes the account, region and service from the signature, which it does not verify.
func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, controlPrefix) {
		s.controls.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	signature := r.Header.Get("Authorization")
	if signature == "" && bytes.Contains(body, []byte("Action=AssumeRoleWithWebIdentity")) {
		signature = webIdentityScope
	}
	scope := credentialScope.FindStringSubmatch(signature)
	if scope == nil {
		const advice = "This is the capacity sandbox. Sign requests with any AWS access key; its controls are under "
		http.Error(w, advice+controlPrefix, http.StatusUnauthorized)
		return
	}
	accessKey, region, serviceName := scope[1], scope[2], scope[3]
	api := services[serviceName]
	if api == nil {
		http.Error(w, "The sandbox does not have the service "+serviceName, http.StatusNotImplemented)
		return
	}
	c := &call{
		Call:    Call{Account: DefaultAccount, Region: region, Service: serviceName},
		request: r, body: body, header: w.Header(), status: http.StatusOK,
	}
	if accountID.MatchString(accessKey) {
		c.Account = accessKey
	}
	s.delay(r.Context())
	switch s.serve(api, c) {
	case Hang:
		<-r.Context().Done()
		panic(http.ErrAbortHandler)
	case LoseReply:
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(c.status)
	_, _ = w.Write(c.reply)
}

// delay waits outside the lock, so that calls overlap as they do over a network.
func (s *Sandbox) delay(ctx context.Context) {
	s.mu.Lock()
	latency := time.Duration(s.behavior.LatencyMS) * time.Millisecond
	s.mu.Unlock()
	if latency == 0 {
		return
	}
	select {
	case <-time.After(latency):
	case <-ctx.Done():
		panic(http.ErrAbortHandler)
	}
}

func (s *Sandbox) serve(api *service, c *call) FaultKind {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.now = s.now()
	c.header.Set("Date", c.now.Format(http.TimeFormat))
	c.RequestID = fmt.Sprintf("%08x-0000-4000-8000-000000000000", len(s.calls)+1)
	c.header.Set("X-Amzn-Requestid", c.RequestID)
	err := api.parse(c)
	fault := s.faultFor(c.Call)
	switch {
	case err != nil:
	case fault.Kind == Throttle:
		err = &api.throttled
	case fault.Kind == Fail && fault.Code != "":
		err = invalid(fault.Code, "The sandbox was told to fail this call.")
	case fault.Kind == Fail:
		err = &api.internal
	case fault.Kind == Deny:
		err = &api.denied
	default:
		err = s.act(api, c)
		if fault.Kind == FailAfter {
			err = &api.internal
		}
	}
	if err != nil {
		failure := asAPIError(err)
		c.Error = failure.code
		c.status = failure.status
		api.fail(c, failure)
	}
	s.calls = append(s.calls, c.Call)
	return fault.Kind
}

func (s *Sandbox) act(api *service, c *call) error {
	handle := api.actions[c.Action]
	if handle == nil {
		return invalid("InvalidAction", "The sandbox does not have %s %s.", c.Service, c.Action)
	}
	if c.form.Get("DryRun") == "true" {
		const message = "Request would have succeeded, but DryRun flag is set."
		return &apiError{http.StatusPreconditionFailed, "DryRunOperation", message}
	}
	s.catchUp(c.now)
	err := handle(s, c)
	s.scaleAll(c.now)
	s.lagBehind()
	s.commit()
	return err
}
