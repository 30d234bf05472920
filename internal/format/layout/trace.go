package layout

import (
	"cmp"
	"slices"
)

// Trace is [Arrange] for a flat graph whose nodes someone has placed, each by its centre. It only routes the edges.
func Trace(g *Graph, centres map[*Node]Point) {
	for _, n := range g.Nodes {
		(&cell{Node: n}).size()
		n.Box.X, n.Box.Y = centres[n].X-n.Box.Width/2, centres[n].Y-n.Box.Height/2
	}
	downwards := g.runsDownwards()
	if downwards {
		g.transpose()
	}
	rows := map[int][]int{} // the centres of the nodes on each level line
	for _, n := range g.Nodes {
		centre := n.Box.centre()
		rows[centre.Y] = append(rows[centre.Y], centre.X)
	}
	for _, row := range rows {
		slices.Sort(row)
	}
	for _, e := range g.Edges {
		e.Points = corners(e.trace(rows))
	}
	if downwards {
		g.transpose()
	}
	g.labelTraced(downwards)
}

// runsDownwards goes by where the edges that leave events lead, since branches may spread wider than a process is long.
func (g *Graph) runsDownwards() bool {
	level, upright := 0, 0
	for _, e := range g.Edges {
		if from, to := e.From.Box.centre(), e.To.Box.centre(); e.From.Shape == Event {
			level, upright = level+max(to.X-from.X, from.X-to.X), upright+max(to.Y-from.Y, from.Y-to.Y)
		}
	}
	return upright > level
}

func (g *Graph) transpose() {
	for _, n := range g.Nodes {
		n.Box = Box{n.Box.Y, n.Box.X, n.Box.Height, n.Box.Width}
	}
	for _, e := range g.Edges {
		for i, p := range e.Points {
			e.Points[i] = Point{p.Y, p.X}
		}
	}
}

// facing is the middle of the top or the bottom, whichever is towards y.
func (b Box) facing(y int) Point {
	if y < b.centre().Y {
		return Point{b.centre().X, b.Y}
	}
	return Point{b.centre().X, b.bottom()}
}

func (e *Edge) trace(rows map[int][]int) []Point {
	from, to := e.From.Box, e.To.Box
	start, end := from.centre(), to.centre()
	exit, entry := Point{from.right(), start.Y}, Point{to.X, end.Y}
	ahead, behind := to.X >= from.right(), to.right() <= from.X
	apart := to.Y >= from.bottom() || to.bottom() <= from.Y
	clearance := activityHeight/2 + rowGap
	around := func(y int) []Point { return []Point{from.facing(y), {start.X, y}, {end.X, y}, to.facing(y)} }
	first, _ := slices.BinarySearch(rows[start.Y], start.X+1)
	last, _ := slices.BinarySearch(rows[start.Y], end.X)

	switch {
	case e.From == e.To:
		x, y := exit.X+gutter, from.Y-gutter
		return []Point{exit, {x, exit.Y}, {x, y}, {start.X, y}, from.facing(y)}
	case !ahead && !behind && apart:
		return around((from.facing(end.Y).Y + to.facing(start.Y).Y) / 2)
	case !ahead && start.Y > end.Y:
		return around(start.Y + clearance)
	case !ahead:
		return around(start.Y - clearance)
	case start.Y == end.Y && first < last: // a node is in the way
		return around(start.Y + clearance)
	case apart && e.From.Shape == Gateway:
		return []Point{from.facing(end.Y), {start.X, end.Y}, entry}
	case apart && e.To.Shape == Gateway:
		return []Point{exit, {end.X, start.Y}, to.facing(start.Y)}
	}
	x := max(entry.X-gutter, (exit.X+entry.X)/2)
	return []Point{exit, {x, exit.Y}, {x, entry.Y}, entry}
}

func (g *Graph) labelTraced(downwards bool) {
	for _, n := range g.Nodes {
		switch centre := n.Box.centre(); {
		case n.Shape == Gateway: // an edge may be at any of its corners
			n.Label = Box{centre.X - labelWidth - 4, n.Box.Y - labelHeight/2, labelWidth, labelHeight}
		case downwards:
			n.Label = Box{n.Box.right() + 4, centre.Y - labelHeight, labelWidth, labelHeight}
		default:
			n.Label = Box{centre.X - labelWidth/2, n.Box.bottom() + 6, labelWidth, labelHeight}
		}
	}
	for _, e := range g.Edges {
		if e.Name == "" {
			continue
		}
		runs := make([]Box, len(e.Points)-1)
		for i, a := range e.Points[1:] {
			b := e.Points[i]
			runs[i] = Box{min(a.X, b.X), min(a.Y, b.Y), max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)}
		}
		run := slices.MaxFunc(runs, func(a, b Box) int { return cmp.Compare(a.Width+a.Height, b.Width+b.Height) })
		if e.Label = (Box{run.centre().X - labelWidth/2, run.Y - labelHeight - 2, labelWidth, labelHeight}); run.Width == 0 {
			e.Label.X, e.Label.Y = run.X+4, run.centre().Y-labelHeight/2
		}
	}
}
