package process

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// By default a job is tried three times, as in Flowable: after 10 seconds, and 40 more.
const (
	defaultAttempts = 3
	firstBackoff    = 10 * time.Second
	longestBackoff  = time.Hour
)

// Job is something that a token waits for the background to do. It goes when the token leaves,
// so running a stale one does nothing.
type Job struct {
	Ref       ids.Ref         `json:"id"`
	Kind      flow.JobKind    `json:"kind"`
	Node      string          `json:"node,omitempty"`
	Topic     string          `json:"topic,omitempty"`
	Due       int64           `json:"due"`
	Retries   int             `json:"retries,omitempty"`
	Failures  int             `json:"failures,omitempty"`
	Error     string          `json:"error,omitempty"`
	Incident  bool            `json:"incident,omitempty"`
	Firing    *Firing         `json:"firing,omitempty"`  // of a timer that repeats
	Timeout   *timeout        `json:"timeout,omitempty"` // of a timer that is a step's own
	Payload   json.RawMessage `json:"payload,omitempty"` // a service's settings, or the variables of a result or signal
	ErrorCode *string         `json:"code,omitempty"`    // of a result that is a BPMN error
}

func (in *Instance) schedule(x *Execution, job *Job) *Job {
	job.Ref = in.newRef(x)
	if job.Due == 0 {
		job.Due = in.now()
	}
	if job.Incident {
		in.countIncident(x, 1)
	} else {
		job.Retries = attemptsAt(x)
	}
	x.Jobs = append(x.Jobs, job)
	in.publishJob(x, job, true)
	return job
}

func attemptsAt(x *Execution) int {
	if x.node.Retry != nil {
		return x.node.Retry.Attempts
	}
	return defaultAttempts
}

func (in *Instance) unschedule(x *Execution, job *Job) {
	x.Jobs = slices.DeleteFunc(x.Jobs, func(other *Job) bool { return other == job })
	in.record(JobChanged{Instance: x.process.Ref, Ref: job.Ref})
	if job.Incident {
		in.countIncident(x, -1)
	}
}

func (in *Instance) publishJob(x *Execution, job *Job, isNew bool) {
	in.record(JobChanged{Instance: x.process.Ref, Ref: job.Ref, New: isNew, Job: new(in.jobView(x, job))})
}

// countIncident keeps an instance, and those that called it, failed while it has an incident.
func (in *Instance) countIncident(x *Execution, change int) {
	for root := range x.callers() {
		was := in.status(root)
		if root.Process.Incidents += change; !root.ending { // it does not recover on its way to the end
			in.announce(root, was)
		}
	}
}

// job returns the first of a token's jobs that is of one of some kinds.
func (x *Execution) job(kinds ...flow.JobKind) *Job {
	if at := slices.IndexFunc(x.Jobs, func(job *Job) bool { return slices.Contains(kinds, job.Kind) }); at >= 0 {
		return x.Jobs[at]
	}
	return nil
}

func (in *Instance) findJob(ref ids.Ref) (x *Execution, job *Job) {
	x = in.find(ref, func(x *Execution) bool {
		at := slices.IndexFunc(x.Jobs, func(job *Job) bool { return job.Ref == ref })
		if at >= 0 {
			job = x.Jobs[at]
		}
		return at >= 0
	})
	return x, job
}

func (in *Instance) runnable(job *Job) bool {
	return job != nil && !in.Suspended && !job.Incident && job.Kind != flow.ServiceJob && job.Due <= in.now()
}

// FirstDue returns the job to run on the way to the given one: any that was due before it, or else itself.
// So overdue timers fire in order, whichever server leased which. It reports false if that job cannot run now.
func (in *Instance) FirstDue(ref ids.Ref) (ids.Ref, bool) {
	_, earliest := in.findJob(ref)
	if !in.runnable(earliest) {
		return 0, false
	}
	for x := range in.loaded() {
		for _, job := range x.Jobs {
			if in.runnable(job) && job.Due < earliest.Due {
				earliest = job
			}
		}
	}
	return earliest.Ref, true
}

// RunJob does a job that is due. One that is gone, held or not due is left alone.
func (in *Instance) RunJob(ref ids.Ref) error {
	x, job := in.findJob(ref)
	if !in.runnable(job) {
		return nil
	}
	if err := in.runJob(x, job); err != nil {
		return err
	}
	return in.settle()
}

