package guides_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// page is a document of the manual. A guide is read from its template, so that a stale docs/ cannot hide a fault.
type page struct {
	// name is that of its test and its testdata. path is where readers find it, from the top of the checkout.
	name, path string
	source     []byte
}

// snippet is a fenced block.
type snippet struct {
	language, text string
	// words follow the language, as NAME or NAME=VALUE.
	words map[string]string
	// where is for a message.
	where string
}

func (s snippet) has(word string) bool {
	_, found := s.words[word]
	return found
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---\n.*?\n---\n`)
	include     = regexp.MustCompile(`\{\{ *(?:tffile|codefile "(\w+)") "([^"]+)" *\}\}(?:\s*\{\{/\*(.*?)\*/\}\})?`)
	infoWord    = regexp.MustCompile(`([\w-]+)(?:="([^"]*)"|=(\S+))?`)
)

// writtenPages are all that people write: the guides, the provider's page, and the checkout's own documents.
func writtenPages(t *testing.T) []page {
	var pages []page
	for _, path := range glob(t, "templates/*.md.tmpl", "templates/guides/*.md.tmpl") {
		docPath := strings.TrimSuffix(strings.Replace(path, "templates", "docs", 1), ".tmpl")
		pages = append(pages, readPage(t, strings.TrimSuffix(filepath.Base(path), ".md.tmpl"), docPath, path))
	}
	for _, path := range glob(t, "*.md", "policies/README.md", "examples/modules/*/README.md") {
		name := strings.TrimSuffix(path, ".md")
		if folder := filepath.Dir(path); folder != "." {
			name = filepath.Base(folder)
		}
		pages = append(pages, readPage(t, name, path, path))
	}
	return pages
}

// glob gives paths from the top of the checkout.
func glob(t *testing.T, patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join(testenv.Root(), pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range found {
			paths = append(paths, strings.TrimPrefix(path, testenv.Root()+string(os.PathSeparator)))
		}
	}
	return paths
}

func readPage(t *testing.T, name, path, file string) page {
	body := frontMatter.ReplaceAllString(testenv.Contents(t, testenv.Root(), file), "")
	body = include.ReplaceAllStringFunc(body, func(call string) string {
		parts := include.FindStringSubmatch(call)
		language, included, words := parts[1], parts[2], parts[3]
		if language == "" {
			language = "terraform"
		}
		content := strings.TrimRight(testenv.Contents(t, testenv.Root(), included), "\n")
		return fmt.Sprintf("~~~~%s included=%q %s\n%s\n~~~~", language, included, words, content)
	})
	return page{name: name, path: path, source: []byte(body)}
}

func (p page) walk(visit func(ast.Node)) {
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.source))
	// The visitor returns no error.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

func (p page) snippets() []snippet {
	var snippets []snippet
	p.walk(func(node ast.Node) {
		if node.Kind() != ast.KindFencedCodeBlock && node.Kind() != ast.KindCodeBlock {
			return
		}
		s := snippet{text: string(node.Lines().Value(p.source)), words: map[string]string{}}
		firstLine, _, _ := strings.Cut(s.text, "\n")
		s.where = fmt.Sprintf("%s, the snippet that starts %q", p.path, firstLine)
		if fenced, isFenced := node.(*ast.FencedCodeBlock); isFenced && fenced.Info != nil {
			var words string
			s.language, words, _ = strings.Cut(string(fenced.Info.Value(p.source)), " ")
			for _, word := range infoWord.FindAllStringSubmatch(words, -1) {
				s.words[word[1]] = word[2] + word[3]
			}
		}
		snippets = append(snippets, s)
	})
	return snippets
}
