package guides_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var (
	ownRepository = regexp.MustCompile(`^https://github.com/terraformprovidercapacity/terraform-provider-capacity/(?:blob|tree)/main/`)
	notInAnchor   = regexp.MustCompile(`[^\pL\pN_ -]`)
	namedAnchor   = regexp.MustCompile(`<a id="([^"]+)"`)
)

// allPages are the written pages and the generated ones, by path.
func allPages(t *testing.T) map[string]page {
	pages := map[string]page{}
	for _, path := range glob(t, "docs/*/*.md") {
		pages[path] = readPage(t, path, path, path)
	}
	for _, p := range writtenPages(t) {
		pages[p.path] = p
	}
	return pages
}

// anchors are as GitHub makes them from the headings.
func (p page) anchors() []string {
	var anchors []string
	repeats := map[string]int{}
	p.walk(func(node ast.Node) {
		if node.Kind() != ast.KindHeading {
			return
		}
		words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(p.source))), "")
		anchor := strings.ReplaceAll(words, " ", "-")
		if repeats[anchor]++; repeats[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", repeats[anchor]-1)
		}
		anchors = append(anchors, anchor)
	})
	for _, named := range namedAnchor.FindAllSubmatch(p.source, -1) {
		anchors = append(anchors, string(named[1]))
	}
	return anchors
}

// links are those within the project, each as a path from the top of the checkout with any anchor.
// The tests stay on loopback, so a link to another site is not followed.
func (p page) links() []string {
	var links []string
	p.walk(func(node ast.Node) {
		var target string
		switch link := node.(type) {
		case *ast.Link:
			target = string(link.Destination)
		case *ast.Image:
			target = string(link.Destination)
		default:
			return
		}
		switch {
		case ownRepository.MatchString(target):
			links = append(links, ownRepository.ReplaceAllString(target, ""))
		case strings.HasPrefix(target, "#"):
			links = append(links, p.path+target)
		case !strings.Contains(target, "://"):
			links = append(links, path.Join(path.Dir(p.path), target))
		}
	})
	return links
}

func TestNoLinkIsBroken(t *testing.T) {
	pages := allPages(t)
	for _, from := range slices.Sorted(maps.Keys(pages)) {
		for _, link := range pages[from].links() {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target, isPage := pages[file]
			_, err := os.Stat(filepath.Join(testenv.Root(), file))
			switch {
			case !isPage && err != nil:
				t.Errorf("%s links to %s, which is not there", from, file)
			case hasAnchor && !slices.Contains(target.anchors(), anchor):
				t.Errorf("%s links to %s, which has no such heading", from, link)
			}
		}
	}
}

// The tutorial's own run checks that its comment is what the gate writes.
func TestTheReadmeQuotesTheTutorialsComment(t *testing.T) {
	pages := allPages(t)
	quoted := regexp.MustCompile(`(?m)^> (.+)$`).FindAllSubmatch(pages["README.md"].source, -1)
	if len(quoted) == 0 {
		t.Error("README.md quotes no comment")
	}
	for _, line := range quoted {
		if !bytes.Contains(pages["docs/guides/tutorial.md"].source, line[1]) {
			t.Errorf("the tutorial does not show %q", line[1])
		}
	}
}

func TestTheReadmeLeadsToEveryGuide(t *testing.T) {
	pages := allPages(t)
	for _, p := range writtenPages(t) {
		isGuide := strings.HasPrefix(p.path, "docs/guides/")
		if isGuide && !slices.Contains(pages["README.md"].links(), p.path) {
			t.Errorf("README.md does not link to %s", p.path)
		}
	}
}
