package bpmn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/layout"
)

// diagramPrefixes are declared on what we add, so that they clash with none of the file's own.
const diagramPrefixes = ` xmlns:bpmndi="` + diagramSpace + `" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI"`

func (c *converter) addDiagrams() {
	drawn := map[string]bool{}
	planes := map[string]*element{}
	for _, diagram := range diagramParts(c.root, "BPMNDiagram") {
		for _, plane := range diagramParts(diagram, "BPMNPlane") {
			planes[plane.ref("bpmnElement")] = plane
			for _, shape := range diagramParts(plane, "BPMNShape") {
				drawn[shape.attr("bpmnElement")], drawn[shape.ref("bpmnElement")] = true, true
			}
		}
	}
	var added strings.Builder
	for _, process := range c.root.all("process") {
		nodes := slices.DeleteFunc(slices.Clone(process.children), func(e *element) bool { return !isNode(e) || hasBlankID(e) })
		if len(nodes) == 0 || slices.ContainsFunc(nodes, func(e *element) bool { return drawn[c.ids.of(e)] }) {
			continue
		}
		id := process.attr("id")
		if plane := planes[id]; plane != nil { // a modeler left it empty
			c.appendTo(plane, c.draw(process, diagramPrefixes))
			delete(planes, id)
			continue
		}
		subject := ""
		if id != "" {
			subject = ` bpmnElement="` + escape(id) + `"`
		}
		fmt.Fprintf(&added, "  <bpmndi:BPMNDiagram id=\"%s\"%s>\n    <bpmndi:BPMNPlane id=\"%s\"%s>\n%s    </bpmndi:BPMNPlane>\n  </bpmndi:BPMNDiagram>\n",
			escape(c.ids.fresh("diagram_"+id)), diagramPrefixes, escape(c.ids.fresh("plane_"+id)), subject, c.draw(process, ""))
	}
	if added.Len() == 0 {
		return
	}
	if relationship := c.root.child("relationship"); relationship != nil { // the schema puts these last
		c.insert(relationship.start, added.String())
		return
	}
	c.appendTo(c.root, added.String())
}

func diagramParts(e *element, local string) []*element {
	return e.takeChildren(func(n name) bool { return n.space == diagramSpace && n.local == local })
}

// hasBlankID finds an element with id="", which can neither be referred to nor be given a second id.
func hasBlankID(e *element) bool {
	blankID := func(a attribute) bool { return a.name == name{local: "id"} && strings.TrimSpace(a.value) == "" }
	return slices.ContainsFunc(e.attributes, blankID)
}

// sketch pairs the elements of a process with their places in the layout.
type sketch struct {
	shapes []shape
	lines  []line
}

type shape struct {
	element *element
	*layout.Node
}

type line struct {
	element *element
	*layout.Edge
}

func (c *converter) graph(scope *element, s *sketch) *layout.Graph {
	g := &layout.Graph{}
	nodes := map[string]*layout.Node{}
	var boundaries []shape
	for _, e := range scope.children {
		if !isNode(e) || hasBlankID(e) {
			continue
		}
		n := &layout.Node{}
		g.Nodes, s.shapes, nodes[c.ids.of(e)] = append(g.Nodes, n), append(s.shapes, shape{e, n}), n
		switch {
		case isScope(e):
			n.Inner = c.graph(e, s)
		case strings.HasSuffix(e.local, "Gateway"):
			n.Shape = layout.Gateway
		case strings.HasSuffix(e.local, "Event"):
			n.Shape = layout.Event
		}
		if e.is("boundaryEvent") {
			boundaries = append(boundaries, shape{e, n})
		}
	}
	for _, b := range boundaries {
		if host := nodes[b.element.ref("attachedToRef")]; host != nil && host.Shape == layout.Activity {
			b.Host = host
		}
	}
	for _, e := range scope.children {
		if !e.is("sequenceFlow") && !e.is("association") || hasBlankID(e) {
			continue
		}
		if edge := (&layout.Edge{From: nodes[e.ref("sourceRef")], To: nodes[e.ref("targetRef")], Name: e.attr("name")}); edge.From != nil && edge.To != nil && edge.To.Host == nil {
			g.Edges, s.lines = append(g.Edges, edge), append(s.lines, line{e, edge})
		}
	}
	return g
}

// draw returns the content of a process's plane, with these attributes on each shape and edge.
func (c *converter) draw(process *element, attributes string) string {
	var s sketch
	if g := c.graph(process, &s); c.centres == nil {
		layout.Arrange(g)
	} else {
		centres := map[*layout.Node]layout.Point{}
		for _, n := range s.shapes {
			centres[n.Node] = c.centres[c.ids.of(n.element)]
		}
		layout.Trace(g, centres)
	}

	var out strings.Builder
	open := func(tag string, e *element, more string) {
		id := c.idOf(e)
		fmt.Fprintf(&out, "      <bpmndi:%s id=\"%s\" bpmnElement=\"%s\"%s%s>\n", tag, escape(c.ids.fresh(id+"_di")), escape(id), more, attributes)
	}
	for _, n := range s.shapes {
		switch {
		case n.Inner != nil:
			open("BPMNShape", n.element, ` isExpanded="true"`)
		case n.element.is("exclusiveGateway"):
			open("BPMNShape", n.element, ` isMarkerVisible="true"`)
		default:
			open("BPMNShape", n.element, "")
		}
		fmt.Fprintf(&out, "        %s\n", bounds(n.Box))
		if n.Shape != layout.Activity && n.element.attr("name") != "" {
			fmt.Fprintf(&out, "        <bpmndi:BPMNLabel>%s</bpmndi:BPMNLabel>\n", bounds(n.Label))
		}
		out.WriteString("      </bpmndi:BPMNShape>\n")
	}
	for _, l := range s.lines {
		open("BPMNEdge", l.element, "")
		for _, p := range l.Points {
			fmt.Fprintf(&out, "        <di:waypoint x=\"%d\" y=\"%d\"/>\n", p.X, p.Y)
		}
		if l.Label.Width > 0 {
			fmt.Fprintf(&out, "        <bpmndi:BPMNLabel>%s</bpmndi:BPMNLabel>\n", bounds(l.Label))
		}
		out.WriteString("      </bpmndi:BPMNEdge>\n")
	}
	return out.String()
}

func bounds(b layout.Box) string {
	return fmt.Sprintf(`<dc:Bounds x="%d" y="%d" width="%d" height="%d"/>`, b.X, b.Y, b.Width, b.Height)
}
