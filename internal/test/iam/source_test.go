package iam_test

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const sdk = "github.com/aws/aws-sdk-go-v2/"

// indirect are the SDK's functions that lead to a call without taking its input.
var indirect = map[string]string{
	sdk + "credentials/stscreds.NewAssumeRoleProvider":      "sts:AssumeRole",
	sdk + "credentials/stscreds.NewWebIdentityRoleProvider": "sts:AssumeRoleWithWebIdentity",
	// Only Prometheus's range queries are signed by hand.
	"(" + sdk + "aws/signer/v4.Signer).SignHTTP": queryMetrics,
}

// actionCalledBy goes by the input that a function takes. So it finds a client's method, a paginator, a waiter,
// and a method of one of our own interfaces, whether that is called or passed as a value.
func actionCalledBy(function *types.Func) (action string, found bool) {
	for parameter := range function.Signature().Params().Variables() {
		input, isOfService := strings.CutPrefix(parameter.Type().String(), "*"+sdk+"service/")
		input, isInput := strings.CutSuffix(input, "Input")
		service, operation, _ := strings.Cut(input, ".")
		if isOfService && isInput && !strings.Contains(service, "/") {
			return actionOf(service, operation), true
		}
	}
	action, found = indirect[function.FullName()]
	return action, found
}

// actionsInSource gives a place in the product's code for each action that it can call.
func actionsInSource(t *testing.T) map[string]string {
	config := &packages.Config{
		Dir:  testenv.Root(),
		Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
	}
	loaded, err := packages.Load(config, ".", "./internal/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("could not load the source: %v", err)
	}
	places := map[string]string{}
	for _, each := range loaded {
		if strings.Contains(each.PkgPath, "/internal/test/") || strings.Contains(each.PkgPath, "/internal/sandbox") {
			continue
		}
		for name, object := range each.TypesInfo.Uses {
			function, isFunction := object.(*types.Func)
			if !isFunction {
				continue
			}
			action, found := actionCalledBy(function)
			if found {
				places[action] = each.Fset.Position(name.Pos()).String()
			}
		}
	}
	return places
}

func TestThePoliciesAreTheCallsInTheSource(t *testing.T) {
	called := actionsInSource(t)
	allowed := allowedBy(t, policyNames(t)...)
	for action, place := range called {
		if action != needsNoPermission && !slices.Contains(allowed, action) {
			t.Errorf("%s: no policy in examples/iam allows %s", place, action)
		}
	}
	for _, name := range policyNames(t) {
		for _, each := range readPolicy(t, name).Statement {
			for _, action := range each.Action {
				if called[action] == "" && implicit[action] == "" {
					t.Errorf("%s.json names %s, which no code calls", name, action)
				}
			}
		}
	}
	for action := range implicit {
		if called[action] != "" || !slices.Contains(allowed, action) {
			t.Errorf("%s is called, or is in no policy: take it out of implicit", action)
		}
	}
}
