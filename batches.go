package assent

import (
	"cmp"
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

// mostApprovedAtOnce bounds [Tasks.ApproveAll].
const mostApprovedAtOnce = 200

// part returns the view for one of many commands, each of which has an idempotency key of its own.
func (v view) part(name string) *view {
	v.caller = v.caller.Part(name)
	return &v
}

// tally notes a refusal, and passes on any other error.
func tally(result *flow.BatchResult, about flow.Refusal, err error) error {
	refusal, refused := process.Listed(err)
	if !refused {
		return err
	}
	refusal.Task, refusal.Instance = about.Task, about.Instance
	result.Refused = append(result.Refused, refusal)
	return nil
}

// ApproveAll approves up to 200 tasks, each by itself: one that is refused does not stop the others.
// A task that is named twice counts once.
func (s Tasks) ApproveAll(ctx context.Context, tasks []flow.TaskVersion, action flow.Action) (flow.BatchResult, error) {
	return engine.Once(ctx, s.v.open().caller, engine.Named("approveAll", tasks, action), func() (flow.BatchResult, error) {
		return s.approveAll(ctx, tasks, action)
	})
}

func (s Tasks) approveAll(ctx context.Context, tasks []flow.TaskVersion, action flow.Action) (flow.BatchResult, error) {
	result := flow.BatchResult{Refused: []flow.Refusal{}}
	if len(tasks) > mostApprovedAtOnce {
		return result, flow.ErrLimit.Refuse("at most %d tasks may be approved at once", mostApprovedAtOnce).OnField("tasks")
	}
	if err := process.CheckText("comment", action.Comment); err != nil {
		return result, err
	}
	named := map[flow.TaskID]bool{}
	for _, t := range tasks {
		if named[t.Task] {
			continue
		}
		named[t.Task] = true
		_, err := Tasks{s.v.part(string(t.Task))}.Approve(ctx, t.Task, flow.Decision{By: action.By, Comment: action.Comment, Version: t.Version})
		if err == nil {
			result.Done++
		}
		if err := tally(&result, flow.Refusal{Task: t.Task}, err); err != nil {
			return result, err
		}
	}
	return result, nil
}

// HandOver transfers all of a leaver's tasks, and their seats whose turn has yet to come, in the instances that the
// acting person manages. Each instance is a command by itself, and those that cannot be changed are listed.
func (s Tasks) HandOver(ctx context.Context, from string, referral flow.Referral) (flow.BatchResult, error) {
	return engine.Once(ctx, s.v.open().caller, engine.Named("handOverAll", from, referral), func() (flow.BatchResult, error) {
		return s.handOverAll(ctx, from, referral)
	})
}

func (s Tasks) handOverAll(ctx context.Context, from string, referral flow.Referral) (flow.BatchResult, error) {
	result := flow.BatchResult{Refused: []flow.Refusal{}}
	if err := cmp.Or(process.RequireName("from", from), process.RequireName("to", referral.To)); err != nil {
		return result, err
	}
	if cmp.Or(referral.From, from) != from {
		return result, flow.ErrInvalid.Refuse("from names someone other than %s, whose tasks are handed over", from).OnField("from")
	}
	for after := int64(0); ; {
		roots, err := s.v.open().caller.Session().LiveWith(ctx, from, after)
		if err != nil || len(roots) == 0 {
			return result, err
		}
		for _, after = range roots {
			if err := s.handOver(ctx, flow.InstanceID(ids.Key{Root: after}.String()), from, referral, &result); err != nil {
				return result, err
			}
		}
	}
}

func (s Tasks) handOver(ctx context.Context, id flow.InstanceID, from string, referral flow.Referral, result *flow.BatchResult) error {
	one, err := engine.Do(ctx, s.v.open().part(string(id)).caller, engine.Named("handOver", from, referral), func(u *engine.Unit) (one flow.BatchResult, err error) {
		_, err = u.Act(instanceTarget(id), func(in *process.Instance, _ ids.Ref) (err error) {
			one, err = in.HandOver(from, referral)
			return err
		})
		return one, err
	})
	result.Done, result.Refused = result.Done+one.Done, append(result.Refused, one.Refused...)
	if errors.Is(err, flow.ErrNotFound) {
		return nil
	}
	return tally(result, flow.Refusal{Instance: id}, err)
}
