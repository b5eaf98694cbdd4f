package sandbox

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"strings"
)

// The sandbox has every image: it makes one up for any ID, any name, and any of AWS's public parameters.

const (
	linux      = "Linux/UNIX"
	rootDevice = "/dev/xvda"
)

func (s *Sandbox) platformOf(imageID string) string {
	return cmp.Or(s.behavior.ImagePlatforms[imageID], linux)
}

// imageNamed gives the same ID for the same name, so that a plan stays empty.
func imageNamed(name string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return fmt.Sprintf("ami-%017x", hash.Sum64())
}

// resolveImage follows an image ID that names a parameter.
func resolveImage(imageID string) string {
	if parameter, found := strings.CutPrefix(imageID, "resolve:ssm:"); found {
		return imageNamed(parameter)
	}
	return imageID
}

func describeImages(s *Sandbox, c *call) error {
	wanted := params{}
	for _, filter := range c.params().items("Filter") {
		wanted[filter["Name"]] = strings.NewReplacer("*", "", "?", "0").Replace(filter["Value.1"])
	}
	name := cmp.Or(wanted["name"], "sandbox")
	ids := c.list("ImageId")
	if len(ids) == 0 {
		ids = []string{cmp.Or(wanted["image-id"], imageNamed(name))}
	}
	return replyEC2Page(s, c, "imagesSet", ids, func(id string) params {
		return params{
			"ImageId": id, "Name": name, "ImageState": "available", "ImageType": "machine", "IsPublic": "true",
			"ImageOwnerId": DefaultAccount, "CreationDate": "2026-01-01T00:00:00.000Z",
			"Architecture": cmp.Or(wanted["architecture"], "x86_64"), "PlatformDetails": s.platformOf(id),
			"RootDeviceName": rootDevice, "RootDeviceType": "ebs", "VirtualizationType": "hvm",
			"blockDeviceMapping.1.DeviceName": rootDevice, "blockDeviceMapping.1.Ebs.VolumeSize": "8",
		}
	})
}

var ssmService = jsonService(map[string]action{"GetParameter": jsonAction(getParameter)})

type parameterJSON struct {
	Name, ARN, Type, DataType, Value string
	Version                          int
}

type parameterReply struct{ Parameter parameterJSON }

func getParameter(_ *Sandbox, c *call, in struct{ Name string }) (parameterReply, error) {
	namesImage := strings.Contains(in.Name, "ami") || strings.Contains(in.Name, "image_id")
	if !strings.HasPrefix(in.Name, "/aws/service/") || !namesImage {
		return parameterReply{}, invalid("ParameterNotFound", "The sandbox has only AWS's public parameters for images.")
	}
	return parameterReply{parameterJSON{
		Name: in.Name, ARN: arnOf("ssm", c.Region, "", "parameter"+in.Name),
		Type: "String", DataType: "text", Value: imageNamed(in.Name), Version: 1,
	}}, nil
}
