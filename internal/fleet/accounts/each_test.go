package accounts_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func find(t *testing.T, cloud *testenv.Cloud, spec accounts.Spec) *accounts.Fleet {
	t.Helper()
	for _, entry := range cloud.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	spec.Settings.Clock = cloud.Clock()
	fleet, err := accounts.Find(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return fleet
}

// No time limit ends these hangs, so the last account is reached only if they give up their turns.
func TestAccountsThatHangStarveNoOther(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	ids := cloud.Fill(20, []string{"us-east-1"}, 0)
	var faults []sandbox.Fault
	for _, id := range ids[1:19] {
		faults = append(faults, sandbox.Fault{Account: id, Kind: sandbox.Hang, Times: -1})
	}
	cloud.Inject(faults...)
	// The SDK goes on asking for credentials after an interrupt, and a retry that hung would keep the sandbox open.
	defer cloud.Inject()
	fleet := find(t, cloud, accounts.Spec{Organization: true, Timeout: time.Hour})

	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	defer interrupt()
	err := fleet.Each(ctx, func(_ int, account accounts.Account) {
		if account.ID == ids[19] && account.Gap == nil {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the last account was not reached: %v", err)
	}
}

func TestTheRoleIsAssumedAsAskedAndNarrowed(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	var mu sync.Mutex
	var asked url.Values
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		asked, _ = url.ParseQuery(string(body))
		mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		cloud.ServeHTTP(w, r)
	}))
	defer sts.Close()
	fleet := find(t, cloud, accounts.Spec{
		IDs: []string{testenv.Staging}, Role: "ops/Reader", ExternalID: "agreed",
		Actions:  []string{"ec2:DescribeRegions"},
		Settings: awsconfig.Settings{Endpoints: map[awsconfig.Service]string{awsconfig.STS: sts.URL}},
	})
	err := fleet.Each(t.Context(), func(_ int, account accounts.Account) {
		if !slices.Equal(account.Regions, []string{"us-east-1", "us-west-2"}) {
			t.Errorf("got %+v", account)
		}
	})
	mu.Lock()
	defer mu.Unlock()
	named := asked.Get("RoleArn") == "arn:aws:iam::222222222222:role/ops/Reader" && asked.Get("ExternalId") == "agreed"
	if err != nil || !named || !strings.Contains(asked.Get("Policy"), `"Action":["ec2:DescribeRegions"]`) {
		t.Errorf("STS was asked %v: %v", asked, err)
	}
}
