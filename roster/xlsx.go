package roster

import (
	"archive/zip"
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assent-bpm/assent/flow"
)

func readWorkbook(content []byte) (sheets []sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts parts of a file that may be damaged
			err = flow.ErrInvalid.Refuse("the workbook is damaged: %v", cause)
		}
		if _, refusal := errors.AsType[*flow.Error](err); err != nil && !refusal {
			err = flow.ErrInvalid.Refuse("it is not a readable xlsx workbook: %v", err)
		}
	}()
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	var size uint64
	for _, file := range archive.File { // archive/zip holds each file to the size that it declares
		if size += min(file.UncompressedSize64, MaxUnzippedBytes+1); size > MaxUnzippedBytes {
			return nil, flow.ErrLimit.Refuse("unzipped, it is larger than %d MB", MaxUnzippedBytes>>20)
		}
	}
	parts, err := sheetParts(archive)
	if err != nil {
		return nil, err
	}
	// All are scanned first, so that a workbook with too many rows is refused before it is loaded.
	facts := make([]sheetFacts, len(parts))
	var scanned, count tally
	for i, part := range parts {
		if !part.hidden {
			if facts[i], err = scanSheet(archive, part, &scanned); err != nil {
				return nil, err
			}
		}
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit: MaxUnzippedBytes, UnzipXMLSizeLimit: MaxUnzippedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, err
	}
	defer book.Close() //nolint:errcheck // it was only read, and from memory
	for i, part := range parts {
		s := sheet{name: part.name, hidden: part.hidden}
		if !s.hidden {
			if err := readSheet(book, &s, facts[i], &count); err != nil {
				return nil, err
			}
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

// readSheet takes cells as they are shown, so that a 7 in the format 000 is 007.
func readSheet(book *excelize.File, s *sheet, facts sheetFacts, count *tally) error {
	rows, err := book.Rows(s.name)
	if err != nil {
		return err
	}
	var merged [MaxColumns]struct { // by column
		text    string
		lastRow int
	}
	for number := 1; number <= facts.lastRow && rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		for _, long := range facts.longNumbers[number] {
			if long.column < len(cells) {
				cells[long.column] = longNumber(long.stored, cells[long.column])
			}
		}
		for _, m := range facts.merges[number] {
			merged[m.column].text, merged[m.column].lastRow = row{cells: cells}.cell(m.column), m.lastRow
		}
		// A cell that is merged downwards, as a department often is, holds for each row that has anything of its own.
		for column := 0; column < MaxColumns && len(cells) > 0; column++ {
			if m := merged[column]; number <= m.lastRow && m.text != "" {
				cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
				cells[column] = m.text
			}
		}
		if err := count.add(s, number, cells); err != nil {
			return err
		}
	}
	return rows.Close()
}

// excelDigits is how many digits of a number Excel keeps.
const excelDigits = 15

var (
	digitsOnly = regexp.MustCompile(`^\d+$`)
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d{1,3}$`)
)

// longNumber gives the digits of a number that is merely shown short. One whose last digits are
// lost it gives as 1.79E+18, however it is shown, so that it cannot be taken for an id.
func longNumber(stored, shown string) string {
	number, _ := strconv.ParseFloat(stored, 64) // it was found by its size
	switch {
	case digitsOnly.MatchString(stored) && len(strings.TrimRight(stored, "0")) > excelDigits: // another program wrote it whole
		return stored
	case number >= 1e15:
		return strconv.FormatFloat(number, 'E', -1, 64)
	case scientific.MatchString(shown):
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return shown
}
