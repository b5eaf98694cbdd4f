package awsconfig

import (
	"os"
	"path/filepath"
	"strings"
)

// expandPath expands environment variables and a leading ~, as hashicorp/aws does.
func expandPath(path string) string {
	path = os.ExpandEnv(path)
	startsAtHome := strings.HasPrefix(filepath.ToSlash(path), "~/")
	home, err := os.UserHomeDir()
	if !startsAtHome || err != nil {
		return path
	}
	return filepath.Join(home, path[1:])
}

// expandPaths gives nil for no paths, which leaves the SDK its default files.
func expandPaths(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		expanded = append(expanded, expandPath(path))
	}
	return expanded
}
