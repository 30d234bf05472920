package bpmn

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
)

// Print returns the file in UTF-8, with the prefixes flowable and assent declared, and the line of the original for each of its own.
func (d *Draft) Print() ([]byte, Origin) {
	for _, declared := range []attributeChange{{"xmlns:flowable", flowableSpace}, {"xmlns:assent", assentSpace}} {
		if !bytes.Contains(startTag.Find(d.text[d.Root.source.start:]), []byte(declared.name+"=")) {
			d.Root.changes = append(d.Root.changes, declared)
		}
	}
	p := printer{text: d.text, lines: []int{1}, line: 1}
	if p.add(utf8Declaration); declaration.Match(d.text) {
		p.skip(len(declaration.Find(d.text)))
	} else {
		p.add("\n")
	}
	p.element(d.Root)
	p.copy(len(d.text))
	return p.out.Bytes(), Origin{Lines: p.lines}
}

var (
	startTag     = regexp.MustCompile(`^<(?:[^>"']|"[^"]*"|'[^']*')*>`)
	attributeTag = regexp.MustCompile(`(\s*)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')`)
)

// printer goes through the text once, and copies or skips each part of it.
type printer struct {
	text     []byte
	at, line int
	out      bytes.Buffer
	lines    []int
}

func (p *printer) add(text string) {
	p.out.WriteString(text)
	for range strings.Count(text, "\n") {
		p.lines = append(p.lines, p.line)
	}
}

func (p *printer) skip(to int) {
	p.line, p.at = p.line+bytes.Count(p.text[p.at:to], []byte("\n")), to
}

func (p *printer) copy(to int) {
	p.out.Write(p.text[p.at:to])
	for range bytes.Count(p.text[p.at:to], []byte("\n")) {
		p.line++
		p.lines = append(p.lines, p.line)
	}
	p.at = to
}

// spaceBefore returns where the white space that leads up to an offset begins.
func (p *printer) spaceBefore(offset int) int {
	return p.at + len(bytes.TrimRight(p.text[p.at:offset], " \t\r\n"))
}

// deepestMargin keeps a file's indentation from multiplying what is added.
const deepestMargin = 40

func (p *printer) element(e *Element) {
	source := e.source
	space := p.text[p.spaceBefore(source.start):source.start]
	space = space[bytes.LastIndexByte(space, '\n')+1:]
	margin := "\n" + string(space[:min(len(space), deepestMargin)])
	end := source.end
	if !source.selfClosed {
		end += bytes.IndexByte(p.text[end:], '>') + 1
	}
	if e.removed {
		p.copy(p.spaceBefore(source.start))
		p.skip(end)
	} else {
		p.copy(source.start)
		p.content(e, margin, end)
	}
	p.addLines(e.after, margin)
}

func (p *printer) addLines(pieces []string, margin string) {
	for _, xml := range pieces {
		p.add(strings.ReplaceAll("\n"+xml, "\n", margin))
	}
}

func (p *printer) content(e *Element, margin string, end int) {
	source, adds := e.source, len(e.first)+len(e.last) > 0
	if e.renamed == "" && e.changes == nil && !adds && !e.emptied {
		for _, child := range e.Children {
			p.element(child)
		}
		p.copy(end)
		return
	}
	tag, written := e.Tag(cmp.Or(e.renamed, e.Local)), string(startTag.Find(p.text[source.start:]))
	p.add("<" + tag + e.attributes(strings.TrimRight(written[len("<"+source.String()):], "/>")))
	p.skip(source.start + len(written))
	if source.selfClosed && !adds && !e.emptied {
		p.add("/>")
		return
	}
	p.add(">")
	if p.addLines(e.first, margin+"  "); e.emptied {
		p.add(Escape(e.newText))
	} else {
		for _, child := range e.Children {
			p.element(child)
		}
		p.copy(p.spaceBefore(source.end))
	}
	if p.addLines(e.last, margin+"  "); adds {
		p.add(margin)
	} else if !e.emptied {
		p.copy(source.end)
	}
	p.add("</" + tag + ">")
	p.skip(end)
}

// attributes applies the changes to the attributes as they are written.
func (e *Element) attributes(written string) string {
	for _, change := range e.changes {
		attribute := ""
		if change.value != "" {
			attribute = " " + change.name + `="` + escape(change.value) + `"`
		}
		written = attributeTag.ReplaceAllStringFunc(written, func(old string) string {
			if attributeTag.FindStringSubmatch(old)[2] == change.name {
				old, attribute = attribute, ""
			}
			return old
		})
		written += attribute
	}
	return written
}
