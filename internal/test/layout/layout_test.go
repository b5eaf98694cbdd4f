// Package layout_test holds the packages to the picture in the architecture guide.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	internalPrefix = "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/"
	mostFolders    = 12
)

// mayImport lists what each folder's product code may import from internal/. "x/..." is x and all beneath it.
// A package follows its own entry, or else that of the nearest folder above it.
var mayImport = map[string][]string{
	"provider": {
		"provider/...", "measure/...", "decide", "decide/advice", "decide/ladder", "fleet/...", "reserve/...",
		"aws/...", "catalog", "lib/...",
	},
	"cli": {
		"cli/...", "measure/...", "decide/...", "fleet/...", "gate/...", "sandbox", "aws/...", "catalog", "lib/...",
	},

	"measure":       {"measure/...", "aws/...", "catalog", "lib/..."},
	"measure/usage": {"catalog", "lib/..."},
	"decide":        {"measure/usage", "catalog", "lib/..."},
	"decide/advice": {"decide", "measure/usage", "catalog", "lib/..."},
	"decide/ladder": {"decide", "measure/usage", "catalog", "lib/..."},
	"decide/report": {
		"decide", "decide/advice", "decide/ladder", "measure", "measure/usage", "measure/report", "catalog", "lib/...",
	},
	"gate":        {"gate/...", "catalog", "lib/..."},
	"reserve":     {"reserve/...", "aws/...", "catalog", "lib/..."},
	"fleet":       {"fleet/...", "reserve/reservation", "aws/...", "catalog", "lib/..."},
	"fleet/adopt": {"fleet/...", "reserve/...", "aws/...", "catalog", "lib/..."},
	"fleet/market": {
		"fleet/...", "decide", "decide/advice", "decide/ladder", "measure/usage", "reserve/reservation", "aws/...",
		"catalog", "lib/...",
	},

	"aws":     {"aws/...", "catalog", "lib/..."},
	"catalog": {"catalog/..."},
	"lib":     {"lib/..."},
	"sandbox": {"sandbox/..."},
}

func allowed(importer, imported string) bool {
	for importer != "." && mayImport[importer] == nil {
		importer = path.Dir(importer)
	}
	return slices.ContainsFunc(mayImport[importer], func(pattern string) bool {
		folder, withAllBeneath := strings.CutSuffix(pattern, "/...")
		if withAllBeneath && strings.HasPrefix(imported, folder+"/") {
			return true
		}
		return imported == folder
	})
}

func internalImports(t *testing.T, file string) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	var imports []string
	for _, spec := range parsed.Imports {
		imported, isInternal := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), internalPrefix)
		if isInternal {
			imports = append(imports, imported)
		}
	}
	return imports
}

func TestImportsPointOneWay(t *testing.T) {
	internal := filepath.Join(testenv.Root(), "internal")
	checked := 0
	err := fs.WalkDir(os.DirFS(internal), ".", func(file string, _ fs.DirEntry, err error) error {
		isTest := strings.HasSuffix(file, "_test.go") || strings.HasPrefix(file, "test/")
		if err != nil || isTest || path.Ext(file) != ".go" {
			return err
		}
		for _, imported := range internalImports(t, filepath.Join(internal, file)) {
			checked++
			if !allowed(path.Dir(file), imported) {
				t.Errorf("%s imports %s: move what they share down, or pass it in", file, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestImportsAgainstThePictureAreRefused(t *testing.T) {
	for importer, imported := range map[string]string{
		"fleet/quota":   "measure",
		"aws/price":     "decide",
		"decide":        "measure/file",
		"measure/usage": "aws/awsconfig",
		"gate/report":   "fleet",
		"sandbox":       "catalog",
		"provider":      "test/testenv",
		"unlisted":      "catalog",
	} {
		if allowed(importer, imported) {
			t.Errorf("%s may import %s", importer, imported)
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	entries, err := os.ReadDir(filepath.Join(testenv.Root(), "internal"))
	if err != nil {
		t.Fatal(err)
	}
	folders := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() })
	if len(folders) > mostFolders {
		t.Errorf("internal/ has %d folders, and at most %d: put the new one under its job", len(folders), mostFolders)
	}
}
