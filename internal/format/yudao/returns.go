package yudao

import "github.com/assent-bpm/assent/internal/model"

// returns is what is known of where the rejections of a process lead.
type returns struct {
	from          []part          // the nodes whose rejection returns
	applicants    map[string]bool // the nodes that the step applicant stands for, beside StartUserNode
	sparesStarter map[string]bool // the nodes that do not ask the starter
}

func noReturns() returns {
	return returns{applicants: map[string]bool{}, sparesStarter: map[string]bool{}}
}

func (p part) returnTarget() string { return p.in("rejectHandler").Text("returnNodeId") }

func (p part) writeReturn(s mapping) {
	switch target := p.returnTarget(); {
	case target == "":
		p.Fault("rejectHandler", "yudaoNoReturn", "a rejection is to return, and it does not say where to")
	case target == applicantID || p.returns.applicants[target]:
		s.put("ifRejected", p.mapping().text("returnTo", model.ApplicantID).Node)
	default:
		p.returns.from = append(p.returns.from, p)
		s.put("ifRejected", p.mapping().text("returnTo", target).Node)
	}
}

// checkReturns is for a process whose nodes have all been read.
func (i *importer) checkReturns() {
	for _, p := range i.returns.from {
		if target := p.returnTarget(); i.returns.sparesStarter[target] {
			p.Warn("rejectHandler", "yudaoReturnSpares", "a rejection returns to %.200q, whose rule for the applicant then still applies; yudao would ask them", target)
		}
	}
	i.returns = noReturns()
}
