package guides_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// includesTestedBy names the test that runs the examples of each folder.
var includesTestedBy = map[string]string{
	"examples/iam/": "TestThePoliciesAreTheCallsInTheSource",

	"examples/guides/three-accounts/": "TestTheThreeAccountsExample",
	"examples/list-resources/":        "TestAQueryGeneratesAConfigurationThatPlans",
	"internal/fleet/report/testdata/": "TestEachFormatOfAnInventory",

	"examples/provider/":     "TestTheDocumentedExamplesPlan",
	"examples/resources/":    "TestTheDocumentedExamplesPlan",
	"examples/data-sources/": "TestTheDocumentedExamplesPlan",

	"examples/ci/github-floors.yml": "TestTheScheduledJobKeepsOnePullRequest",

	"examples/ci/github.yml":            "TestTheGitHubRecipesJudgeEveryPlan",
	"examples/ci/github-matrix.yml":     "TestTheGitHubRecipesJudgeEveryPlan",
	"examples/ci/github-terragrunt.yml": "TestTheGitHubRecipesJudgeEveryPlan",
	"examples/ci/gitlab.yml":            "TestTheGitLabRecipeJudgesByTheTargetBranch",
	"examples/ci/atlantis.yml":          "TestTheAtlantisRecipeExportsWhereTheServerLooks",
	"internal/gate/report/testdata/":    "TestExactOutput",

	"examples/guides/module-test/":        "TestTheMockDefaultsPassAModulesTests",
	"examples/guides/module-test-slices/": "TestTheMockDefaultsForSlicesPassOnTerraform",
	"examples/modules/":                   "TestEachModulePassesItsOwnTests",
}

func checkIncludeIsTested(t *testing.T, s snippet) {
	t.Helper()
	for folder, test := range includesTestedBy {
		if strings.HasPrefix(s.words["included"], folder) {
			checkTestExists(t, s, test)
			return
		}
	}
	t.Errorf("%s includes %s. Name the test that runs it in includesTestedBy", s.where, s.words["included"])
}

var testFunction = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark)\w+)\(`)

var testNames = sync.OnceValues(func() (map[string]bool, error) {
	names := map[string]bool{"CI": true}
	err := filepath.WalkDir(filepath.Join(testenv.Root(), "internal"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, found := range testFunction.FindAllSubmatch(source, -1) {
			names[string(found[1])] = true
		}
		return err
	})
	return names, err
})

func checkTestExists(t *testing.T, s snippet, test string) {
	t.Helper()
	names, err := testNames()
	if err != nil || !names[test] {
		t.Errorf("%s is left to %s, and there is no such test (%v)", s.where, test, err)
	}
}
