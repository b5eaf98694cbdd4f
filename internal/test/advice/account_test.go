package advice_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// The sandbox's made-up prices, for the 192 vCPUs of a p5.48xlarge.
const (
	sandboxOnDemand = 0.3 * 192
	// sandboxBlock is that of its first offer.
	sandboxBlock = 0.16 * 192 * 1.1
)

func TestAdviceFromAnAccountIsBoughtAndThenCounted(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	withAccount(t, cloud)
	usage := save(t, "usage.csv", testenv.Usage(820))
	zonal := sandbox.ReservedInstances{
		Account: testenv.Production, Region: "us-east-1", Zone: 2, InstanceType: p5, Count: 2,
	}
	cloud.AddReservedInstances(zonal)
	args := []string{
		"advise", usage, "--unit", "gpu", "--instance-types", p5, "--region", "us-east-1",
		"--start", inDays(30), "--duration-days", "20",
	}
	result := advise(t, args)
	block := result.Chosen()
	fees := 100 * 21 * 24 * sandboxBlock
	if block.Product != advice.Block || len(block.Orders) != 2 || math.Abs(*block.NonCancellable-fees) > 0.02 {
		t.Fatalf("got %+v, want two blocks for $%.2f", block, fees)
	}
	for product, share := range map[advice.Product]float64{
		advice.Reservation: 1, advice.SavingsPlan: 0.65, advice.ReservedInstance: 0.6,
	} {
		got := *optionOf(result, product).InstanceRate
		if math.Abs(got-share*sandboxOnDemand) > 1e-6 {
			t.Errorf("%s is $%v an hour, want %v of on demand", product, got, share)
		}
	}
	if cloud.Purchases() != 0 {
		t.Fatal("advice bought something")
	}
	if !strings.Contains(strings.Join(result.Caveats, " "), "Only what this account holds") {
		t.Errorf("no note says that other accounts are not counted: %q", result.Caveats)
	}

	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Configure(run(t, append(args, "--format", "hcl")...))
	w.Apply()
	after := advise(t, args)
	if cloud.Purchases() != 2 || !after.Wait || after.Demand.Held != 816 {
		t.Errorf("after %d purchases, %v GPUs are held: %s", cloud.Purchases(), after.Demand.Held, after.Advice)
	}
}

func TestAWSIsAskedOnlyWithCredentialsAndANeed(t *testing.T) {
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()
	usage := save(t, "usage.csv", testenv.Usage(364))
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	unasked := advise(t, command(usage, p5, ""))
	if strings.Contains(strings.Join(unasked.Caveats, " "), "could not be read") {
		t.Errorf("it tried with no credentials: %q", unasked.Caveats)
	}

	t.Setenv("AWS_ACCESS_KEY_ID", testenv.Production)
	t.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
	advise(t, command(usage, p5, "--held 0"+rates))
	advise(t, command(usage, p5, "--account off"))
	if calls.Load() != 0 {
		t.Errorf("it made %d calls", calls.Load())
	}

	denied := advise(t, command(usage, p5, ""))
	caveats := strings.Join(denied.Caveats, " ")
	if denied.Chosen().TotalCost != nil || strings.Count(caveats, "could not be read") != 4 {
		t.Errorf("got %s %s", denied.Advice, caveats)
	}
}

func TestTheDataSourceGivesTheCommandsTable(t *testing.T) {
	usage := save(t, "usage.csv", testenv.Usage(364))
	flags := rates + " --quote acme,3.2,90 --account off --held 4," + inDays(60)
	config := fmt.Sprintf(`
data "capacity_floor" "h100" {
  instance_types = ["p5.48xlarge"]
  region         = "us-east-1"
  unit           = "gpu"
  file           = { path = %q }
}
data "capacity_options" "serving" {
  instance_type          = "p5.48xlarge"
  availability_zone      = "us-east-1a"
  start_date             = "%sT00:00:00Z"
  duration_days          = 180
  history                = data.capacity_floor.h100.history
  history_region         = data.capacity_floor.h100.region
  on_demand_rate         = 4
  committed_rate         = 3
  block_rate             = 3.5
  reserved_instance_rate = 2.9
  quotes                 = [{ name = "acme", rate = 3.2, term_days = 90 }]
  held                   = [{ instance_count = 4, end_date = "%sT00:00:00Z" }]
}
output "advice" { value = data.capacity_options.serving }
`, usage, inDays(30), inDays(60))
	want := advise(t, command(usage, p5, flags))
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		w.Configure(config)
		w.Apply()
		var got advice.Result
		err := json.Unmarshal([]byte(w.Run("output", "-json", "advice")), &got)
		if err != nil || got.Advice != want.Advice || got.InstanceCount != 41 || got.Recommended != want.Recommended {
			t.Fatalf("got %q and %v, want %q", got.Advice, err, want.Advice)
		}
		for i, option := range got.Options {
			// One names an argument, and the other a flag.
			option.RateSource = want.Options[i].RateSource
			if !reflect.DeepEqual(option, want.Options[i]) {
				t.Errorf("got %+v, want %+v", option, want.Options[i])
			}
		}
	})
}
