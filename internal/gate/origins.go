package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// entry is an item of a list at the top of the settings.
type entry struct {
	list  string
	index int
}

func (e entry) String() string { return fmt.Sprintf("%s.%s[%d]", settingsKey, e.list, e.index) }

// origin is where an entry of the merged settings was written.
type origin struct {
	file            string
	written, merged entry
}

// origins lets the rules see one list, and the reviewers their own files: the rules' capacity.floors[3] is shown as
// FILE:capacity.floors[0].
type origins []origin

var (
	entryInText    = regexp.MustCompile(`\bcapacity\.(\w+)\[(\d+)\]`)
	entryAsAddress = regexp.MustCompile(`^(?:(.+):)?capacity\.(\w+)\[(\d+)\]$`)
)

func entryAt(list, digits string) entry {
	index, _ := strconv.Atoi(digits)
	return entry{list: list, index: index}
}

// record takes the merged position of each entry of a file's list.
func (o *origins) record(file, list string, positions []int) {
	for index, position := range positions {
		*o = append(*o, origin{
			file:    filepath.ToSlash(file),
			written: entry{list: list, index: index},
			merged:  entry{list: list, index: position},
		})
	}
}

// of gives the first file that has an entry. It is the zero value for an entry that none has.
func (o origins) of(merged entry) origin {
	for _, each := range o {
		if each.merged == merged {
			return each
		}
	}
	return origin{}
}

// restore names each entry in the JSON of an answer by its own file and index.
func (o origins) restore(answer []byte) []byte {
	if len(o) == 0 {
		return answer
	}
	return entryInText.ReplaceAllFunc(answer, func(found []byte) []byte {
		parts := entryInText.FindSubmatch(found)
		from := o.of(entryAt(string(parts[1]), string(parts[2])))
		if from.file == "" {
			return found
		}
		quoted, _ := json.Marshal(from.file + ":" + from.written.String())
		return bytes.TrimSuffix(quoted[1:], []byte(`"`))
	})
}

// mergedAddress takes the address of a waiver that is written in a file.
// An entry is in the file that the address names, by its path or the end of it, or else in the waiver's own file.
// If that has no such entry, the index counts through all the files.
func (o origins) mergedAddress(writtenIn, address string) string {
	parts := entryAsAddress.FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	named, wanted := parts[1], entryAt(parts[2], parts[3])
	for _, each := range o {
		isOwn := named == "" && each.file == writtenIn
		isNamed := named != "" && strings.HasSuffix("/"+each.file, "/"+named)
		if each.written == wanted && (isOwn || isNamed) {
			return each.merged.String()
		}
	}
	return address
}
