package roster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// reading turns the tables of one file into a change of the directory.
type reading struct {
	*known
	file               string
	sync               flow.Sync
	origins            map[string]origin // by the place in sync, such as users[3]
	changing           map[string]int    // the index in sync of each department that is there
	problems, warnings flow.Problems
}

// origin is a row of a table.
type origin struct {
	*table
	row
}

func (r *reading) read(tables []*table) {
	var people, departments []origin
	for _, t := range tables {
		if t.departments {
			departments = append(departments, r.entries(t)...)
		} else {
			people = append(people, r.entries(t)...)
		}
	}
	// Everyone is known before any leader or superior is looked up, and every department before any member's.
	r.changing = map[string]int{}
	people = r.listPeople(people)
	r.readDepartments(departments)
	for i, at := range people {
		r.readPerson(at, &r.sync.Users[i])
	}
}

// entries returns the rows of a table that stand for someone or something.
func (r *reading) entries(t *table) (entries []origin) {
	top := origin{t, t.heading}
	for _, twins := range t.twins {
		r.fail(top, twins[1], "rosterSameHeading", "column %s has the same heading", letters(twins[0]))
	}
	for column, text := range t.heading.cells {
		if t.meanings[column] == ofNothing && text != "" {
			r.warn(top, column, "rosterPassword", "passwords are not imported")
		}
	}
	for _, next := range t.rows {
		at := origin{t, next}
		if t.repeatsHeading(next) {
			continue
		}
		if t.isRemark(next) {
			r.warn(at, 0, "rosterRemark", "%.60q is taken for a remark, and was left out", next.cells[0])
			continue
		}
		for column, text := range next.cells {
			if text != "" && t.heading.cell(column) == "" {
				r.unheaded(at, column)
			}
		}
		entries = append(entries, at)
	}
	return entries
}

// unheaded refuses a CSV row that runs past the headings, since a stray separator has then moved its cells.
func (r *reading) unheaded(at origin, column int) {
	if at.sheet == "" && column >= len(at.heading.cells) {
		r.fail(at, column, "rosterLongRow", "the row has more cells than there are headings: put a cell that holds a separator in quotation marks")
	} else {
		r.warn(at, column, "rosterNoHeading", "the column has no heading, and was left out")
	}
}

// repeatsHeading finds the headings again, as on each page of a report.
func (t *table) repeatsHeading(r row) bool {
	column := t.column(ofID, ofName)
	return r.cell(column) == t.heading.cell(column) && (len(r.cells) == 1 || len(t.columns) == 1 ||
		slices.ContainsFunc(r.cells, func(text string) bool {
			return text != r.cell(column) && text != "" && slices.Contains(t.heading.cells, text)
		}))
}

var (
	total    = regexp.MustCompile(`(?i)^((sub|grand )?totals?|[合总共小]计)\s*([:：]|$)`)
	footnote = regexp.MustCompile(`(?i)^([#*]|[^\pL\pN]+$|(notes?|source|注|备注|说明|制表人?|审核人?)\s*[:：])`)
)

// isRemark finds a total, a note or a ruled line, which would otherwise become a person.
func (t *table) isRemark(r row) bool {
	first := r.cell(0)
	if len(r.cells) > 1 {
		return total.MatchString(first)
	}
	sentence := len(t.heading.cells) > 1 && !t.departments && strings.ContainsAny(first, " ：，。")
	return sentence || total.MatchString(first) || footnote.MatchString(first)
}

var formulaError = regexp.MustCompile(`^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)$`)

const retype = "format the column as text, and enter it again from its source"

// text reads the cell that has a meaning, and refuses one that a spreadsheet has spoilt.
func (r *reading) text(at origin, m meaning) string {
	column := at.column(m)
	switch text := at.cell(column); {
	case scientific.MatchString(text):
		r.fail(at, column, "rosterRounded", "a spreadsheet has rounded this to %s, and its last digits are lost: %s", text, retype)
	case formulaError.MatchString(text):
		r.fail(at, column, "rosterFormula", "its formula has failed, with %s", text)
	default:
		return text
	}
	return ""
}

// optional is nil where the table has no such column.
func (r *reading) optional(at origin, m meaning) *string {
	if !at.has(m) {
		return nil
	}
	return new(r.text(at, m))
}

// one settles what a text means, given the ids that it may. Without any, it is an id itself.
func (r *reading) one(at origin, m meaning, text string, ids []string) string {
	switch {
	case len(ids) == 0:
		return text
	case len(ids) > 1:
		r.fail(at, at.column(m, levels[0]), "rosterAmbiguous", "%.80q could be %q or %q: write the id", text, ids[0], ids[1])
	}
	return ids[0]
}

// person reads a cell that names someone, by id or by name.
func (r *reading) person(at origin, m meaning) *string {
	text := r.optional(at, m)
	if text == nil || nothing(*text) && !r.users.has(*text) {
		return cleared(text)
	}
	if whole := r.withZeros[*text]; whole != "" && !r.users.has(*text) {
		r.fail(at, at.column(m), "rosterZeros", "%s is probably %s, whose zeros a spreadsheet has dropped: %s", *text, whole, retype)
	}
	return new(r.one(at, m, *text, r.users.find(*text)))
}

func cleared(text *string) *string {
	if text == nil {
		return nil
	}
	return new("")
}

// nothing reports whether a cell is empty, or says that it is.
func nothing(text string) bool {
	return slices.Contains([]string{"", "-", "--", "—", "–", "/", "n/a", "null", "none", "无"}, strings.ToLower(text))
}

// items splits a cell that lists several things, unless the whole of it is one that is known.
func items(text string, known catalogue) (list []string) {
	if len(known.find(text)) > 0 {
		return []string{text}
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|\t\n，；、", r) }) {
		if item = tidy(item); !nothing(item) {
			list = append(list, item)
		}
	}
	return list
}
