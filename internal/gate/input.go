package gate

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on each file. They are far above real use.
const (
	MaxPlanBytes      = 1 << 30
	MaxSettingsBytes  = 16 << 20
	MaxInventoryBytes = 256 << 20
)

// Input is a plan, a settings file or an inventory.
type Input struct {
	// Name is its path, as findings show it.
	Name string
	// Content, unless it is nil, is read in place of the file.
	Content io.Reader
}

// Paths gives an Input for each path.
func Paths(paths ...string) []Input {
	var inputs []Input
	for _, path := range paths {
		inputs = append(inputs, Input{Name: path})
	}
	return inputs
}

// stat is nil for a path that cannot be read, and for content that is not a file's.
func (in Input) stat() fs.FileInfo {
	if in.Content == nil {
		info, _ := os.Stat(in.Name)
		return info
	}
	file, isFile := in.Content.(fs.File)
	if !isFile {
		return nil
	}
	info, _ := file.Stat()
	return info
}

// distinct keeps the first of the inputs that have one name, or are one file by different paths.
func distinct(inputs []Input) []Input {
	var kept []Input
	var files []fs.FileInfo
	for _, in := range inputs {
		file := in.stat()
		sameName := slices.ContainsFunc(kept, func(other Input) bool { return other.Name == in.Name })
		sameFile := slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(other, file) })
		if !sameName && !sameFile {
			kept = append(kept, in)
			files = append(files, file)
		}
	}
	return kept
}

// text also reads the UTF-16 that Windows PowerShell's > writes.
func (in Input) text(what string, limit int64) ([]byte, error) {
	tooLarge := &inputError{
		message: fmt.Sprintf("The %s could not be read: the limit is %d MiB.", what, limit>>20),
		remedy:  "Check that it is the right file.",
	}
	var text bytes.Buffer
	if file := in.stat(); file != nil {
		if file.Size() > limit {
			return nil, tooLarge
		}
		text.Grow(int(file.Size()) + bytes.MinRead)
	}
	err := in.decodeInto(&text, limit+1)
	if err != nil {
		return nil, &inputError{
			message: fmt.Sprintf("The %s could not be read: %v.", what, err),
			remedy:  "Check the path.",
		}
	}
	if int64(text.Len()) > limit {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

func (in Input) decodeInto(text *bytes.Buffer, most int64) error {
	from := in.Content
	if from == nil {
		file, err := os.Open(in.Name)
		if err != nil {
			return err
		}
		defer file.Close()
		from = file
	}
	decoded := transform.NewReader(from, unicode.BOMOverride(transform.Nop))
	_, err := text.ReadFrom(io.LimitReader(decoded, most))
	return err
}
