package file

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// jsonStart leaves out a title such as "[draft]".
var jsonStart = regexp.MustCompile(`\A\s*(\{|\[\s*[{\[\]])`)

func isJSON(head []byte) bool { return jsonStart.Match(head) }

// scalar is a number or a string, as text.
type scalar string

func (s *scalar) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	if from.PeekKind() == '"' {
		token, err := from.ReadToken()
		*s = scalar(token.String())
		return err
	}
	raw, err := from.ReadValue()
	if !bytes.Equal(raw, []byte("null")) {
		*s = scalar(raw)
	}
	return err
}

// answerReader streams the saved answer of an API, so that only one item of its long list is in memory.
type answerReader struct {
	from    source
	content io.Reader
	// itemBytes have been read since the latest item began.
	itemBytes int
	// stopped is an error that is not the JSON's, kept apart so that the decoder does not reword it.
	stopped error
}

func (a *answerReader) Read(p []byte) (int, error) {
	n, err := a.content.Read(p)
	a.itemBytes += n
	if a.itemBytes > MaxJSONItemBytes {
		err = fmt.Errorf("one series or job of the JSON is over the limit of %d MiB: export a longer step, "+
			"or several shorter periods to read with a glob", MaxJSONItemBytes>>20)
		n = 0
	}
	a.stopped = ignoring(io.EOF, err)
	return n, err
}

func decodeAnswer[Answer any](a *answerReader, into *Answer) error {
	return a.from.read(func(content *bufio.Reader) error {
		a.content = content
		err := json.UnmarshalRead(a, into, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
		if a.stopped != nil || err == nil {
			return a.stopped
		}
		return fmt.Errorf("this is not one whole answer (%w): save each answer unchanged, in a file of its own", err)
	})
}

// items is a list in an answer, whose items are visited as they are read.
type items[Item any] struct {
	reader *answerReader
	visit  func(Item) error
}

func eachItem[Item any](reader *answerReader, visit func(Item) error) items[Item] {
	return items[Item]{reader: reader, visit: visit}
}

func (list *items[Item]) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	if from.PeekKind() != '[' {
		return from.SkipValue()
	}
	_, err := from.ReadToken()
	for err == nil && from.PeekKind() != ']' {
		list.reader.itemBytes = 0
		var item Item
		err = json.UnmarshalDecode(from, &item)
		if err == nil {
			err = list.visit(item)
			list.reader.stopped = err
		}
	}
	if err != nil {
		return err
	}
	_, err = from.ReadToken()
	return err
}
