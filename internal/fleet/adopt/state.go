package adopt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Claims say, by ID or ARN, what already manages a resource.
type Claims map[string]string

// stateFile is a state as Terraform and OpenTofu store it, or as show -json prints it.
type stateFile struct {
	Version   int `json:"version"`
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			Key        json.RawMessage `json:"index_key"`
			Attributes stateIDs
		}
	} `json:"resources"`
	EncryptedData string `json:"encrypted_data"`

	FormatVersion string `json:"format_version"`
	Values        struct {
		Root shownModule `json:"root_module"`
	} `json:"values"`
	PlannedValues json.RawMessage `json:"planned_values"`
}

type shownModule struct {
	Resources []struct {
		Address, Mode, Type string
		Values              stateIDs
	} `json:"resources"`
	Children []shownModule `json:"child_modules"`
}

// stateIDs are the only attributes that are read, so a state's secrets go nowhere. Some types have a number for an ID.
type stateIDs struct {
	ID         json.RawMessage `json:"id"`
	ARN        json.RawMessage `json:"arn"`
	ShareARN   json.RawMessage `json:"resource_share_arn"`
	MemberARNs json.RawMessage `json:"reservation_arns"`
}

const storedStateVersion = 4

var fillID = regexp.MustCompile(`^fill-[0-9a-f]{17}(@|$)`)

// isPurchaseID is true of a reservation's ID or a fill's, with or without a region after it.
func isPurchaseID(id string) bool { return strings.HasPrefix(id, "cr-") || fillID.MatchString(id) }

// ReadState adds what a state manages. name is how messages refer to it.
func (c Claims) ReadState(name string, from io.Reader) error {
	state, err := decodeState(from)
	if err != nil {
		return fmt.Errorf("%s is not a state that can be read: %w. Give it the output of terraform state pull", name, err)
	}
	for _, resource := range state.Resources {
		address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
		for _, instance := range resource.Instances {
			if resource.Mode != "data" {
				c.claim(name, resource.Type, address, instance.Attributes)
			}
		}
	}
	c.claimShown(name, state.Values.Root)
	return nil
}

func decodeState(from io.Reader) (stateFile, error) {
	var state stateFile
	// PowerShell saves a command's output with a byte order mark.
	content, err := io.ReadAll(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return state, err
	}
	if strings.TrimSpace(string(content)) == "" {
		return state, errors.New("it is empty")
	}
	err = json.Unmarshal(content, &state)
	switch {
	case err != nil:
		// The decoder's own words may quote the state.
		return state, errors.New("it is not one whole JSON object in a state's layout")
	case state.EncryptedData != "":
		return state, errors.New("it is encrypted")
	case state.PlannedValues != nil:
		return state, errors.New("it is a plan")
	case state.Version != storedStateVersion && state.FormatVersion == "":
		return state, fmt.Errorf("it has no resources in format %d, as when it only points to a backend", storedStateVersion)
	}
	return state, nil
}

func (c Claims) claimShown(name string, module shownModule) {
	for _, resource := range module.Resources {
		if resource.Mode != "data" {
			c.claim(name, resource.Type, resource.Address, resource.Values)
		}
	}
	for _, child := range module.Children {
		c.claimShown(name, child)
	}
}

func (c Claims) claim(name, resourceType, address string, ids stateIDs) {
	reason := fmt.Sprintf("The state %s manages it, as %s.", name, address)
	if resourceType == "aws_ec2_capacity_reservation" || resourceType == "aws_ec2_capacity_block_reservation" {
		reason += " Hand it over with a moved block, which cancels nothing."
	}
	var members []json.RawMessage
	// A fill also manages a reservation that has lost its tags. A group or a share only lists its members.
	if resourceType == fillType {
		_ = json.Unmarshal(ids.MemberARNs, &members)
	}
	for _, raw := range append(members, ids.ID, ids.ARN, ids.ShareARN) {
		var id string
		// Another resource's ID may be any name, such as one that a group has too.
		isUnique := json.Unmarshal(raw, &id) == nil && (isPurchaseID(id) || strings.HasPrefix(id, "arn:"))
		if isUnique && c[id] == "" {
			c[id] = reason
		}
	}
}
