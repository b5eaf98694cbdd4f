package iam_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// The command's exit codes.
const (
	succeeds  = 0
	findsSome = 1
	fails     = 2
)

const pool = " --unit gpu --instance-types p5.48xlarge --region us-east-1"

// unknownType is in neither the catalog nor the sandbox, so AWS is asked for its size, and the command then fails.
const unknownType = "z9.48xlarge"

func measureANewInstanceType(s *session) {
	s.enterFolderWithUsage()
	s.read("capacity_floor", `{"unit": "gpu", "instance_types": ["p5.48xlarge"], "file": {"path": "usage.csv"}}`)
	s.run(fails, "floor usage.csv --unit gpu --region us-east-1 --instance-types "+unknownType)
}

func measureCloudWatch(s *session) {
	metric := sandbox.Metric{Namespace: "Fleet", Name: "GPUs"}
	for hours := range 72 {
		at := s.Now().Add(-time.Duration(hours) * time.Hour)
		metric.Samples = append(metric.Samples, [2]float64{float64(at.Unix()), 8})
	}
	s.Publish(metric)
	s.run(succeeds, "floor --cloudwatch Fleet/GPUs --window-days 2"+pool)
}

func measureCapacityManager(s *session) {
	s.must(s.Stage("fleet"))
	s.run(succeeds, "floor --capacity-manager --window-days 1 --all-pools")
	s.run(succeeds, "floor --capacity-manager --window-days 1"+pool)
}

func measureAthena(s *session) {
	hour := s.Now().Add(-10 * testenv.Day).Truncate(time.Hour)
	rows := [][]string{{"hour_start"}, {fmt.Sprint(hour.Unix()), "p5.48xlarge", "1", "3600"}}
	s.UseSQL(func(string) ([][]string, error) { return rows, nil })
	s.run(succeeds, "floor --athena billing.cur"+pool)
	// A query that cannot be followed is stopped.
	s.Inject(sandbox.Fault{Action: "GetQueryExecution", Kind: sandbox.Deny, Times: -1})
	s.run(fails, "floor --athena billing.cur --reuse-minutes 0"+pool)
}

// queryMetrics is Amazon Managed Prometheus's action for a range query.
const queryMetrics = "aps:QueryMetrics"

// The sandbox has no Prometheus, so a server here sees what is signed for it.
func measureManagedPrometheus(s *session) {
	var queried atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isSigned := strings.Contains(r.Header.Get("Authorization"), "/aps/aws4_request")
		if !isSigned || r.URL.Path != "/api/v1/query_range" {
			s.t.Errorf("%s is not a signed range query", r.URL.Path)
		}
		queried.Store(true)
		fmt.Fprint(w, `{"status": "success", "data": {"resultType": "matrix", "result": []}}`)
	}))
	defer server.Close()
	// With no data there is no floor, but every query has been sent.
	s.run(fails, "floor --query gpus --window-days 1 --sigv4-region us-east-1 --prometheus "+server.URL+pool)
	s.made[queryMetrics] = queried.Load()
}

func advise(s *session) {
	s.must(s.Stage("fleet"))
	s.enterFolderWithUsage()
	need := " usage.csv --zones us-east-1a --account on --duration-days 14 --start " + s.InDays(14) + pool
	s.run(succeeds, "advise"+need)
	s.run(succeeds, "report"+need)
	s.read("capacity_price", `{"instance_type": "p5.48xlarge"}`)
	s.read("capacity_block_offerings", `{"instance_type": "p5.48xlarge", "instance_count": 1, "duration_days": 1}`)
	s.read("capacity_options", fmt.Sprintf(`{"instance_type": "p5.48xlarge", "instance_count": 1, "duration_days": 14,
		"availability_zone": "us-east-1a", "start_date": %q, "use_account": true}`, s.InDays(14)))
}

// checkOtherAccounts holds the role that is assumed to its own policy, without the caller's.
func checkOtherAccounts(s *session, policy string) {
	calls := set{}
	for _, call := range s.Calls() {
		if call.Account != testenv.Production {
			calls[actionOf(call.Service, call.Action)] = true
		}
	}
	if len(calls) == 0 {
		s.t.Error("no other account was read")
	}
	checkAllowed(s.t, calls, policy)
}

func takeInventory(s *session) {
	s.must(s.Stage("fleet"))
	s.run(succeeds, "inventory --organization --role CapacityReader")
	checkOtherAccounts(s, "inventory")
}

func audit(s *session) {
	s.must(s.Stage("troubled"))
	s.run(findsSome, "audit --quota trn2.48xlarge")
	s.read("capacity_health", `{}`)
	s.read("capacity_waste", `{}`)
	s.read("capacity_quota", `{"service_code": "kms", "quota_name": "Decrypt request rate"}`)
}

func auditTheOrganization(s *session) {
	s.must(s.Stage("fleet"))
	s.run(findsSome, "audit --organization --role CapacityReader")
	checkOtherAccounts(s, "audit")
}

func adopt(s *session) {
	s.prepare(source, resource("capacity_group", `name = "it"`, itsARN))
	s.must(s.Stage("fleet"))
	s.enterFolderWithUsage()
	s.run(succeeds, "adopt --lost-state")
}
