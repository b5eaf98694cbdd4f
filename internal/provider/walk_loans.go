package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// No slot moves in or out of a reservation that lends, so a new loan must come after its source's topology.
// A provider can neither see nor set that order, so it warns at whichever of the two Terraform plans second.
// A source's ID is empty while it is not known, and two such may be the same.

// reshaping notes that a topology is to move slots within a source.
func (w *walk) reshaping(sourceID string, diags *diag.Diagnostics) {
	defer w.lock()()
	if !w.reshaped[sourceID] {
		w.reshaped[sourceID] = true
		w.warnOfRace(sourceID, diags)
	}
}

// lending notes that a loan is to be made from a source.
func (w *walk) lending(sourceID string, diags *diag.Diagnostics) {
	defer w.lock()()
	if !w.lent[sourceID] {
		w.lent[sourceID] = true
		w.warnOfRace(sourceID, diags)
	}
}

func (w *walk) warnOfRace(sourceID string, diags *diag.Diagnostics) {
	if !w.reshaped[sourceID] || !w.lent[sourceID] || w.applying || diags.HasError() {
		return
	}
	situation := "This plan lends from " + sourceID + ", and moves slots within it."
	if sourceID == "" {
		situation = "This plan has a new loan and a new topology whose sources are not known until apply, and may be the same."
	}
	diags.AddWarning("A loan must come after its source's topology", situation+
		" If the loan is made first, the topology is refused for as long as the loan lasts.\n\n"+
		"Unless the capacity_loan refers to the topology already, give it depends_on = [capacity_topology.NAME]. "+
		"If the topology is being removed, apply that before adding the loan.")
}
