package roster

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assent-bpm/assent/flow"
)

// Excelize tells of merges and of a cell's type only by loading a whole sheet, at a cost that the size of the file
// does not bound, and its stream of rows ends silently at damage. So each sheet gets one pass of our own first.

// sheetPart is a worksheet's file in the archive.
type sheetPart struct {
	name, path string
	hidden     bool
}

func decodePart(archive *zip.Reader, name string, into any) error {
	content, err := fs.ReadFile(archive, name)
	if err != nil {
		return err
	}
	return xml.Unmarshal(content, into)
}

func sheetParts(archive *zip.Reader) (parts []sheetPart, _ error) {
	var workbook struct {
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := decodePart(archive, "xl/workbook.xml", &workbook); err != nil {
		return nil, err
	}
	if err := decodePart(archive, "xl/_rels/workbook.xml.rels", &links); err != nil {
		return nil, err
	}
	targets, used := map[string]string{}, map[string]bool{}
	for _, link := range links.Links {
		if targets[link.ID] = path.Join("xl", link.Target); path.IsAbs(link.Target) {
			targets[link.ID] = path.Clean(link.Target)[1:]
		}
	}
	for _, s := range workbook.Sheets {
		if used[targets[s.Link]] {
			return nil, fmt.Errorf("the sheet %q has no part of its own", s.Name)
		}
		used[targets[s.Link]] = true
		parts = append(parts, sheetPart{s.Name, targets[s.Link], s.State != "" && s.State != "visible"})
	}
	return parts, nil
}

// sheetFacts is what a stream of rows does not tell. Rows count from 1, and columns from 0.
type sheetFacts struct {
	lastRow     int                    // that has a value
	merges      map[int][]merge        // by their first row
	longNumbers map[int][]storedNumber // by row
}

type merge struct{ column, lastRow int }

type storedNumber struct {
	column int
	stored string
}

// shownShortFrom is the least number that Excel shows as 1E+11 unless told otherwise.
const shownShortFrom = 1e11

func scanSheet(archive *zip.Reader, part sheetPart, count *tally) (sheetFacts, error) {
	facts := sheetFacts{merges: map[int][]merge{}, longNumbers: map[int][]storedNumber{}}
	file, err := archive.Open(part.path)
	if err != nil {
		return facts, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var row, column int
	var numeric, formula, counted bool
	for decoder := xml.NewDecoder(file); err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "row":
			if row, column, counted = row+1, 0, false; attribute(element, "r") != "" {
				row, err = strconv.Atoi(attribute(element, "r"))
			}
		case "c":
			if column++; attribute(element, "r") != "" {
				column, _, err = excelize.CellNameToCoordinates(attribute(element, "r"))
			}
			numeric = attribute(element, "t") == "" || attribute(element, "t") == "n"
			formula = false
		case "v", "is", "f":
			if facts.lastRow = max(facts.lastRow, row); column > MaxColumns {
				return facts, flow.ErrLimit.Refuse("sheet %q, row %d has more than %d columns", part.name, row, MaxColumns)
			}
			// A formula may have been filled down far below the list, and show nothing there.
			if formula = formula || element.Name.Local == "f"; !formula && !counted {
				counted, count.rows = true, count.rows+1
				if err := count.check(); err != nil {
					return facts, err
				}
			}
			if numeric && element.Name.Local == "v" && column > 0 {
				var stored string
				err = decoder.DecodeElement(&stored, &element)
				if number, _ := strconv.ParseFloat(stored, 64); number >= shownShortFrom {
					facts.longNumbers[row] = append(facts.longNumbers[row], storedNumber{column - 1, stored})
				}
			}
		case "mergeCell":
			facts.addMerge(attribute(element, "ref"))
		}
	}
	if errors.Is(err, io.EOF) {
		return facts, nil
	}
	return facts, fmt.Errorf("sheet %q: %w", part.name, err)
}

func (f sheetFacts) addMerge(cells string) {
	first, last, _ := strings.Cut(cells, ":")
	column, firstRow, _ := excelize.CellNameToCoordinates(first) // what is no cell is at -1
	_, lastRow, _ := excelize.CellNameToCoordinates(last)
	if column > 0 && column <= MaxColumns && lastRow > firstRow {
		f.merges[firstRow] = append(f.merges[firstRow], merge{column - 1, lastRow})
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
