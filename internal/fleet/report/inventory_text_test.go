package report_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// awkwardTexts each mean something in one of the formats.
var awkwardTexts = []string{
	"=1+1", "+1", "-1", "@team", " ", "\t", "\r", "\n", ";", ",", `"`, "'", `\`, "|", "`", "*a*", "# ", "[a](b)", "<b>",
	"</td>", "&amp;", "{{.}}", "www.example.com", "\x1b[2J", "\u009b", "\u202e", "\x00", "\xff", "\xc3", "推論", "é",
	strings.Repeat("long", 64),
}

func awkwardText() *rapid.Generator[string] {
	part := rapid.OneOf(rapid.SampledFrom(awkwardTexts), rapid.StringN(1, 3, -1))
	return rapid.Map(rapid.SliceOfN(part, 1, 5), func(parts []string) string { return strings.Join(parts, "") })
}

// withText puts one text wherever an inventory has words that a person or AWS chose.
func withText(inv inventory.Inventory, text string) inventory.Inventory {
	inv.GroupBy = "tag:" + text
	inv.Totals = []inventory.Total{{Group: text}}
	inv.AccountNames = map[string]string{inv.Accounts[0]: text, inv.Gaps[0].Account: text}
	inv.Caveats = []string{text}
	inv.Gaps = slices.Clone(inv.Gaps)
	inv.Gaps[0].Reason, inv.Gaps[0].Remedy = text, text
	inv.Holdings = slices.Clone(inv.Holdings)
	for i := range inv.Holdings {
		inv.Holdings[i].Name = text
		inv.Holdings[i].Tags = map[string]string{"k" + text: text}
	}
	return inv
}

// forAwkwardText checks a format's output beside its output for a harmless text.
func forAwkwardText(t *testing.T, format inventoryFormat, check func(t *rapid.T, got, harmless string)) {
	inv := sample(t)
	harmless := rendered(t, format, withText(inv, "a"))
	rapid.Check(t, func(t *rapid.T) {
		got := rendered(t, format, withText(inv, awkwardText().Draw(t, "text")))
		steersTerminal := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, steersTerminal) {
			t.Fatalf("a control character or invalid UTF-8 is in %q", got)
		}
		check(t, got, harmless)
	})
}

func TestTextFitsATerminal(t *testing.T) {
	forAwkwardText(t, report.InventoryTable, func(t *rapid.T, got, _ string) {
		for line := range strings.SplitSeq(got, "\n") {
			if words.Width(line) > 100 {
				t.Fatalf("too wide: %q", line)
			}
		}
	})
}

func records(t failer, text string, separator rune) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	if separator != ',' {
		reader.LazyQuotes, reader.FieldsPerRecord = true, -1
	}
	all, err := reader.ReadAll()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return all
}

func TestTextIsNoFormula(t *testing.T) {
	formula := regexp.MustCompile(`^\s*[=+@-]`)
	forAwkwardText(t, report.InventoryCSV, func(t *rapid.T, got, harmless string) {
		rows := records(t, got, ',')
		if len(rows) != len(records(t, harmless, ',')) {
			t.Fatalf("the text changed the rows: %s", got)
		}
		for _, cell := range slices.Concat(slices.Concat(rows, records(t, got, ';'))...) {
			if formula.MatchString(cell) {
				t.Fatalf("a spreadsheet would run %q", cell)
			}
		}
	})
}

// elements lists a page's tags, with the names of their attributes.
func elements(page string) []string {
	decoder := xml.NewDecoder(strings.NewReader(page))
	decoder.Strict, decoder.AutoClose, decoder.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	var names []string
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		start, isStart := token.(xml.StartElement)
		if isStart {
			names = append(names, start.Name.Local)
			for _, attribute := range start.Attr {
				names = append(names, attribute.Name.Local)
			}
		}
	}
	return names
}

func TestTextIsNoHTML(t *testing.T) {
	forAwkwardText(t, report.InventoryHTML, func(t *rapid.T, got, harmless string) {
		want := elements(harmless)
		if !slices.Contains(want, "li") || !slices.Equal(elements(got), want) {
			t.Fatalf("the text changed the page: %s", got)
		}
	})
}

func TestTextIsNoMarkdown(t *testing.T) {
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	forAwkwardText(t, report.InventoryMarkdown, func(t *rapid.T, got, harmless string) {
		var page, harmlessPage bytes.Buffer
		if converter.Convert([]byte(got), &page) != nil || converter.Convert([]byte(harmless), &harmlessPage) != nil {
			t.Fatalf("could not convert %s", got)
		}
		want := elements(harmlessPage.String())
		if !slices.Contains(want, "td") || !slices.Equal(elements(page.String()), want) {
			t.Fatalf("the text changed the page: %s", &page)
		}
	})
}

// seriesCounts is by metric.
func seriesCounts(t failer, text string) map[string]int {
	parser := expfmt.NewTextParser(model.LegacyValidation)
	parsed, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	counts := map[string]int{}
	for name, family := range parsed {
		counts[name] = len(family.GetMetric())
	}
	return counts
}

func TestTextIsOnlyALabelsValue(t *testing.T) {
	forAwkwardText(t, report.InventoryPrometheus, func(t *rapid.T, got, harmless string) {
		if !maps.Equal(seriesCounts(t, got), seriesCounts(t, harmless)) {
			t.Fatalf("the text changed the series: %s", got)
		}
	})
}

func TestTagsThatLookAlikeStayApart(t *testing.T) {
	inv := calmFleet()
	inv.Holdings = inv.Holdings[:1]
	inv.Holdings[0].Tags = map[string]string{
		"cost-center": "1", "cost_center": "1", "cost.center": "1", "id": "1", "__name__": "1",
		// These two are one key once they are valid UTF-8, and a repeated series would fail the scrape.
		"a\xff": "1", "a\xfe": "1",
	}
	got := seriesCounts(t, rendered(t, report.InventoryPrometheus, inv))["capacity_holding_tag"]
	if got != 6 {
		t.Errorf("got %d series", got)
	}
}
