// Package iam_test holds the policies in examples/iam to the calls that the product makes.
//
// It compares the names of actions only. The sandbox has no IAM, so no resource or condition is evaluated.
package iam_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// needsNoPermission is answered for any caller.
const needsNoPermission = "sts:GetCallerIdentity"

// implicit are the actions that no code calls, with the reason why AWS asks for them.
var implicit = map[string]string{
	"tag:GetResources":                  "ListGroupResources needs it",
	"cloudformation:DescribeStacks":     "ListGroupResources needs it",
	"cloudformation:ListStackResources": "ListGroupResources needs it",
	"glue:GetDatabase":                  "Athena finds the table as the caller",
	"glue:GetTable":                     "Athena finds the table as the caller",
	"glue:GetPartitions":                "Athena finds the table as the caller",
	"s3:GetBucketLocation":              "Athena reads the bill as the caller",
	"s3:ListBucket":                     "Athena reads the bill as the caller",
	"s3:GetObject":                      "Athena reads the bill and its results as the caller",
	"s3:PutObject":                      "Athena writes its results as the caller",
}

// oneOrMany is a string or a list of them, as IAM takes either.
type oneOrMany []string

func (list *oneOrMany) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(list))
}

type statement struct {
	Sid, Effect      string
	Action, Resource oneOrMany
	Principal        map[string]oneOrMany
	Condition        map[string]map[string]oneOrMany
}

type policy struct {
	Version   string
	Statement []statement
}

func policyNames(t *testing.T) []string {
	files, err := filepath.Glob(filepath.Join(testenv.Root(), "examples", "iam", "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no policy: %v", err)
	}
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".json"))
	}
	return names
}

// readPolicy refuses a field that these tests would overlook, such as NotAction.
func readPolicy(t *testing.T, name string) policy {
	decoder := json.NewDecoder(strings.NewReader(testenv.Contents(t, testenv.Root(), "examples", "iam", name+".json")))
	decoder.DisallowUnknownFields()
	var read policy
	err := decoder.Decode(&read)
	if err != nil {
		t.Fatalf("%s.json: %v", name, err)
	}
	return read
}

func allowedBy(t *testing.T, names ...string) []string {
	var actions []string
	for _, name := range names {
		for _, each := range readPolicy(t, name).Statement {
			if each.Effect == "Allow" {
				actions = append(actions, each.Action...)
			}
		}
	}
	return actions
}

// actionOf takes a service's name as the SDK's package has it, or as a request is signed.
func actionOf(service, operation string) string {
	prefix, differs := map[string]string{
		"computeoptimizer":    "compute-optimizer",
		"costoptimizationhub": "cost-optimization-hub",
		"monitoring":          "cloudwatch",
		"resourcegroups":      "resource-groups",
	}[service]
	if !differs {
		prefix = service
	}
	return prefix + ":" + operation
}

// IAM refuses a policy in which two statements have one Sid, and the guide has the reader join these.
func TestThePoliciesCanBeJoined(t *testing.T) {
	policyOf := map[string]string{}
	for _, name := range policyNames(t) {
		read := readPolicy(t, name)
		if read.Version != "2012-10-17" || len(read.Statement) == 0 {
			t.Errorf("%s.json lacks its version or its statements", name)
		}
		for _, each := range read.Statement {
			hasEffect := each.Effect == "Allow" || each.Effect == "Deny"
			hasSubject := len(each.Resource) > 0 || len(each.Principal) > 0
			if !hasEffect || !hasSubject || len(each.Action) == 0 {
				t.Errorf("%s.json has an incomplete statement: %+v", name, each)
			}
			if other, taken := policyOf[each.Sid]; taken && each.Sid != "" {
				t.Errorf("%s.json and %s.json both have the Sid %s", other, name, each.Sid)
			}
			policyOf[each.Sid] = name
		}
	}
}

func TestThePlanPolicyOnlyReads(t *testing.T) {
	for _, action := range allowedBy(t, "plan") {
		_, operation, _ := strings.Cut(action, ":")
		begins := func(verb string) bool { return strings.HasPrefix(operation, verb) }
		if !slices.ContainsFunc([]string{"Describe", "Get", "List"}, begins) {
			t.Errorf("plan.json allows %s", action)
		}
	}
}

func TestTheGuideShowsEachPolicy(t *testing.T) {
	guides := filepath.Join(testenv.Root(), "templates", "guides")
	guide := testenv.Contents(t, guides, "iam.md.tmpl") + testenv.Contents(t, guides, "real-aws.md.tmpl")
	for _, name := range policyNames(t) {
		if !strings.Contains(guide, `"examples/iam/`+name+`.json"`) {
			t.Errorf("iam.md.tmpl does not show %s.json", name)
		}
	}
}