func (in *Instance) runJob(x *Execution, job *Job) (err error) {
	in.unschedule(x, job)
	switch job.Kind {
	case flow.TimerJob:
		err = in.fireTimer(x, job)
	case flow.EnterJob:
		err = in.enter(x)
	case flow.LeaveJob:
		err = in.leave(x)
	case flow.SignalJob:
		err = in.fire(x, x.nodeNamed(job.Node), in.unpack(job.Payload))
	case flow.ResultJob:
		err = in.applyResult(x, job)
	case flow.BeginJob:
		if err = in.label(x); err == nil {
			in.record(in.instanceEvent(x, in.status(x)))
			err = in.begin(x, job.Node)
		}
	case flow.StaffingJob:
		err = in.openRound(x)
	case flow.DeadlockJob:
		in.touch(x.parent)
		err = in.fireIfFull(x) // a move may have taken away what it waited for
	default:
		err = fmt.Errorf("job %s is of the unknown kind %q", in.public(job.Ref), job.Kind)
	}
	return err
}

// FailJob records why [Instance.RunJob] failed. A fault in the data or the model would only
// happen again, and so is an incident at once.
func (in *Instance) FailJob(ref ids.Ref, cause error) {
	x, job := in.findJob(ref)
	if !in.runnable(job) {
		return
	}
	failure := flow.WorkFailure{Message: cause.Error()}
	_, refused := errors.AsType[*flow.Error](cause)
	if _, byHost := errors.AsType[hostError](cause); refused && !byHost {
		failure.Retries = new(0)
	}
	in.fail(x, job, failure)
}

func (in *Instance) fail(x *Execution, job *Job, failure flow.WorkFailure) {
	job.Error = excerpt(failure.Message)
	job.Failures++
	if job.Retries--; failure.Retries != nil {
		job.Retries = min(*failure.Retries, flow.MaxItems)
	}
	wait := min(firstBackoff<<(2*min(job.Failures-1, 10)), longestBackoff)
	if failure.After > 0 {
		wait = failure.After
	} else if x.node.Retry != nil {
		wait = x.node.Retry.Interval
	}
	if job.Retries > 0 {
		job.Due = in.now() + wait.Milliseconds()
	} else {
		job.Retries, job.Incident = 0, true
		in.audit(x, 0, "incident", flow.Variables{"job": in.public(job.Ref), "error": job.Error})
		in.countIncident(x, 1)
	}
	in.publishJob(x, job, false)
}

// RetryJob gives a job that has failed its attempts again, from now, after changing some variables.
func (in *Instance) RetryJob(ref ids.Ref, change flow.Change) (err error) {
	x, job := in.findJob(ref)
	if job == nil {
		return ErrGone
	}
	if err := cmp.Or(in.open(change.By), in.mustManage("retry its jobs")); err != nil {
		return err
	}
	if len(change.Variables)+len(change.Remove) > 0 {
		if err := in.mustManageOthers("set its variables"); err != nil {
			return err
		}
	}
	if job.Failures == 0 && !job.Incident {
		return flow.ErrState.Refuse("job %s has not failed", in.public(ref))
	}
	if err := in.alter(x, change, x.owner); err != nil {
		return err
	}
	if job.Incident && job.ErrorCode != nil {
		if _, catch := catcher(x, model.Error, *job.ErrorCode); catch == nil { // only another answer can lead on
			in.unschedule(x, job)
			in.audit(x, 0, "retry", flow.Variables{"job": in.public(ref)})
			return cmp.Or(in.serve(x), in.settle())
		}
	}
	if job.Kind == flow.ServiceJob {
		job.Payload, err = in.settings(x)
	} else if kept := in.unpack(job.Payload); kept != nil { // it must not undo the change
		maps.DeleteFunc(kept, func(name string, _ any) bool { return slices.Contains(change.Remove, name) })
		maps.Copy(kept, change.Variables)
		job.Payload, err = Payload(kept)
	}
	if err != nil {
		return err
	}
	if job.Incident {
		in.countIncident(x, -1)
	}
	job.Incident, job.Failures, job.Retries, job.Due = false, 0, attemptsAt(x), in.now()
	in.publishJob(x, job, false)
	in.audit(x, 0, "retry", flow.Variables{"job": in.public(ref), "names": slices.Sorted(maps.Keys(change.Variables))})
	return in.settle()
}
