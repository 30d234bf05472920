package yudao

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

// The values of an envelope's type and formType.
const (
	bpmnModel    = 10
	simpleModel  = 20
	businessForm = 20
)

// envelopeKeys are those that are read, and then those with which yudao's API describes a model or a definition.
var envelopeKeys = strings.Fields(`key name category description icon sort visible type bpmnXml simpleModel formType formId
	formCustomCreatePath formCustomViewPath startUserIds startDeptIds managerUserIds allowCancelRunningProcess allowWithdrawTask
	autoApprovalType processIdRule titleSetting summarySetting printTemplateSetting processBeforeTriggerSetting
	processAfterTriggerSetting taskBeforeTriggerSetting taskAfterTriggerSetting
	id createTime categoryName formName startUsers startDepts startUserType processDefinition
	modelType modelId version suspensionState deploymentTime formConf formFields`)

var (
	notInKey    = regexp.MustCompile(`[^\pL\pN_-]+`)
	declaration = regexp.MustCompile(`^\x{FEFF}?<\?xml\s[^>]*\?>\s*`)
)

func (i *importer) model(doc *document.Node) (foreign.Import, error) {
	envelope := i.partAt(doc, model.Place{Kind: "process"})
	if cmp.Or(doc.Get("simpleModel"), doc.Get("bpmnXml")) == nil {
		stem, _, _ := strings.Cut(i.file[strings.LastIndexAny(i.file, `/\`)+1:], ".")
		envelope.Place.ID = cmp.Or(strings.Trim(notInKey.ReplaceAllString(stem, "_"), "_-"), "process")
		envelope.Warn("", "yudaoBareTree", "the file holds only the tree, so the process is named after it, and has no managers, starters or other settings")
		envelope.Doc = envelope.mapping().put("simpleModel", doc).Node
		return envelope.design()
	}
	envelope.Place.ID, i.takeBack = envelope.Text("key"), envelope.flag("allowWithdrawTask")
	i.hidden = envelope.Has("visible") && !envelope.flag("visible")
	envelope.mentionOthers(envelopeKeys)
	switch kind := cmp.Or(envelope.number("type"), envelope.number("modelType")); {
	case envelope.Has("simpleModel") && (kind == simpleModel || kind == 0):
		return envelope.design()
	case envelope.Has("bpmnXml") && (kind == bpmnModel || kind == 0):
		return envelope.enclosedBPMN()
	}
	envelope.Fault("type", "yudaoNoDesign", "it holds no design: the type 10 needs bpmnXml, and the type 20 simpleModel")
	return foreign.Import{}, nil
}

func (p part) enclosedBPMN() (foreign.Import, error) {
	for _, key := range []string{"processBeforeTriggerSetting", "processAfterTriggerSetting"} {
		p.dropTrigger(key, "instance")
	}
	xml := declaration.ReplaceAllString(p.Text("bpmnXml"), "") // it is text by now, whatever encoding it declares
	return p.rewrite(flow.Resource{Name: p.file + " (bpmnXml)", Content: []byte(xml)}, &p)
}

// policy translates the settings of the whole process.
func (p part) policy() mapping {
	s := p.mapping().text("title", p.title()).text("number", p.numbering()).texts("managers", p.Names("managerUserIds"))
	if users, departments := p.Names("startUserIds"), p.Names("startDeptIds"); len(users) > 0 {
		s.texts("starters", users)
	} else if len(departments) > 0 {
		s.list("starters", p.selectors("department", departments)...)
	}
	if repeat := p.code("autoApprovalType", 2); repeat > 0 {
		s.text("repeatApprover", string([]model.Repeat{1: model.SkipRepeat, model.SkipConsecutive}[repeat]))
		p.Warn("autoApprovalType", "yudaoRepeat", "someone who has approved is asked again if a variable has changed since, and at every handle step")
	}
	if p.Has("allowCancelRunningProcess") && !p.flag("allowCancelRunningProcess") {
		s.text("withdraw", string(model.WithdrawNever))
	}
	s.text("formKey", p.formKey())
	if summary := p.group("summarySetting"); summary.flag("enable") {
		s.texts("summary", summary.Names("summary"))
	}
	p.dropTrigger("taskBeforeTriggerSetting", "task")
	p.dropTrigger("taskAfterTriggerSetting", "task")
	p.dropPresentation()
	return s
}

func (p part) formKey() string {
	if !p.Has("formType") {
		return ""
	}
	if p.number("formType") != businessForm {
		p.Warn("formType", "yudaoForm", "its form, which yudao keeps apart, is not imported; until a form is added, any variables are taken")
		return ""
	}
	create, view := p.Text("formCustomCreatePath"), p.Text("formCustomViewPath")
	if create != "" && view != "" && view != create {
		p.Warn("formCustomViewPath", "yudaoViewPath", "it has one formKey, %.200s, and the path %.200s is left out", create, view)
	}
	return cmp.Or(create, view)
}

var titlePiece = regexp.MustCompile(`\{[^{}]+\}|[^{]+|\{`)

func (p part) title() string {
	setting := p.group("titleSetting")
	if !setting.flag("enable") {
		return ""
	}
	var title, plain strings.Builder
	for _, piece := range titlePiece.FindAllString(setting.Text("title"), -1) {
		name := strings.Trim(piece, "{}")
		switch {
		case len(piece) == 1 || piece[0] != '{':
			plain.WriteString(piece)
		case name == "PROCESS_DEFINITION_NAME":
			plain.WriteString(p.Text("name"))
		default:
			title.WriteString(literal(plain.String()) + template(setting.placeholder(name)))
			plain.Reset()
		}
	}
	return title.String() + literal(plain.String())
}

func (p part) placeholder(name string) string {
	if name == startUserVariable {
		return "applicant.name"
	}
	if compiled, err := expr.CompileBare(name); err == nil && isName(name) && !isSystem(name) && slices.Contains(compiled.Variables(), name) {
		return name
	}
	return p.variable("title", name)
}

var numberDates = map[string]string{"": "", "DAY": "{yyyyMMdd}", "HOUR": "{yyyyMMddHH}", "MINUTE": "{yyyyMMddHHmm}", "SECOND": "{yyyyMMddHHmmss}"}

const mostDigits = 18

func (p part) numbering() string {
	rule := p.group("processIdRule")
	if !rule.flag("enable") {
		return ""
	}
	date, known := numberDates[rule.Text("infix")]
	if !known {
		rule.Fault("infix", "yudaoInfix", "the infix must be empty, DAY, HOUR, MINUTE or SECOND")
	}
	rule.Warn("enable", "yudaoNumber", "the rule gives an instance its number and not its id, and counts from 1 again")
	return rule.Text("prefix") + date + rule.Text("postfix") + "{" + strings.Repeat("0", min(max(rule.number("length"), 1), mostDigits)) + "}"
}

// dropTrigger reports a call that no step can make. It may not go if later steps could depend on its answer.
func (p part) dropTrigger(key, events string) {
	switch setting := p.group(key); {
	case !setting.Has("url"):
	case len(setting.list("response")) > 0:
		p.Fault(key, "yudaoTriggerSets", "its %s sets variables, which could decide the route, and would not be called; move it to a trigger node", key)
	default:
		p.Warn(key, "yudaoTrigger", "its %s does not call %.200s; add a subscriber to %s events", key, setting.Text("url"), events)
	}
}

func (p part) dropPresentation() {
	if p.Has("icon") {
		p.Warn("icon", "yudaoIcon", "its icon and its place in the list are left out")
	}
	if p.group("printTemplateSetting").flag("enable") {
		p.Warn("printTemplateSetting", "yudaoPrint", "its print template is left out")
	}
}
