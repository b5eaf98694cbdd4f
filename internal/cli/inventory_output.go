package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// inventoryOutput is standard output, or a file that no reader ever sees half written.
type inventoryOutput struct {
	stdout io.Writer
	path   string
	isNew  bool
}

// newOutput refuses a path that cannot work before any account is read.
func newOutput(env Env, path string) (inventoryOutput, error) {
	if path == "" || path == "-" {
		return inventoryOutput{stdout: env.Stdout}, nil
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil || !folder.IsDir() {
		return inventoryOutput{}, fmt.Errorf("--output %s: there is no folder %s", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if os.IsNotExist(err) {
		return inventoryOutput{path: path, isNew: true}, nil
	}
	if err != nil {
		return inventoryOutput{}, fmt.Errorf("--output: %w", err)
	}
	if !existing.Mode().IsRegular() {
		return inventoryOutput{}, fmt.Errorf("--output %s is a folder, a device or a pipe: name a file", path)
	}
	return inventoryOutput{path: path}, nil
}

func (o inventoryOutput) write(whole []byte) error {
	if o.path == "" {
		_, err := o.stdout.Write(whole)
		return err
	}
	write := replaceFile
	if o.isNew {
		write = createFile
	}
	err := write(o.path, whole)
	if err != nil {
		return fmt.Errorf("--output %s: %w", o.path, err)
	}
	return nil
}

func createFile(path string, whole []byte) error {
	err := atomic.WriteFile(path, bytes.NewReader(whole))
	if err != nil {
		return err
	}
	// It was made for its owner alone, and node_exporter runs as another user.
	return os.Chmod(path, 0o644)
}
