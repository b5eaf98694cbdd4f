package gate

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// maxSharedBytes bounds the text of a value that is kept to be shared. Longer ones seldom repeat.
const maxSharedBytes = 256

// jsonParser makes OPA's values of JSON. A plan repeats its keys, tags and marks for every resource, so values with
// the same text share one term. That takes a fraction of the time and memory of ast.ValueFromReader.
type jsonParser struct {
	text    []byte
	decoder *jsontext.Decoder
	shared  map[string]*ast.Term
	// pending holds the members of the lists and objects that are still open. An object's keys and values alternate.
	pending []*ast.Term
}

func parseJSON(text []byte) (*ast.Term, error) {
	parser := jsonParser{text: text, decoder: newDecoder(text), shared: map[string]*ast.Term{}}
	return parser.next()
}

// newDecoder accepts what encoding/json does, which is what conftest reads a plan with.
func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (p *jsonParser) next() (*ast.Term, error) {
	switch p.decoder.PeekKind() {
	case '{':
		return p.collection('}', objectOf)
	case '[':
		return p.collection(']', listOfTerms)
	}
	text, err := p.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	return p.share(text, func() *ast.Term { return scalarOf(text) }), nil
}

func (p *jsonParser) collection(closing jsontext.Kind, build func([]*ast.Term) *ast.Term) (*ast.Term, error) {
	_, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	start := p.decoder.InputOffset() - 1
	first := len(p.pending)
	for p.decoder.PeekKind() != closing {
		member, err := p.next()
		if err != nil {
			return nil, err
		}
		p.pending = append(p.pending, member)
	}
	_, err = p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	members := p.pending[first:]
	p.pending = p.pending[:first]
	return p.share(p.text[start:p.decoder.InputOffset()], func() *ast.Term { return build(members) }), nil
}

func (p *jsonParser) share(text []byte, build func() *ast.Term) *ast.Term {
	if len(text) > maxSharedBytes {
		return build()
	}
	term, seen := p.shared[string(text)]
	if !seen {
		term = build()
		p.shared[string(text)] = term
	}
	return term
}

func objectOf(members []*ast.Term) *ast.Term {
	object := ast.NewObjectWithCapacity(len(members) / 2)
	for pair := range slices.Chunk(members, 2) {
		object.Insert(pair[0], pair[1])
	}
	return ast.NewTerm(object)
}

func listOfTerms(members []*ast.Term) *ast.Term { return ast.ArrayTerm(slices.Clone(members)...) }

func scalarOf(text jsontext.Value) *ast.Term {
	switch text.Kind() {
	case '"':
		// The only error left is invalid UTF-8, which is replaced as encoding/json replaces it.
		unquoted, _ := jsontext.AppendUnquote(nil, text)
		return ast.StringTerm(string(unquoted))
	case '0':
		return ast.NewTerm(ast.Number(text))
	case 'n':
		return ast.NullTerm()
	}
	return ast.BooleanTerm(text.Kind() == 't')
}
