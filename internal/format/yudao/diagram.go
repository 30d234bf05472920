package yudao

import (
	"math"
	"strconv"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

const (
	eventSize = 36
	detour    = 30 // how far below its ends a new edge runs
)

// diagram keeps the picture in step with the few elements that change. A file may have none.
type diagram struct {
	draft *bpmn.Draft
	parts map[string]*bpmn.Element // the shape or edge of each element
}

func diagramOf(draft *bpmn.Draft) diagram {
	d := diagram{draft, map[string]*bpmn.Element{}}
	for _, picture := range draft.Root.All("BPMNDiagram") {
		for _, plane := range picture.All("BPMNPlane") {
			for _, part := range plane.Children {
				d.parts[part.Ref("bpmnElement")] = part
			}
		}
	}
	return d
}

func (d diagram) remove(id string) {
	if part := d.parts[id]; part != nil {
		part.Remove()
	}
}

func (d diagram) inside(id, local string) []*bpmn.Element {
	if part := d.parts[id]; part != nil {
		return part.All(local)
	}
	return nil
}

func coordinate(e *bpmn.Element, name string) float64 {
	number, _ := strconv.ParseFloat(e.Attr("", name), 64) // a flawed diagram does not change how a process runs
	return number
}

func spell(number float64) string { return strconv.FormatFloat(math.Round(number), 'f', -1, 64) }

func centre(bounds *bpmn.Element) (x, y float64) {
	return coordinate(bounds, "x") + coordinate(bounds, "width")/2, coordinate(bounds, "y") + coordinate(bounds, "height")/2
}

func place(e *bpmn.Element, x, y float64) {
	e.SetAttr("", "x", spell(x))
	e.SetAttr("", "y", spell(y))
}

// shrink gives a task the size of an event, and draws the ends of its flows in to the rim.
func (d diagram) shrink(id string, entering, leaving []*bpmn.Element) {
	bounds := d.inside(id, "Bounds")
	if len(bounds) == 0 {
		return
	}
	x, y := centre(bounds[0])
	place(bounds[0], x-eventSize/2, y-eventSize/2)
	bounds[0].SetAttr("", "width", spell(eventSize))
	bounds[0].SetAttr("", "height", spell(eventSize))
	toRim := func(point *bpmn.Element) {
		sin, cos := math.Sincos(math.Atan2(coordinate(point, "y")-y, coordinate(point, "x")-x))
		place(point, x+cos*eventSize/2, y+sin*eventSize/2)
	}
	for _, f := range entering {
		if points := d.inside(d.draft.ID(f), "waypoint"); len(points) > 0 {
			toRim(points[len(points)-1])
		}
	}
	for _, f := range leaving {
		if points := d.inside(d.draft.ID(f), "waypoint"); len(points) > 0 {
			toRim(points[0])
		}
	}
}

// connect draws a new flow from the foot of one shape to that of another.
func (d diagram) connect(id, from, to string) {
	start, end := d.inside(from, "Bounds"), d.inside(to, "Bounds")
	if len(start) == 0 || len(end) == 0 {
		return
	}
	foot := func(bounds *bpmn.Element) (x, y float64) {
		x, y = centre(bounds)
		return x, y + coordinate(bounds, "height")/2
	}
	x1, y1 := foot(start[0])
	x2, y2 := foot(end[0])
	below, points := max(y1, y2)+detour, ""
	for _, point := range [][2]float64{{x1, y1}, {x1, below}, {x2, below}, {x2, y2}} {
		points += "\n  " + bpmn.Markup("waypoint", "", "xmlns", "http://www.omg.org/spec/DD/20100524/DI", "x", spell(point[0]), "y", spell(point[1]))
	}
	shape := d.parts[from]
	shape.Follow(bpmn.Markup(shape.Tag("BPMNEdge"), points+"\n", "id", d.draft.FreshID(id+"_di"), "bpmnElement", id))
}
