package provider

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

var resourceTypes = map[reservation.Kind]string{
	reservation.Immediate: "capacity_reservation", reservation.Future: "capacity_future_reservation",
	reservation.Block: "capacity_block", reservation.Loan: "capacity_loan",
}

// failed reports an error, if there is one, under a summary unless it brings its own. It says whether anything has failed so far.
func failed(diags *diag.Diagnostics, summary string, err error) bool {
	for _, problem := range problemsOf(summary, err) {
		diags.Append(at(problem.Argument, diag.NewErrorDiagnostic(problem.Summary, problem.Detail)))
	}
	return diags.HasError()
}

func problemsOf(summary string, err error) []reservation.Problem {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var problems []reservation.Problem
		for _, each := range joined.Unwrap() {
			problems = append(problems, problemsOf(summary, each)...)
		}
		return problems
	}
	if noted, ok := errors.AsType[*reservation.NotedError](err); ok {
		problems := problemsOf(summary, noted.Err)
		problems[0].Detail += "\n\n" + noted.Note
		return problems
	}
	return []reservation.Problem{*explain(summary, err)}
}

func explain(summary string, err error) *reservation.Problem {
	if problem, ok := errors.AsType[*reservation.Problem](err); ok {
		return problem
	}
	if duplicate, ok := errors.AsType[*reservation.DuplicateError](err); ok {
		return reservation.Problemf("name", "A live reservation has this name", "%s", duplicateDetail(duplicate))
	}
	if unsure, ok := errors.AsType[*reservation.UnsureError](err); ok {
		return reservation.Problemf("", "The purchase may have gone through",
			"A purchase for %q was sent, and neither an answer nor a listing shows what came of it: %v\n\n"+
				"Wait a few minutes, then apply again. If it did go through, that apply finds it and buys nothing. To look now:\n\n"+
				"  aws ec2 describe-capacity-reservations --filters 'Name=tag:%s,Values=%[1]s'", unsure.Name, unsure.Cause, reservation.TagName)
	}
	return reservation.Problemf("", summary, "%v", err)
}

var notInLabel = regexp.MustCompile(`^[^A-Za-z_]|[^\w-]`)

func duplicateDetail(e *reservation.DuplicateError) string {
	money := "Nothing was bought."
	if e.Withdrawn != "" {
		money = "It was made at the same time as this create's " + e.Withdrawn + ", which has been cancelled."
	}
	resourceType := resourceTypes[e.Existing.Kind]
	if e.Existing.FillID() != "" {
		resourceType = fillType
	}
	return fmt.Sprintf("%v. %s\n\n"+
		"If this state has it at another address, as after a rename applied with -target, add a moved block from that address. "+
		"This prints it: terraform state list -id=%[5]s\n\n"+
		"If it is this resource's, from a lost state or an apply that was cut short, import it (with this resource's address):\n\n"+
		"  import {\n    to = %[3]s.%s\n    id = %q\n  }\n\nAdd @%s to the ID if that is not the provider's region. If it is another resource's, choose another name. "+
		"So too if this replaces it under create_before_destroy, since both are then live at once.",
		e, money, resourceType, notInLabel.ReplaceAllString(e.Existing.Name(), "_"), e.Existing.PurchaseID(), e.Existing.Region)
}

func at(argument string, diagnostic diag.Diagnostic) diag.Diagnostic {
	if argument == "" {
		return diagnostic
	}
	return diag.WithPath(path.Root(argument), diagnostic)
}

func warn(diags *diag.Diagnostics, warnings ...*reservation.Problem) {
	for _, warning := range warnings {
		if warning != nil {
			diags.Append(at(warning.Argument, diag.NewWarningDiagnostic(warning.Summary, warning.Detail)))
		}
	}
}
