package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

var kinds = strings.Fields("approve handle copy choose parallel include wait call run set")

var gateways = map[string]string{"choose": "exclusiveGateway", "parallel": "parallelGateway", "include": "inclusiveGateway"}

// link is a flow whose target is still to come. One that begins an arm has more than its source.
type link struct {
	from, id, name, condition string
	line                      int
}

func (c *compiler) connect(l link, to string, line int) {
	if l.id == "" {
		l.id, l.line = c.madeUp("flow", model.Place{Kind: "step"}), line
	}
	attributes := []string{"id", l.id, "name", l.name, "sourceRef", l.from, "targetRef", to}
	if l.condition == "" {
		c.out.empty(l.line, "sequenceFlow", attributes...)
		return
	}
	c.out.open(l.line, "sequenceFlow", attributes...)
	c.out.element(l.line, "conditionExpression", l.condition, "xsi:type", "tFormalExpression")
	c.out.close()
}

// sequence writes the steps of the process or of an arm, and returns the flow that leaves the last.
func (p part) sequence(in link, depth int) link {
	list := p.doc.Get("steps")
	if list == nil || list.Items == nil && !list.IsNull() {
		p.fault("steps", "it needs steps, as a list; write steps: [] for none")
		return in
	}
	for _, doc := range list.Items {
		step := part{p.compiler, doc, model.Place{Kind: "step"}}
		if !step.fits() {
			break
		}
		found := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return doc.Get(kind) == nil })
		switch {
		case len(found) != 1:
			step.check(doc.Errorf("it needs exactly one of the keys %s", strings.Join(kinds, ", ")))
		case gateways[found[0]] != "":
			in = step.branches(found[0], in, depth)
		default:
			id := step.identify(found[0])
			p.connect(in, id, doc.Line)
			step.activity(found[0], id)
			in = link{from: id}
		}
	}
	return in
}

func (p part) fits() bool {
	if p.size++; p.size == MostSteps+1 {
		p.check(document.Coded(p.doc.Errorf("the process has more than %d steps and arms; split it into processes that call each other", MostSteps), "tooLarge"))
	}
	return p.size <= MostSteps && !p.out.full()
}

// branches writes a fork, its arms and their join.
func (p part) branches(kind string, in link, depth int) link {
	p.place.Kind = kind
	fork := p.optionalID()
	p.allow(kind, "id", "name")
	docs := p.doc.Get(kind).Items
	switch {
	case len(docs) == 0:
		p.slip("noArms", kind, "it needs a list of arms, each with its steps")
		return in
	case depth == flow.MaxNesting:
		p.slip("tooDeep", kind, "it is nested more than %d deep", flow.MaxNesting)
		return in
	}
	var arms []part
	var links []link
	var fallback link
	for _, doc := range docs {
		arm := part{p.compiler, doc, model.Place{Kind: "arm"}}
		if !arm.fits() {
			break
		}
		l := arm.arm(kind, fork)
		if kind != "parallel" && doc.Get("when") == nil && doc.Fields != nil {
			if fallback.id != "" {
				arm.check(document.Coded(doc.Errorf("it has no when, and the arm on line %d is already the default", fallback.line), "noCondition"))
			}
			fallback = l
		}
		arms, links = append(arms, arm), append(links, l)
	}
	p.connect(in, fork, p.doc.Line)
	p.out.empty(p.doc.Line, gateways[kind], "id", fork, "assent:id", p.givenID(fork), "name", p.text("name"), "default", fallback.id)
	join := fork + "_join"
	if fork == p.place.ID {
		join = "_join_" + fork
	}
	p.places[join] = p.place
	for i, arm := range arms {
		p.connect(arm.sequence(links[i], depth+1), join, arm.doc.Line)
	}
	p.out.empty(p.doc.Line, gateways[kind], "id", join)
	return link{from: join}
}

func (p *part) arm(kind, fork string) link {
	l := link{from: fork, id: p.optionalID(), name: p.text("name"), line: p.line("when")}
	if kind == "parallel" {
		p.allow("id", "name", "steps")
		return l
	}
	p.allow("id", "name", "when", "steps")
	if p.doc.Get("when") != nil {
		l.condition = p.expression("when")
		l.name = cmp.Or(l.name, label(p.text("when")))
	}
	return l
}

// label shortens a condition to what a diagram has room for.
func label(condition string) string {
	const longest = 40
	if runes := []rune(condition); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return condition
}

// expression turns a bare expression into ${...}. It is compiled first, so that it cannot close the braces itself.
func (p part) expression(key string) string {
	text := p.text(key)
	_, err := expr.CompileBare(text)
	code := "badCondition"
	if key == "each" {
		code = "noCount"
	} else if text == "" {
		code = "noCondition"
	}
	switch {
	case err == nil:
		return "${" + text + "}"
	case strings.HasPrefix(text, "${"):
		p.slip(code, key, "%s is a bare expression; write it without ${ and }", key)
	default:
		p.slip(code, key, "%s %.120q %v", key, text, err)
	}
	return "${true}"
}

// name reads a key whose value is never evaluated.
func (p part) name(key string) string {
	text := p.text(key)
	if expr.IsTemplate(text) {
		p.fault(key, "%s is a name, and %.120q would not be evaluated", key, text)
		return "?"
	}
	return text
}

var lackCodes = map[string]string{"process": "noProcess", "topic": "noService", "as": "noCount"}

// needed is name for a key that must be there. Its stand-in keeps the reader of BPMN from saying so again.
func (p part) needed(key string) string {
	text := p.name(key)
	if text == "" {
		p.slip(lackCodes[key], key, "it needs %s", key)
	}
	return cmp.Or(text, "?")
}

func scalarField(key string, line int, text string) document.Field {
	return document.Field{Key: key, Line: line, Value: &document.Node{Line: line, Scalar: text}}
}
