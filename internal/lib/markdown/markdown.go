// Package markdown writes Markdown in which users' text stays text.
package markdown

import (
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

var (
	markupCharacters = regexp.MustCompile("[\\\\`*_\\[\\]|~$!]")
	// GitHub makes mentions, links and emoji of plain text too, so those are broken with a zero-width space.
	autoLinks = regexp.MustCompile(`(?i)@|#|\bgh-|www\.|:[^\s]`)
	backticks = regexp.MustCompile("`+")
	entities  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// Escape keeps users' text from becoming Markdown, HTML, a link or a mention. It must not start a line.
func Escape(text string) string {
	text = autoLinks.ReplaceAllStringFunc(words.OneLine(text), func(found string) string {
		if found[0] == '@' || found[0] == '#' {
			return found + "\u200b"
		}
		return found[:1] + "\u200b" + found[1:]
	})
	return markupCharacters.ReplaceAllString(entities.Replace(text), `\$0`)
}

// CodeBlock is a block of code, with a fence that its lines cannot close.
func CodeBlock(language string, lines []string) string {
	body, fence := "", "```"
	for _, line := range lines {
		body += words.OneLine(line) + "\n"
	}
	for _, run := range backticks.FindAllString(body, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + body + fence + "\n"
}

// TableRow takes cells that are already Markdown.
func TableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// TableHead is the first two lines of a table.
func TableHead(names ...string) string {
	return TableRow(names...) + "|" + strings.Repeat("---|", len(names)) + "\n"
}
