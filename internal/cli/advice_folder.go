package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/adopt"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// adviceFolder is where the configuration of --format hcl is saved.
type adviceFolder struct {
	path string
	// contents is nil if the current folder could not be read.
	contents *adopt.Folder
	// isKnown is false if it is only the current folder, where the output may or may not go.
	isKnown bool
}

func readAdviceFolder(into string, stdout io.Writer) (adviceFolder, error) {
	known := cmp.Or(into, folderWrittenTo(stdout))
	folder := adviceFolder{path: cmp.Or(known, "."), isKnown: known != ""}
	var err error
	folder.contents, err = adopt.ReadFolder(folder.path)
	if err != nil && folder.isKnown {
		return folder, fmt.Errorf("the configuration that the order joins cannot be read: %w", err)
	}
	return folder, nil
}

// folderWrittenTo is that of the configuration file that the output is redirected to. Only Linux tells.
func folderWrittenTo(stdout io.Writer) string {
	file, isFile := stdout.(*os.File)
	if !isFile {
		return ""
	}
	path, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", file.Fd()))
	if err != nil || !slices.Contains([]string{".tf", ".tofu"}, filepath.Ext(path)) {
		return ""
	}
	return filepath.Dir(path)
}

func (f adviceFolder) takenNames() []string {
	if !f.isKnown {
		return nil
	}
	return f.contents.TakenNames()
}

func (f adviceFolder) existing() decidereport.Existing {
	if !f.isKnown {
		return decidereport.Existing{}
	}
	hasRequirements, _ := f.contents.Requirements()
	return decidereport.Existing{
		HasRequirements: hasRequirements,
		Declares:        f.contents.Declares,
		Undeclared:      f.contents.Undeclared(),
	}
}

// warnings come too late to save a file, since the shell empties it before this command starts.
func (f adviceFolder) warnings() []string {
	if f.contents == nil {
		return nil
	}
	const remedy = "Restore it, from version control or with capacity adopt --lost-state, " +
		"and write each order to a new file."
	var warnings []string
	undeclared := f.contents.Undeclared()
	_, err := os.Stat(filepath.Join(f.path, ".terraform", "terraform.tfstate"))
	hasBackend := err == nil
	switch {
	case len(undeclared) > 0:
		warnings = append(warnings, fmt.Sprintf(
			"the state in %s has %s, which no file there declares, so an apply would release it. "+
				"This output may have overwritten its file. %s",
			f.path, words.OneLine(strings.Join(undeclared, ", ")), remedy))
	case hasBackend && f.contents.IsEmpty():
		warnings = append(warnings, fmt.Sprintf("%s has a backend and no configuration left. "+
			"This output may have overwritten its file. %s", f.path, remedy))
	case !f.isKnown && !f.contents.IsEmpty():
		warnings = append(warnings, "this folder has a configuration. If the order is to join it, add --into . "+
			"so that its terraform and provider blocks are not repeated.")
	}
	if !f.isKnown {
		return warnings
	}
	if f.contents.HasPurchases() {
		warnings = append(warnings, "this order adds to those in the folder. They were counted as held only if "+
			"the account, --inventory, --held or the settings show them.")
	}
	hasRequirements, requiresCapacity := f.contents.Requirements()
	if hasRequirements && !requiresCapacity {
		warnings = append(warnings, fmt.Sprintf("a module has one required_providers block. "+
			"Add this line to yours: capacity = { source = %q }", decidereport.ProviderSource))
	}
	return warnings
}
