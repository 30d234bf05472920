package bpmn

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assent-bpm/assent/flow"
)

const (
	// maxDepth leaves room for sub-processes at their limit, and for extensions inside the deepest.
	maxDepth = 4 * flow.MaxNesting
	// maxElements bounds memory: a file of nothing but <task/> would otherwise take gigabytes.
	maxElements = 300_000
)

// tree is a well-formed BPMN file.
type tree struct {
	text []byte // in UTF-8; the offsets of elements point into it
	root *element
	// garbled is where the text first is not in its encoding. The structure can be read, but not run.
	garbled flow.Problems
}

var (
	declaration      = regexp.MustCompile(`^\s*<\?xml\s[^>]*\?>`)
	declaredEncoding = regexp.MustCompile(`encoding\s*=\s*["']([^"']*)["']`)
)

func parse(name string, data []byte) (*tree, error) {
	if len(data) > flow.MaxModelBytes {
		return nil, unreadable(flow.ErrLimit, name, 0, "the file is larger than %d MB", flow.MaxModelBytes>>20)
	}
	text, garbled, err := toUTF8(name, data)
	if err != nil {
		return nil, err
	}
	p := parser{file: name, bound: map[string][]string{"xml": {"http://www.w3.org/XML/1998/namespace"}, "": {""}}}
	if err := p.run(text); err != nil {
		if garbled != nil {
			err = unreadable(flow.ErrInvalid, name, garbled[0].Line, "%s", garbled[0].Message)
		}
		return nil, err
	}
	if !p.root.is("definitions") {
		return nil, unreadable(flow.ErrInvalid, name, p.root.line,
			"this is not BPMN 2.0: the root is <%.60s> in the namespace %.100q, and must be <definitions> in %q", p.root.name, p.root.space, bpmnSpace)
	}
	return &tree{text: text, root: p.root, garbled: garbled}, nil
}

func unreadable(kind flow.Kind, file string, line int, format string, args ...any) *flow.Error {
	err := kind.Refuse(format, args...)
	err.Problems = flow.Problems{{File: file, Line: line, Message: err.Message}}
	err.Message = err.Problems.String()
	return err
}

// toUTF8 decodes by the byte order mark, or else the declaration, as XML prescribes.
func toUTF8(name string, data []byte) (text []byte, garbled flow.Problems, err error) {
	label := "UTF-8"
	if match := declaredEncoding.FindSubmatch(declaration.Find(data)); match != nil {
		label = string(match[1])
	}
	encoding, canonical := charset.Lookup(label)
	if encoding == nil {
		return nil, nil, unreadable(flow.ErrInvalid, name, 1, "the encoding %.40q is not known; save the file as UTF-8", label)
	}
	if strings.HasPrefix(canonical, "utf-16") { // or we could not have read the declaration as ASCII
		return nil, nil, unreadable(flow.ErrInvalid, name, 1, `the text is not in the encoding %s; declare its real encoding, as in encoding="UTF-8"`, label)
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return nil, nil, unreadable(flow.ErrInvalid, name, 1, "the file is not in the encoding %s: %v", label, err)
	}
	// Decoders put U+FFFD for what they cannot read, and IndexRune finds invalid UTF-8 too.
	if at := bytes.IndexRune(text, utf8.RuneError); at >= 0 && (!utf8.Valid(text) || !bytes.HasSuffix(data, text)) {
		garbled = flow.Problems{{
			File: name, Line: 1 + bytes.Count(text[:at], []byte("\n")),
			Message: "the text is not in the encoding " + label + `; save the file as UTF-8, or declare its real encoding, as in <?xml version="1.0" encoding="GBK"?>`,
		}}
	}
	return bytes.ToValidUTF8(text, []byte(string(utf8.RuneError))), garbled, nil
}

// parser builds the tree. It resolves prefixes itself because encoding/xml lets an undeclared one
// pass, which would turn flowable:assignee into some stranger's metadata.
type parser struct {
	file  string
	root  *element
	count int
	open  []openElement
	bound map[string][]string // each prefix's namespaces, innermost last
}

type openElement struct {
	*element
	text     []byte
	textLine int
	declared []string
}

func (p *parser) fail(line int, format string, args ...any) error {
	err := unreadable(flow.ErrInvalid, p.file, line, "this is not well-formed XML: "+format, args...)
	err.Problems[0] = err.Problems[0].Coded("badSyntax", "detail", err.Problems[0].Message)
	return err
}

