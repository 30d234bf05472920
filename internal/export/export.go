// Package export writes instances into a spreadsheet.
package export

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/room"
)

// The bounds of one export, which also has fewer than [flow.MaxCount] rows.
const (
	mostFields = 500
	mostBytes  = 64 << 20 // of text, in all cells
)

// textPerModelByte is how much text of a workbook takes the memory that one byte of a model does.
const textPerModelByte = 32

// Reader is whom an export is for.
type Reader struct {
	Language string // zh, or else English
	Zone     *time.Location
}

// column tells apart the fields of different processes, unless they are alike.
type column struct{ name, heading string }

type export struct {
	engine  *assent.Engine
	query   flow.InstanceQuery
	words   words
	forms   map[flow.DefinitionID][]flow.Field
	columns []column
	places  map[column]int
	bytes   int // of the variables seen so far, as text
}

// Instances returns a workbook with a row for each instance that a query selects, and a column for each variable.
// It holds only what that view of the engine gives. The caller closes it.
func Instances(ctx context.Context, engine *assent.Engine, query flow.InstanceQuery, reader Reader) (*Workbook, error) {
	query.Paging = flow.Paging{Limit: 1, Count: true}
	first, err := engine.Instances.List(ctx, query)
	if err != nil {
		return nil, err
	}
	if *first.Total >= flow.MaxCount {
		return nil, tooMuch()
	}
	query.Paging, query.WithVariables, query.WithSummary = flow.Paging{}, true, true
	e := &export{engine: engine, query: query, words: wordsOf(reader.Language), forms: map[flow.DefinitionID][]flow.Field{}, places: map[column]int{}}
	// The headings come first in the file, so the instances are read twice and never held all at once.
	if err := e.eachPage(ctx, e.findColumns); err != nil {
		return nil, err
	}
	if err := room.Await(ctx, e.bytes/textPerModelByte); err != nil {
		return nil, err
	}
	book, err := newWorkbook(reader.Zone, e.headings())
	if err == nil {
		err = e.eachPage(ctx, func(ctx context.Context, page []flow.Instance) error { return e.write(ctx, book, page) })
	}
	if err == nil {
		err = book.sheet.Flush()
	}
	if err != nil {
		return nil, errors.Join(err, book.Close())
	}
	return book, nil
}

func tooMuch() error {
	return flow.ErrLimit.Refuse("an export must have fewer than %d instances, and at most %d variables and %d MB: choose one process, or a shorter period",
		flow.MaxCount, mostFields, mostBytes>>20)
}

func (e *export) eachPage(ctx context.Context, do func(context.Context, []flow.Instance) error) error {
	for query := e.query; ; {
		page, err := e.engine.Instances.List(ctx, query)
		if err == nil {
			err = do(ctx, page.Items)
		}
		if query.After = page.Next; err != nil || page.Next == "" {
			return err
		}
	}
}

// findColumns also refuses too much text as soon as it has seen it.
func (e *export) findColumns(ctx context.Context, page []flow.Instance) error {
	r := renderer{e.words, map[string]string{}, map[string]string{}}
	for _, instance := range page {
		if _, known := e.forms[instance.Definition]; !known {
			request, err := e.engine.Instances.Request(ctx, instance.ID, "")
			if err != nil {
				return err
			}
			e.forms[instance.Definition] = request.Form
		}
		for _, field := range e.fields(instance) {
			if text, isText := r.cell(field, instance.Variables[field.Name]).(string); isText {
				e.bytes += len(text)
			}
			if _, known := e.places[columnOf(field)]; !known {
				e.places[columnOf(field)] = len(e.columns)
				e.columns = append(e.columns, columnOf(field))
			}
		}
		if len(e.columns) > mostFields || e.bytes > mostBytes {
			return tooMuch()
		}
	}
	return nil
}

func columnOf(field flow.Field) column { return column{field.Name, cmp.Or(field.Label, field.Name)} }

// fields describes an instance's variables: those of its form in order, and then the others by name.
func (e *export) fields(instance flow.Instance) (fields []flow.Field) {
	rest := maps.Clone(instance.Variables)
	for _, field := range e.forms[instance.Definition] {
		if _, has := rest[field.Name]; has {
			fields = append(fields, field)
			delete(rest, field.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		fields = append(fields, flow.Field{Name: name})
	}
	return fields
}

func (e *export) headings() []string {
	headings := slices.Clone(e.words.headings)
	for _, c := range e.columns {
		headings = append(headings, c.heading)
	}
	return headings
}

func (e *export) write(ctx context.Context, book *Workbook, page []flow.Instance) error {
	// A first rendering finds out whose names are needed.
	r := renderer{e.words, map[string]string{}, map[string]string{}}
	for _, instance := range page {
		e.row(r, instance)
	}
	if err := r.readNames(ctx, e.engine.Directory); err != nil {
		return err
	}
	for _, instance := range page {
		if err := book.add(e.row(r, instance)); err != nil {
			return err
		}
	}
	return nil
}

func (e *export) row(r renderer, in flow.Instance) []any {
	fixed := []any{
		string(in.ID), in.Number, in.Title, cmp.Or(in.ProcessName, in.Process), in.BusinessKey, named(r.users, in.Starter),
		r.word(cmp.Or(string(in.Outcome), string(in.Status))), in.Started, in.Ended,
	}
	variables := make([]any, len(e.columns))
	for _, field := range e.fields(in) {
		if at, known := e.places[columnOf(field)]; known {
			variables[at] = r.cell(field, in.Variables[field.Name])
		}
	}
	return append(fixed, variables...)
}
