package provider

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// numberRepeats keeps Terraform from dropping a warning that is the same, word for word, as another.
// Two purchases can have such warnings if their names are not known yet, or they are in different regions.
func (w *walk) numberRepeats(verdict reservation.Verdict) {
	defer w.lock()()
	for _, warning := range verdict.Warnings {
		words := warning.Error()
		w.warned[words]++
		if count := w.warned[words]; count > 1 {
			warning.Detail += fmt.Sprintf(" This is resource number %d with this warning.", count)
		}
	}
}