func (p *parser) run(text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		line, _ := decoder.InputPos()
		offset := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return p.finish(line)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return p.fail(syntax.Line, "%.200s", syntax.Msg)
		} else if err != nil {
			return p.fail(line, "%.200v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = p.start(token, line, offset)
		case xml.EndElement:
			err = p.end(token, line, offset, offset == int(decoder.InputOffset()))
		case xml.CharData:
			err = p.characters(token, line)
		case xml.ProcInst:
			if token.Target == "xml" && len(declaration.Find(text)) != int(decoder.InputOffset()) {
				err = p.fail(line, "the XML declaration must come first")
			}
		case xml.Directive:
			err = unreadable(flow.ErrInvalid, p.file, line, "a DOCTYPE or an entity declaration is not allowed in a model; remove it")
		}
		if err != nil {
			return err
		}
	}
}

func (p *parser) start(token xml.StartElement, line, offset int) error {
	if len(p.open) == maxDepth {
		return unreadable(flow.ErrLimit, p.file, line, "elements are nested more than %d deep", maxDepth)
	}
	if p.count++; p.count > maxElements {
		return unreadable(flow.ErrLimit, p.file, line, "the file has more than %d elements; split it into several", maxElements)
	}
	e := &element{line: line, start: offset}
	opened := openElement{element: e}
	for _, a := range token.Attr {
		if prefix, ok := declaredPrefix(a.Name); ok {
			p.bound[prefix] = append(p.bound[prefix], a.Value)
			opened.declared = append(opened.declared, prefix)
		}
	}
	var err error
	if e.name, err = p.resolve(token.Name, line); err != nil {
		return err
	}
	if e.attributes, err = p.attributes(token.Attr, line); err != nil {
		return err
	}
	switch {
	case len(p.open) > 0:
		parent := p.open[len(p.open)-1]
		parent.children = append(parent.children, e)
	case p.root != nil:
		return p.fail(line, "<%.60s> follows the end of the root element", e.name)
	default:
		p.root = e
	}
	p.open = append(p.open, opened)
	return nil
}

func (p *parser) attributes(raw []xml.Attr, line int) ([]attribute, error) {
	attributes := make([]attribute, 0, len(raw))
	seen := map[xml.Name]bool{}
	for _, a := range raw {
		n := name{local: a.Name.Local}
		if seen[a.Name] {
			return nil, p.fail(line, "the attribute %.60s appears twice", n)
		}
		seen[a.Name] = true
		if _, ok := declaredPrefix(a.Name); ok {
			continue
		}
		if a.Name.Space != "" {
			var err error
			if n, err = p.resolve(a.Name, line); err != nil {
				return nil, err
			}
		}
		attributes = append(attributes, attribute{name: n, value: a.Value})
	}
	return attributes, nil
}

func declaredPrefix(n xml.Name) (string, bool) {
	if n.Space == "xmlns" {
		return n.Local, true
	}
	return "", n.Space == "" && n.Local == "xmlns"
}

func (p *parser) resolve(raw xml.Name, line int) (name, error) {
	spaces := p.bound[raw.Space]
	if len(spaces) == 0 {
		return name{}, p.fail(line, "the prefix of %.60s:%.60s is not declared; add xmlns:%.60[1]s to the root element", raw.Space, raw.Local)
	}
	return name{space: spaces[len(spaces)-1], prefix: raw.Space, local: raw.Local}, nil
}

func (p *parser) end(token xml.EndElement, line, offset int, selfClosed bool) error {
	closing := name{prefix: token.Name.Space, local: token.Name.Local}
	if len(p.open) == 0 {
		return p.fail(line, "</%.60s> closes nothing", closing)
	}
	e := p.open[len(p.open)-1]
	if e.prefix != closing.prefix || e.local != closing.local {
		return p.fail(line, "<%.60s> of line %d is closed by </%.60s>", e.name, e.line, closing)
	}
	p.open = p.open[:len(p.open)-1]
	e.element.text, e.end, e.selfClosed = string(bytes.TrimSpace(e.text)), offset, selfClosed
	if e.space == assentSpace {
		e.verbatim = &passage{string(e.text), cmp.Or(e.textLine, e.line)}
	}
	for _, prefix := range e.declared {
		p.bound[prefix] = p.bound[prefix][:len(p.bound[prefix])-1]
	}
	return nil
}

func (p *parser) characters(text []byte, line int) error {
	if len(p.open) > 0 {
		e := &p.open[len(p.open)-1]
		e.text, e.textLine = append(e.text, text...), cmp.Or(e.textLine, line)
		return nil
	}
	if stray := strings.TrimLeft(string(text), " \t\r\n"); stray != "" {
		return p.fail(line+bytes.Count(text[:len(text)-len(stray)], []byte("\n")), "the text %.20q stands outside any element", stray)
	}
	return nil
}

func (p *parser) finish(line int) error {
	if len(p.open) > 0 {
		e := p.open[len(p.open)-1]
		return p.fail(line, "the file ends before <%.60s> of line %d is closed", e.name, e.line)
	}
	if p.root == nil {
		return p.fail(line, "the file has no elements")
	}
	return nil
}
