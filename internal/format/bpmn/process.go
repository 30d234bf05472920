package bpmn

import (
	"github.com/assent-bpm/assent/internal/format/settings"
	"github.com/assent-bpm/assent/internal/model"
)

// graph gathers a process. References are resolved once all its nodes are known.
type graph struct {
	*model.Process
	settings     *settings.Reader
	referred     map[string]*model.Node // by XML id, which assent:id does not change
	nodes        []placedNode
	flows        []cursor
	associations []*element
}

type placedNode struct {
	*model.Node
	at          cursor
	compensates string // the id that a compensation throw event names
	link        string // the name of a link event
}

func (c cursor) process() *model.Process {
	root := &model.Node{ID: c.place.ID, Kind: model.ProcessRoot, Line: c.line, Name: c.attr("name"), Documentation: c.documentation()}
	g := &graph{Process: &model.Process{
		Key: root.ID, Name: root.Name, Documentation: root.Documentation, Category: c.file.category,
		Root: root, Nodes: map[string]*model.Node{}, XMLBytes: c.end - c.start,
	}}
	g.settings, g.referred = settings.NewReader(g.Process, c.file.add), map[string]*model.Node{}
	if g.Category == assentSpace { // what a steps file with no category is given
		g.Category = ""
	}
	if root.ID == "" {
		c.as("badId").fault("it has no id, which is the key that starts it; add one")
	}
	c.starters(g.Process)
	g.AlwaysSkips = c.flag("assent:skipExpressions", c.own("skipExpressions"), false)
	root.Listeners = c.executionListeners()
	g.readSettings(c, root)
	g.Types.Carried = c.carriedTypes()
	g.scope(c, root)
	g.connect()
	g.settings.Finish(c.flag("assent:approval", c.own("approval"), false))
	c.reportUnread()
	for _, problem := range g.Check() {
		c.file.add(problem)
	}
	return g.Process
}

func (c cursor) starters(p *model.Process) {
	p.StarterUsers = splitList(c.setting("candidateStarterUsers"))
	p.StarterGroups = splitList(c.setting("candidateStarterGroups"))
	for _, e := range c.extensions("potentialStarter") {
		users, groups := usersAndGroups(c.in(e).resource())
		p.StarterUsers = append(p.StarterUsers, users...)
		p.StarterGroups = append(p.StarterGroups, groups...)
	}
	for _, names := range [][]string{p.StarterUsers, p.StarterGroups} {
		for _, name := range names {
			if isTemplate(name) {
				c.fault("the candidate starter %.80s is an expression; name a user or a group", name)
			}
		}
	}
}

func (g *graph) scope(c cursor, scope *model.Node) {
	for _, e := range c.children {
		switch {
		case isNode(e):
			e.read = true
			g.node(c.file.at(e), scope)
		case e.is("sequenceFlow"):
			e.read = true
			g.flows = append(g.flows, c.file.at(e))
		case e.is("association"):
			g.associations = append(g.associations, e)
		case e.is("dataObject"):
			e.read = true
			if data, ok := c.file.at(e).dataObject(); ok {
				scope.Data = append(scope.Data, data)
			}
		}
	}
}
