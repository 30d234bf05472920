package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Move takes instances, one after another, to a version of their process. It compares each old version with that once.
type Move struct {
	to        *Definition
	request   flow.Move
	matchings map[flow.DefinitionID]*matching
	unmatched []flow.Unmatched
}

// NewMove checks a request's mapping. from is nil where the instances may be of any version.
func NewMove(from, to *Definition, request flow.Move) (*Move, error) {
	switch {
	case from == nil:
	case from.Key != to.Key:
		return nil, otherProcess(from, to).OnField("to")
	case from.ID == to.ID:
		return nil, flow.ErrInvalid.Refuse("from and to are both version %d of %q", to.Version, to.Key).OnField("to")
	}
	for _, id := range slices.Sorted(maps.Keys(request.Mapping)) {
		switch target := request.Mapping[id]; {
		case from != nil && !has(from, id):
			return nil, flow.ErrInvalid.Refuse("the mapping names %.200q, and version %d has no such %s", id, from.Version, kindOfEntry(id)).OnField("mapping")
		case !has(to, target) || kindOfEntry(target) != kindOfEntry(id):
			return nil, flow.ErrInvalid.Refuse("the mapping leads to %.200q, and version %d has no such %s", target, to.Version, kindOfEntry(id)).OnField("mapping")
		}
	}
	return &Move{to: to, request: request, matchings: map[flow.DefinitionID]*matching{}}, CheckText("comment", request.Comment)
}

func otherProcess(from, to *Definition) *flow.Error {
	return flow.ErrInvalid.Refuse("%s is not a version of %q", to.ID, from.Key).Coded(flow.CodeOtherProcess)
}

// Unmatched lists the steps with no counterpart that the instances so far were at or had passed.
func (m *Move) Unmatched() []flow.Unmatched { return append([]flow.Unmatched{}, m.unmatched...) }

// mover is the move of one instance, outermost or called.
type mover struct {
	*Move
	*matching
	in      *Instance
	root    *Execution
	tokens  []*Execution // its own, parents first
	changes []flow.MoveChange
	noted   map[flow.MoveChange]bool

	wasMadeFrom map[string][]string // [Process.MadeFrom] before the move
	wasRetired  []string
	rewritten   []string // the fields that it has filled or renamed, and what is made from them
}

// Move puts an instance on another version. Those that it called keep theirs. No token moves and no listener runs,
// so it can be done to an instance that is suspended, and tried on one that is then thrown away.
// The report names the instance even if the move is refused.
func (in *Instance) Move(ref ids.Ref, move *Move, past func() (Past, error)) (report flow.Moved, err error) {
	root := in.findInstance(ref)
	if root == nil {
		return report, ErrGone
	}
	from, id := root.definition(), in.instanceID(root)
	report = flow.Moved{Instance: id, Title: in.sight.Title(id, root.Process.Title), Number: root.Process.Number, From: from.ID}
	if err := cmp.Or(in.actAs(move.request.By), in.mustManage("move it")); err != nil || from.ID == move.to.ID {
		return report, err
	}
	if err := in.mayMove(from, move.to); err != nil {
		return report, err
	}
	if move.matchings[from.ID] == nil {
		move.matchings[from.ID] = match(from, move.to.Model, move.request.Mapping)
	}
	m := &mover{Move: move, matching: move.matchings[from.ID], in: in, root: root, noted: map[flow.MoveChange]bool{}}
	if m.refusal != nil {
		return report, m.refusal
	}
	if err := m.run(past); err != nil {
		return report, err
	}
	report.Done, report.Changes = true, m.changes
	return report, nil
}

func (in *Instance) mayMove(from, to *Definition) error {
	switch {
	case in.status(in.Root) == flow.Draft:
		return flow.ErrState.Refuse("instance %s is a draft, and takes the newest version when it is submitted", in.public(0)).Coded(flow.CodeDraft)
	case from.Key != to.Key:
		return otherProcess(from, to)
	case (from.Model.Applicant == nil) != (to.Model.Applicant == nil):
		return flow.ErrState.Refuse("of versions %d and %d, only one is an approval process", from.Version, to.Version).Coded(flow.CodeOtherProcess)
	}
	return in.mustLive()
}

