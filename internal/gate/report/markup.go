package report

import (
	"regexp"
	"strings"
)

var (
	markupCharacters = regexp.MustCompile("[\\\\`*_\\[\\]|~$!]")
	// GitHub makes mentions, links and emoji of plain text too, so those are broken with a zero-width space.
	autoLinks = regexp.MustCompile(`(?i)@|#|\bgh-|www\.|:[^\s]`)
	backticks = regexp.MustCompile("`+")
	entities  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// plain keeps users' text from becoming Markdown, HTML, a link or a mention. It must not start a line.
func plain(text string) string {
	text = autoLinks.ReplaceAllStringFunc(inert(text), func(found string) string {
		if found[0] == '@' || found[0] == '#' {
			return found + "\u200b"
		}
		return found[:1] + "\u200b" + found[1:]
	})
	return markupCharacters.ReplaceAllString(entities.Replace(text), `\$0`)
}

// fenced is a block of code, with a fence that its lines cannot close.
func fenced(language string, lines []string) string {
	body, fence := "", "```"
	for _, line := range lines {
		body += inert(line) + "\n"
	}
	for _, run := range backticks.FindAllString(body, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + body + fence + "\n"
}

// tableRow takes cells that are already Markdown.
func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func tableHead(names ...string) string {
	return tableRow(names...) + "|" + strings.Repeat("---|", len(names)) + "\n"
}

// clipped bounds one piece of users' text, so that it cannot crowd out the rest.
func clipped(text string) string {
	const most = 1500
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
