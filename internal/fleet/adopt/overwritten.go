package adopt

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// The shell empties main.tf before "capacity adopt > main.tf" starts, so that cannot be refused.
// An apply would then cancel what the file declared. So the output declares it again, or fails to plan.

// Undeclared is the capacity that a folder's state has and its configuration does not, which an apply would destroy.
type Undeclared struct {
	resources []stored
	// unknown is set where a file is empty, and there is a state that could not be compared with the configuration.
	unknown bool
}

// stored is one instance of a resource in a state.
type stored struct {
	resourceType, address string
	// ids are its ID, its ARN and the end of that, which is a group's name.
	ids []string
}

// FindUndeclared compares a folder's local state with its configuration.
func FindUndeclared(path string) Undeclared {
	unread := Undeclared{unknown: hasEmptyFile(path)}
	if hasOtherState(path) {
		return unread
	}
	content, err := os.ReadFile(filepath.Join(path, "terraform.tfstate"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return Undeclared{}
	}
	state, stateErr := decodeState(bytes.NewReader(content))
	folder, folderErr := ReadFolder(path)
	if errors.Join(err, stateErr, folderErr) != nil {
		return unread
	}
	return Undeclared{resources: state.notIn(folder)}
}

// hasOtherState is true of a folder with a backend or with workspaces.
func hasOtherState(path string) bool {
	_, backendErr := os.Stat(filepath.Join(path, ".terraform", "terraform.tfstate"))
	_, workspacesErr := os.Stat(filepath.Join(path, "terraform.tfstate.d"))
	return backendErr == nil || workspacesErr == nil
}

// hasEmptyFile is true where the shell may have just emptied a file of the configuration.
func hasEmptyFile(path string) bool {
	// A folder that cannot be listed shows no such file.
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && isConfiguration(entry) && info.Size() == 0
	})
}

func (s stateFile) notIn(folder *Folder) []stored {
	var found []stored
	for _, resource := range s.Resources {
		address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
		// A resource in a module is declared by the root's call of that module.
		steps := strings.FieldsFunc(address, func(r rune) bool { return r == '.' || r == '[' })
		isCapacity := resource.Mode != "data" && strings.Contains(resource.Type, "capacity_")
		if !isCapacity || len(steps) < 2 || folder.Declares(steps[0]+"."+steps[1]) {
			continue
		}
		for _, instance := range resource.Instances {
			each := stored{resourceType: resource.Type, address: address, ids: instance.Attributes.texts()}
			if instance.Key != nil {
				each.address += "[" + string(instance.Key) + "]"
			}
			found = append(found, each)
		}
	}
	return found
}

func (ids stateIDs) texts() []string {
	var texts []string
	for _, raw := range []json.RawMessage{ids.ID, ids.ARN} {
		var text string
		if json.Unmarshal(raw, &text) == nil && text != "" {
			texts = append(texts, text, text[strings.LastIndex(text, "/")+1:])
		}
	}
	return texts
}

// has reports whether what goes by these IDs is to be written again.
func (u Undeclared) has(ids []string) bool {
	return slices.ContainsFunc(u.resources, func(each stored) bool {
		// A topology has its source's ID, and the source may still be declared.
		adoptable := nouns[each.resourceType] != "" && each.resourceType != topologyType
		return adoptable && overlap(each.ids, ids)
	})
}

// Count is how many resources the configuration is known to lack.
func (u Undeclared) Count() int { return len(u.resources) }

// Danger says what an apply would destroy if the configuration gained only this estate, or is empty.
// The estate is nil where none could be read.
func (u Undeclared) Danger(estate *Estate) []string {
	if u.unknown && (estate == nil || estate.spec.Into == nil && estate.LeavesOutManaged()) {
		return []string{
			"This folder has a state that could not be read, and this output lacks what is already managed.",
			"If it has replaced the file that declared those, an apply would cancel them. Restore that file,",
			"or write it again with --lost-state. To add to a configuration, write a new file with --into.",
		}
	}
	written := map[string]string{}
	if estate != nil {
		for _, resource := range estate.Resources {
			written[resource.Address()] = resource.ID
		}
	}
	var lost []string
	for _, each := range u.resources {
		if !slices.Contains(each.ids, written[each.address]) {
			lost = append(lost, "  "+each.address)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return slices.Concat(
		[]string{"This folder's state has these, and neither its configuration nor this output declares them:"},
		lost,
		[]string{
			"An apply would destroy them. If this output has replaced the file that declared them, restore that file.",
			"To add to a configuration, write a new file with --into.",
		})
}

// Stop is HCL that no plan gets past, under a comment that gives the danger.
func Stop(danger []string) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	comment(body, danger...)
	comment(body, "The next block makes every plan fail. Delete it once nothing is missing.")
	body.AppendNewBlock("stop", []string{"An apply may cancel capacity. Read the comment above."})
	body.AppendNewline()
	return file.Bytes()
}
