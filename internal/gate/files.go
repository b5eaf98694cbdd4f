package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files holds contents by path.
type Files map[string][]byte

// Save writes the files under a directory. Unless forced, it writes none if one would replace something else.
func (f Files) Save(dir string, force bool) error {
	if !force {
		err := f.checkNothingDiffers(dir)
		if err != nil {
			return err
		}
	}
	for _, path := range f.superseded() {
		err := os.Remove(filepath.Join(dir, path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for path, content := range f {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (f Files) checkNothingDiffers(dir string) error {
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(f)), f.superseded()) {
		target := filepath.Join(dir, path)
		existing, err := os.ReadFile(target)
		if err == nil && !bytes.Equal(existing, f[path]) {
			return fmt.Errorf("%s exists and differs, so nothing was written: use another directory, or --force", target)
		}
	}
	return nil
}
