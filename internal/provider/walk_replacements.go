package provider

import (
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Terraform tells a Create nothing of the Delete before it, so an apply remembers what it cancelled for a replacement.

func (w *walk) noteCancelled(id string, next reservation.Purchase) {
	defer w.lock()()
	of := label{family: purchaseFamily, region: next.Region, name: next.Name()}
	w.cancelled[of] = append(w.cancelled[of], id)
}

// cancelledFooter is cancelledFor, to end a plan's error. An apply plans a replacement's create again, after its Delete.
func (w *walk) cancelledFooter(of label) string {
	note := w.cancelledFor(of)
	if note == "" {
		return ""
	}
	return "\n\n" + note
}

// cancelledFor is what a purchase that fails must add to its error. It is empty if nothing was cancelled for it.
func (w *walk) cancelledFor(of label) string {
	defer w.lock()()
	if ids := w.cancelled[of]; len(ids) > 0 {
		return fmt.Sprintf("This was to replace %s, which is already cancelled: that capacity is gone.", strings.Join(ids, ", "))
	}
	of.name = ""
	if ids := w.cancelled[of]; len(ids) > 0 {
		return fmt.Sprintf("This may be the replacement of %s, which is already cancelled: that capacity is gone.", strings.Join(ids, " or "))
	}
	return ""
}
