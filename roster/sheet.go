package roster

import (
	"strings"
	"unicode"

	"github.com/assent-bpm/assent/flow"
)

// sheet is the rows that have something in them, of a worksheet or a CSV file.
type sheet struct {
	name   string // empty for CSV
	hidden bool
	rows   []row
}

type row struct {
	number int // as the person who opens the file sees it
	cells  []string
}

func (r row) cell(index int) string {
	if index < 0 || index >= len(r.cells) {
		return ""
	}
	return r.cells[index]
}

// tally counts what has been read of a file, against its limits.
type tally struct{ rows, cells int }

// add tidies the cells of a row, and keeps it unless it is empty.
func (t *tally) add(s *sheet, number int, cells []string) error {
	for i, cell := range cells {
		cells[i] = tidy(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return nil
	}
	t.rows, t.cells = t.rows+1, t.cells+len(cells)
	if len(cells) > MaxColumns {
		return flow.ErrLimit.Refuse("row %d has more than %d columns", number, MaxColumns)
	}
	if err := t.check(); err != nil {
		return err
	}
	s.rows = append(s.rows, row{number, append([]string(nil), cells...)})
	return nil
}

func (t *tally) check() error {
	if t.rows > flow.MaxSyncEntries || t.cells > MaxCells {
		return flow.ErrLimit.Refuse("it has more than %d rows, or %d cells", flow.MaxSyncEntries, MaxCells)
	}
	return nil
}

// tidy drops what cannot be seen around a cell, and the ="007" in which programs wrap a number to keep it text.
func tidy(cell string) string {
	cell = strings.TrimFunc(strings.ReplaceAll(cell, "\u00A0", " "), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.Index(cell[2:], `"`) == len(cell)-3 {
		return cell[2 : len(cell)-1]
	}
	return cell
}
