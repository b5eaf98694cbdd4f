// Command twin writes the catalog's Rego twin to the file that it is given.
package main

import (
	"log"
	"os"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

func main() {
	source, err := catalog.Rego()
	if err == nil {
		err = os.WriteFile(os.Args[1], source, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}
