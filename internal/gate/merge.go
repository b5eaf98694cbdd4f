package gate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// merge makes one set of settings of several valid files. Nothing that one of them says is dropped, but for a value
// that another makes stricter.
func merge(files []settingsFile) (settings, error) {
	merged := merger{values: ast.NewObject()}
	for _, file := range files {
		err := merged.add(file)
		if err != nil {
			return settings{}, inSettingsFile(file.name, err)
		}
	}
	merged.pointWaivers()
	return settings{values: ast.NewTerm(merged.values), origins: merged.origins}, nil
}

type merger struct {
	values  ast.Object
	origins origins
}

func (m *merger) add(file settingsFile) error {
	given := asMap(file.values)
	for _, key := range given.Keys() {
		name := textOf(key)
		list, isList := given.Get(key).Value.(*ast.Array)
		if isList {
			joined, positions := concatenated(asList(m.values.Get(key)), list)
			m.values.Insert(key, ast.NewTerm(joined))
			m.origins.record(file.name, name, positions)
			continue
		}
		value, err := combined(name, m.values.Get(key), given.Get(key))
		if err != nil {
			return err
		}
		m.values.Insert(key, value)
	}
	return nil
}

// pointWaivers follows an entry that a waiver names, such as capacity.floors[0], to its place in the merged list.
func (m *merger) pointWaivers() {
	key, addressKey := ast.StringTerm("waivers"), ast.StringTerm("address")
	waivers := asList(m.values.Get(key))
	for i := range waivers.Len() {
		// Equal values share memory, so only a copy may be changed.
		waiver := asMap(waivers.Elem(i)).Copy()
		writtenIn := m.origins.of(entry{list: "waivers", index: i}).file
		address := m.origins.mergedAddress(writtenIn, textOf(waiver.Get(addressKey)))
		waiver.Insert(addressKey, ast.StringTerm(address))
		waivers.Set(i, ast.NewTerm(waiver))
	}
	if waivers.Len() > 0 {
		m.values.Insert(key, ast.NewTerm(waivers))
	}
}

// combined takes the values that two files give the setting at a path. The earlier may be nil.
func combined(path string, earlier, later *ast.Term) (*ast.Term, error) {
	name := path[strings.LastIndex(path, ".")+1:]
	_, isMap := later.Value.(ast.Object)
	_, isList := later.Value.(*ast.Array)
	switch {
	case isLeftOut(earlier):
		return later, nil
	case isLeftOut(later) || earlier.Equal(later):
		return earlier, nil
	case isMap:
		return combinedMaps(path, asMap(earlier), asMap(later))
	case path == "evidence.sources":
		return ast.NewTerm(intersection(asList(earlier), asList(later))), nil
	case isList:
		joined, _ := concatenated(asList(earlier), asList(later))
		return ast.NewTerm(joined), nil
	case strings.HasPrefix(path, "severity."):
		return choose(later, strictness(later) > strictness(earlier), earlier), nil
	case strings.HasPrefix(name, "max_"):
		return choose(later, numberOf(later) < numberOf(earlier), earlier), nil
	case strings.HasPrefix(name, "min_"):
		return choose(later, numberOf(later) > numberOf(earlier), earlier), nil
	}
	return nil, &inputError{
		message: fmt.Sprintf("capacity.%s is %v here and %v in an earlier file, and neither is the stricter.",
			path, later, earlier),
		remedy: "Set it in one file.",
	}
}

func combinedMaps(path string, earlier, later ast.Object) (*ast.Term, error) {
	both := earlier.Copy()
	for _, key := range later.Keys() {
		value, err := combined(path+"."+textOf(key), earlier.Get(key), later.Get(key))
		if err != nil {
			return nil, err
		}
		both.Insert(key, value)
	}
	return ast.NewTerm(both), nil
}

// concatenated also gives the position that each later entry ends up at.
// An entry that both lists have is kept once. One that a single list repeats is two holdings, so it stays repeated.
func concatenated(earlier, later *ast.Array) (joined *ast.Array, positions []int) {
	var entries []*ast.Term
	unmatched := map[string][]int{}
	for i := range earlier.Len() {
		entries = append(entries, earlier.Elem(i))
		text := earlier.Elem(i).String()
		unmatched[text] = append(unmatched[text], i)
	}
	for i := range later.Len() {
		text := later.Elem(i).String()
		if same := unmatched[text]; len(same) > 0 {
			positions = append(positions, same[0])
			unmatched[text] = same[1:]
			continue
		}
		positions = append(positions, len(entries))
		entries = append(entries, later.Elem(i))
	}
	return ast.NewArray(entries...), positions
}

func intersection(earlier, later *ast.Array) *ast.Array {
	var both []*ast.Term
	earlier.Foreach(func(name *ast.Term) {
		isSame := func(other *ast.Term) bool { return strings.EqualFold(textOf(other), textOf(name)) }
		if later.Until(isSame) {
			both = append(both, name)
		}
	})
	return ast.NewArray(both...)
}

func choose(first *ast.Term, firstIsStricter bool, second *ast.Term) *ast.Term {
	if firstIsStricter {
		return first
	}
	return second
}

// strictness is lowest for off, which YAML also gives as false.
func strictness(severity *ast.Term) int {
	return slices.Index([]string{Warn, Deny}, strings.ToLower(textOf(severity)))
}

// numberOf takes a number that the rules have accepted, which may be in quotes.
func numberOf(term *ast.Term) float64 {
	number, _ := strconv.ParseFloat(textOf(term), 64)
	return number
}

// An empty value in YAML is null, and means the same as leaving the key out.
func isLeftOut(term *ast.Term) bool { return term == nil || term.Value == ast.Null{} }

func asMap(term *ast.Term) ast.Object {
	if isLeftOut(term) {
		return ast.NewObject()
	}
	object, _ := term.Value.(ast.Object)
	return object
}

func asList(term *ast.Term) *ast.Array {
	if isLeftOut(term) {
		return ast.NewArray()
	}
	list, _ := term.Value.(*ast.Array)
	return list
}
