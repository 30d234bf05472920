package steps

import (
	"bytes"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// writer prints XML, and notes for each line the line of the steps file that it came from.
type writer struct {
	text    bytes.Buffer
	origins []int
	opened  []string
}

// full reports that the text is past what could be deployed, and that nothing more is written.
func (w *writer) full() bool { return w.text.Len() > flow.MaxModelBytes }

func (w *writer) line(origin int, text string) {
	if !w.full() {
		w.text.WriteString(strings.Repeat("  ", len(w.opened)) + text + "\n")
		w.origins = append(w.origins, origin)
	}
}

func (w *writer) open(origin int, tag string, attributes ...string) {
	w.line(origin, bpmn.StartTag(tag, attributes...)+">")
	w.opened = append(w.opened, tag)
}

func (w *writer) close() {
	tag := w.opened[len(w.opened)-1]
	w.opened = w.opened[:len(w.opened)-1]
	w.line(w.origins[len(w.origins)-1], "</"+tag+">")
}

func (w *writer) empty(origin int, tag string, attributes ...string) {
	w.line(origin, bpmn.StartTag(tag, attributes...)+"/>")
}

func (w *writer) element(origin int, tag, text string, attributes ...string) {
	w.line(origin, bpmn.StartTag(tag, attributes...)+">"+bpmn.EscapeLine(text)+"</"+tag+">")
}
