package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/settings"
)

// forUpdateOf holds a request to what the file asks of evidence, and leaves out the outages that it approves.
func (r usageRequest) forUpdateOf(path string) (usageRequest, error) {
	source, sourceErr := r.choice.Source()
	text, _, readErr := readSettingsFile(path)
	err := errors.Join(sourceErr, readErr)
	if err != nil {
		return r, notUpdated(path, err)
	}
	approved, err := settings.Prepare(text, source.Kind())
	r.window.Exclude = slices.Concat(r.window.Exclude, approved)
	return r, notUpdated(path, err)
}

// updateFloors reads the file anew, since it may have been edited while the floors were measured.
func updateFloors(ctx context.Context, path string, measured []measure.Measurement) ([]settings.Change, error) {
	text, exists, err := readSettingsFile(path)
	if err != nil {
		return nil, notUpdated(path, err)
	}
	updated, changes, err := settings.Update(text, measured)
	if err != nil {
		return nil, notUpdated(path, err)
	}
	err = errors.Join(checkSomeWritten(changes), ctx.Err())
	switch {
	case err != nil, bytes.Equal(updated, text):
	case exists:
		err = replaceFile(path, updated)
	default:
		err = os.WriteFile(path, updated, 0o666)
	}
	return changes, notUpdated(path, err)
}

// readSettingsFile takes a file that is not there for an empty one, if its folder is there.
func readSettingsFile(path string) (text []byte, exists bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
		return nil, false, err
	}
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	text, err = io.ReadAll(io.LimitReader(file, settings.MaxBytes+1))
	return text, true, err
}

// replaceFile writes the whole file or nothing. A link stays a link, and the file keeps its permissions.
func replaceFile(path string, text []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(text))
}

// checkSomeWritten makes a run that wrote no floor fail, so that a scheduled job does not pass in silence.
func checkSomeWritten(changes []settings.Change) error {
	var reasons []string
	for _, change := range changes {
		switch change.Outcome {
		case settings.NotMeasured:
		case settings.NotAdded:
			reasons = append(reasons, whyNotAdded(change))
		default:
			return nil
		}
	}
	const shown = 5
	return fmt.Errorf("no floor that was measured can go in the settings\n  %s",
		strings.Join(reasons[:min(shown, len(reasons))], "\n  "))
}

func whyNotAdded(change settings.Change) string {
	pool := strings.TrimSpace(strings.Join(change.InstanceTypes, ",") + " " + change.Region)
	return strings.TrimPrefix(words.OneLine(pool)+": "+change.Note, ": ")
}

func notUpdated(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s was not changed: %w", path, err)
}
