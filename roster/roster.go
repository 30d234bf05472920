// Package roster imports people and departments from a CSV or xlsx file, as a personnel office keeps it.
//
//	report, err := roster.Import(ctx, engine.Directory, "staff.xlsx", content, roster.Options{DryRun: true})
package roster

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// The limits of a file. Going past one is refused with [flow.ErrLimit].
const (
	MaxBytes         = 32 << 20
	MaxUnzippedBytes = 128 << 20
	MaxColumns       = 200
	MaxCells         = 5_000_000

	mostProblems  = 100
	previewLength = 20
)

// Options are those of an import.
type Options struct {
	DryRun          bool   `query:"dryRun" doc:"Check and report, and change nothing."`
	DisableUnlisted bool   `query:"disableUnlisted" doc:"Disable everyone who is not in the file, except administrators."`
	Encoding        string `query:"encoding" doc:"Of a CSV file with no byte order mark, such as gb18030. By default, utf-8."`
}

// Report says how a file was read, and what that did or would do.
type Report struct {
	flow.SyncReport
	Columns []ColumnUse       `json:"columns"`
	Preview []flow.UserChange `json:"preview" doc:"The first 20 people, as they were read."`
}

// ColumnUse says what a column was taken for.
type ColumnUse struct {
	Sheet   string `json:"sheet,omitempty"`
	Column  string `json:"column" doc:"Its letters."`
	Heading string `json:"heading"`
	Meaning string `json:"meaning" doc:"A field, or property, or ignored."`
}

// Import reads a file and synchronises the directory with it, all or none. The name is for messages.
// A column that the file lacks stays as it is. A refusal lists the first hundred problems, each with its cell.
func Import(ctx context.Context, directory assent.Directory, name string, content []byte, options Options) (Report, error) {
	if !directory.BuiltIn() {
		return Report{}, flow.ErrState.Refuse("the host supplies the directory, so nothing can be imported into it")
	}
	r := &reading{file: name, origins: map[string]origin{}}
	tables, err := r.tables(content, options.Encoding)
	if err != nil {
		if refusal, ok := errors.AsType[*flow.Error](err); ok {
			refusal.Message = name + ": " + refusal.Message
		}
		return Report{}, err
	}
	if r.known, err = loadKnown(ctx, directory); err != nil {
		return Report{}, err
	}
	if r.read(tables); r.problems != nil {
		return Report{}, refuse(flow.ErrInvalid, r.problems)
	}
	r.sync.DryRun, r.sync.DisableUnlisted = options.DryRun, options.DisableUnlisted
	report, err := directory.Sync(ctx, r.sync)
	if refusal, ok := errors.AsType[*flow.Error](err); ok && refusal.Problems != nil {
		return Report{}, refuse(refusal.Kind, r.locate(refusal.Problems))
	} else if err != nil {
		return Report{}, err
	}
	report.Warnings = append(append(flow.Problems{}, r.warnings...), r.locate(report.Warnings)...)
	report.Warnings = report.Warnings[:min(mostProblems, len(report.Warnings))]
	result := Report{SyncReport: report, Preview: append([]flow.UserChange{}, r.sync.Users[:min(previewLength, len(r.sync.Users))]...)}
	for _, t := range tables {
		result.Columns = append(result.Columns, t.describe()...)
	}
	return result, nil
}

// tables finds the list in each sheet of a file.
func (r *reading) tables(content []byte, encoding string) (tables []*table, err error) {
	var sheets []sheet
	switch {
	case len(content) > MaxBytes:
		return nil, flow.ErrLimit.Refuse("it is larger than %d MB", MaxBytes>>20)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return nil, unreadable("rosterOldFormat", "it is an old .xls workbook, or has a password: save it as .xlsx, without one")
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		sheets, err = readWorkbook(content)
	default:
		sheets, err = readCSV(content, encoding)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range sheets {
		switch t := findTable(s); {
		case s.hidden:
			r.note(finding("rosterHiddenSheet", "sheet %q is hidden, and was left out", s.name))
		case t != nil && t.identifies():
			tables = append(tables, t)
		case t != nil:
			r.note(finding("rosterSheetWithoutIds", "sheet %q has no column of ids, and was left out", s.name))
		}
	}
	if !slices.ContainsFunc(tables, func(t *table) bool { return len(t.rows) > 0 }) {
		if len(tables) > 0 {
			return nil, unreadable("rosterNoRows", "it has headings, and no rows below them")
		}
		return nil, unreadable("rosterNoIds", "none of the first %d rows has the heading of a column of ids: "+
			"id, username, employee number, 账号 or 工号 for people, and department id or 部门名称 for departments", headingDepth)
	}
	return tables, nil
}
