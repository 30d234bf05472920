package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assent-bpm/assent/flow"
)

// separators are what a spreadsheet puts between cells, depending on its country and on how the file is saved.
const separators = ",;\t|"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func readCSV(content []byte, encoding string) ([]sheet, error) {
	encoding = cmp.Or(encoding, "utf-8")
	known, err := htmlindex.Get(encoding)
	if err != nil {
		return nil, flow.ErrInvalid.Refuse("there is no encoding %.40q; try utf-8, gb18030 or windows-1252", encoding).OnField("encoding")
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(known.NewDecoder()), content)
	if at := bytes.IndexAny(content, "\uFFFD\x00"); at >= 0 || err != nil {
		return nil, flow.ErrInvalid.Refuse(`line %d is not %s text: save the file as xlsx or "CSV UTF-8", or name its encoding, `+
			"which from Excel is gb18030 in China and windows-1252 in the West", 1+bytes.Count(content[:max(at, 0)], []byte("\n")), encoding).OnField("encoding")
	}
	text := lineEnds.Replace(string(content))

	// The separator is the one that makes the most of the headings.
	best, most := ',', 0
	for _, separator := range separators {
		top, _ := readRecords(text, separator, headingDepth) // what stops it is met again below
		if t := findTable(top); t != nil && t.recognised() > most {
			best, most = separator, t.recognised()
		}
	}
	s, err := readRecords(text, best, flow.MaxSyncEntries+1)
	return []sheet{s}, err
}

// readRecords reads up to a number of rows. With an error, it returns those before it.
func readRecords(text string, separator rune, most int) (s sheet, _ error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	var count tally
	for len(s.rows) < most {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
			// A quote within a cell is harmless, but one that is never closed would swallow the rows after it.
			if cells = looseRecord(text, reader.InputOffset(), separator, wrong); cells == nil {
				return s, unreadable("rosterQuote", "line %d has a quotation mark that is not closed where its cell ends", wrong.StartLine)
			}
			err = count.add(&s, wrong.StartLine, cells)
		} else if err == nil {
			line, _ := reader.FieldPos(0)
			err = count.add(&s, line, cells)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// looseRecord reads the line that ends at an offset, if its only fault is a quote inside a cell, as in Robert "Bob" Chen.
func looseRecord(text string, end int64, separator rune, wrong *csv.ParseError) []string {
	line := strings.TrimSuffix(text[:end], "\n")
	line = line[strings.LastIndex(line, "\n")+1:]
	if !errors.Is(wrong.Err, csv.ErrBareQuote) || wrong.StartLine != wrong.Line || strings.Count(line, `"`)%2 != 0 {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = separator, true
	cells, _ := reader.Read() // nil if it fails
	return cells
}
