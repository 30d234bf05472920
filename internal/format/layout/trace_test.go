package layout_test

import (
	"math/rand/v2"
	"testing"

	"github.com/assent-bpm/assent/internal/format/layout"
)

func TestTracedEdgesRunSquarelyFromBorderToBorder(t *testing.T) {
	onBorder := func(p layout.Point, b layout.Box) bool {
		x, y := p.X-b.X, p.Y-b.Y
		return (x == 0 || x == b.Width) && y == b.Height/2 || (y == 0 || y == b.Height) && x == b.Width/2
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		g, centres := &layout.Graph{}, map[*layout.Node]layout.Point{}
		for _, cell := range random.Perm(16)[:6] {
			n := &layout.Node{Shape: layout.Shape(random.IntN(3))}
			g.Nodes, centres[n] = append(g.Nodes, n), layout.Point{X: cell%4*200 - 300, Y: cell / 4 * 200}
		}
		for range 10 {
			g.Edges = append(g.Edges, &layout.Edge{From: g.Nodes[random.IntN(6)], To: g.Nodes[random.IntN(6)], Name: "n"})
		}
		layout.Trace(g, centres)
		for n, centre := range centres {
			if n.Box.X+n.Box.Width/2 != centre.X || n.Box.Y+n.Box.Height/2 != centre.Y {
				t.Fatalf("%v is not at %v", n.Box, centre)
			}
		}
		for _, e := range g.Edges {
			sound := onBorder(e.Points[0], e.From.Box) && onBorder(e.Points[len(e.Points)-1], e.To.Box)
			for i, p := range e.Points[1:] {
				sound = sound && (p.X == e.Points[i].X) != (p.Y == e.Points[i].Y)
			}
			if !sound {
				t.Fatalf("from %v to %v: %v", e.From.Box, e.To.Box, e.Points)
			}
		}
	}
}