// run reads all that it needs of the old version first, since ids mean something else once the tokens are on the new one.
func (m *mover) run(past func() (Past, error)) error {
	in, root := m.in, m.root
	if err := m.dropSpareArrivals(); err != nil {
		return err
	}
	old := map[*Execution]*model.Node{}
	for x := range in.walk(root) {
		if x.process == root {
			m.tokens, old[x] = append(m.tokens, x), x.node
		}
	}
	if err := cmp.Or(m.movePaths(), m.check()); err != nil {
		return err
	}
	added := map[*Execution][]*model.Node{}
	for _, x := range m.tokens {
		added[x] = m.carryWaits(x)
	}
	named, blankBefore := m.namedSteps(), m.findBlanks(m.position())
	m.switchOver()
	at := m.position()
	blank, err := m.carryData(at)
	if err != nil {
		return err
	}
	if err := cmp.Or(m.keepPeople(named, at), m.mustNotDecideBlank(blankBefore, blank, at)); err != nil {
		return err
	}
	for _, x := range m.tokens {
		if err := cmp.Or(m.createNewData(x, old[x]), m.listen(x, added[x]), m.retime(x, old[x]), m.updateWork(x, old[x])); err != nil {
			return err
		}
		m.wakeJoins(x)
	}
	m.sealNewFinals(old)
	if err := m.reword(old, past); err != nil {
		return err
	}
	for _, node := range m.added {
		if at.hasPassed(node) {
			m.noteAt(flow.MoveMissed, node)
		}
	}
	return cmp.Or(m.audit(), m.lookAhead())
}

// switchOver puts the instance and its tokens on the new version.
func (m *mover) switchOver() {
	in, p := m.in, m.root.Process
	m.rememberMove()
	p.Definition, p.definition = m.to.ID, m.to
	p.StartEvent, p.EndEvent = m.idOf(p.StartEvent), m.idOf(p.EndEvent)
	chosen := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(p.Chosen)) {
		if to := m.idOf(id); to == "" { // without a mapping the choice is lost
			m.noteUnmatched(m.from.Model.Nodes[id], false)
		} else if chosen[to] == nil || to == id {
			chosen[to] = p.Chosen[id]
		}
	}
	p.Chosen = chosen
	in.Jumped = in.Jumped || m.addsBranches
	in.record(Moved{Instance: m.root.Ref, Definition: m.to.ID})
	m.root.node = m.to.Model.Root
	for _, x := range m.tokens[1:] {
		was, is := x.node, m.nodes[x.node]
		if x.Via != "" {
			x.Via = m.flow(was, x.Via, incoming).ID
		}
		x.node, x.NodeID = is, is.ID
		if m.request.Mapping[was.ID] != "" && was.ID != is.ID {
			m.note(flow.MoveChange{Kind: flow.MoveMapped, Step: stepOf(was), To: stepOf(is)})
		}
		if x.Since != 0 && stepOf(was) != stepOf(is) {
			in.record(VisitRenamed{Sequence: x.Visit.Seq, Step: stepOf(is)})
		}
		if x.Task != nil && was.ID != is.ID {
			in.record(Renamed{What: RenamedTask, Ref: x.Task.Ref, Node: is.ID})
		}
	}
}

func (m *mover) audit() error {
	details, mapping := flow.Variables{"fromVersion": m.from.Version, "toVersion": m.to.Version}, map[string]any{}
	for id, to := range m.request.Mapping {
		if has(m.from, id) {
			mapping[id], details["mapping"] = to, mapping
		}
	}
	m.in.audit(m.root, 0, "move", details)
	return m.in.remark(m.root, 0, m.request.Comment)
}

// note reports a change once, however many items of an activity it concerns.
func (m *mover) note(change flow.MoveChange) {
	key := flow.MoveChange{Kind: change.Kind, Step: change.Step, Field: change.Field}
	if !m.noted[key] {
		m.noted[key], m.changes = true, append(m.changes, change)
	}
}

func (m *mover) noteAt(kind flow.MoveChangeKind, node *model.Node) {
	m.note(flow.MoveChange{Kind: kind, Step: stepOf(node)})
}

// noteUnmatched offers a step for mapping.
func (m *mover) noteUnmatched(node *model.Node, needed bool) {
	at := slices.IndexFunc(m.unmatched, func(u flow.Unmatched) bool { return u.Node == node.ID })
	if at < 0 {
		at, m.unmatched = len(m.unmatched), append(m.unmatched, flow.Unmatched{Step: stepOf(node), Candidates: m.candidates(node)})
	}
	m.unmatched[at].Needed = m.unmatched[at].Needed || needed
}

// position is where the instance stands among the nodes of the version that it is on.
type position struct{ live, behind, ahead map[*model.Node]bool }

func (m *mover) position() position {
	at := position{map[*model.Node]bool{}, map[*model.Node]bool{}, map[*model.Node]bool{}}
	for _, x := range m.tokens {
		if !at.live[x.node] {
			at.live[x.node] = true
			markUpstream(x.node, at.behind)
			maps.Copy(at.ahead, downstream(x.node, func(node *model.Node) bool { return at.ahead[node] }))
		}
	}
	return at
}

// hasPassed reports whether the instance is beyond a node, or a sub-process around it, for good.
func (at position) hasPassed(node *model.Node) bool {
	return node != nil && !at.live[node] && !at.ahead[node] && (at.behind[node] || at.hasPassed(node.Parent))
}
