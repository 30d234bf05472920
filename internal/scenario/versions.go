package scenario

import (
	"cmp"
	"fmt"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
)

// publish deploys more files, and so makes new versions.
func publish(s *story, a struct {
	Deploy []string         `json:"deploy"`
	Define []*document.Node `json:"define"`
},
) error {
	return s.deploy(a.Deploy, a.Define)
}

// move takes the first instance, or the oldest live one of a process that it called, to the newest version.
func move(s *story, a struct {
	flow.Action
	Process string            `json:"process"`
	Mapping map[string]string `json:"mapping"`
	DryRun  bool              `json:"dryRun"`
},
) error {
	if s.first == "" {
		return errNoInstance
	}
	instances, err := every(func(p flow.Paging) (flow.Page[flow.Instance], error) {
		return s.Instances.List(s.ctx, flow.InstanceQuery{Within: s.first, Process: a.Process, Outermost: a.Process == "", Live: a.Process != "", Paging: p})
	})
	if err != nil || len(instances) == 0 {
		return cmp.Or(err, fmt.Errorf("no instance of %q is live", a.Process))
	}
	oldest := instances[len(instances)-1]
	report, err := s.Instances.Move(s.ctx, flow.Move{
		To: oldest.Process, Instances: []flow.InstanceID{oldest.ID}, Mapping: a.Mapping, DryRun: a.DryRun, Action: a.Action,
	})
	if err != nil {
		return err
	}
	if refusal := report.Items[0].Refusal; refusal != nil {
		return refusal.Kind.Refuse("%s", refusal.Message)
	}
	return nil
}
