package gate

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files holds contents by path.
type Files map[string][]byte

// Save writes the files under a directory. Unless forced, it writes none if one would replace something else.
func (f Files) Save(dir string, force bool) error {
	for _, path := range slices.Sorted(maps.Keys(f)) {
		if old, err := os.ReadFile(filepath.Join(dir, path)); err == nil && !force && !bytes.Equal(old, f[path]) {
			return fmt.Errorf("%s exists and differs, so nothing was written: use another directory, or --force", filepath.Join(dir, path))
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
