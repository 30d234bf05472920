package server

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
)

// workerRoutes is Flowable's protocol for outside workers. It is not ours, so it is
// left out of the OpenAPI document, and fields that we do not know are ignored.
func workerRoutes(root string) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("POST "+root+"/acquire/jobs", forWorker(acquireJobs))
	mux.Handle("POST "+root+"/acquire/jobs/{id}/complete", forWorker(completeJob))
	mux.Handle("POST "+root+"/acquire/jobs/{id}/bpmnError", forWorker(throwFromJob))
	mux.Handle("POST "+root+"/acquire/jobs/{id}/fail", forWorker(failJob))
	mux.Handle("POST "+root+"/acquire/jobs/{id}/cmmnTerminate", forWorker(func(*call, flow.JobID, none) (none, error) {
		return none{}, flow.ErrInvalid.Refuse("cmmnTerminate is for cases, and every job here belongs to a process")
	}))
	mux.Handle("GET "+root+"/jobs", wholeQuery(forWorker(listWorkerJobs)))
	mux.Handle("GET "+root+"/jobs/{id}", forWorker(getWorkerJob))
	return mux
}

func forWorker[B, A any](do func(c *call, id flow.JobID, body B) (A, error)) http.Handler {
	return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		c := callOf(r.Context())
		var body B
		if err := c.readJSON(&body); err != nil {
			c.fail(err)
			return
		}
		answer, err := do(c, flow.JobID(r.PathValue("id")), body)
		c.answer(http.StatusOK, answer, err)
	})
}

type workerAcquisition struct {
	Topic         string `json:"topic"`
	WorkerID      string `json:"workerId"`
	LockDuration  string `json:"lockDuration"`
	NumberOfTasks int    `json:"numberOfTasks"`
	ScopeType     string `json:"scopeType"`
}

func acquireJobs(c *call, _ flow.JobID, body workerAcquisition) ([]workerJob, error) {
	jobs := []workerJob{}
	lease, err := duration("lockDuration", body.LockDuration)
	if err != nil || body.ScopeType != "" && body.ScopeType != "bpmn" {
		return jobs, err
	}
	acquired, err := c.Jobs.Acquire(c.ctx, flow.Acquisition{Topic: body.Topic, Worker: body.WorkerID, Lease: lease, Limit: body.NumberOfTasks})
	for _, work := range acquired {
		jobs = append(jobs, acquiredJob(work))
	}
	return jobs, err
}

// duration is zero only if the text is empty, since the engine takes zero for its default.
func duration(field, text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	length, err := calendar.Length(text)
	if err != nil {
		return 0, flow.ErrInvalid.Refuse("%s: %v", field, err).OnField(field)
	}
	// Length drops a fraction of a second, which Java writes as in PT0.5S.
	if exact, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(text, "PT"))); err == nil {
		length = exact
	}
	return max(length, time.Millisecond), nil
}

type workerResult struct {
	WorkerID  string           `json:"workerId"`
	Variables []workerVariable `json:"variables"`
	ErrorCode string           `json:"errorCode"`
}

func completeJob(c *call, id flow.JobID, body workerResult) (none, error) {
	return none{}, body.finish(c, id, nil)
}

func throwFromJob(c *call, id flow.JobID, body workerResult) (none, error) {
	return none{}, body.finish(c, id, &body.ErrorCode)
}

func (r workerResult) finish(c *call, id flow.JobID, errorCode *string) error {
	variables, err := fromWorker(r.Variables)
	if err != nil {
		return err
	}
	return c.Jobs.Complete(c.ctx, id, flow.WorkResult{Worker: r.WorkerID, Variables: variables, ErrorCode: errorCode})
}

type workerFailure struct {
	WorkerID     string `json:"workerId"`
	ErrorMessage string `json:"errorMessage"`
	ErrorDetails string `json:"errorDetails"`
	Retries      *int   `json:"retries"`
	RetryTimeout string `json:"retryTimeout"`
}

func failJob(c *call, id flow.JobID, body workerFailure) (none, error) {
	after, err := duration("retryTimeout", body.RetryTimeout)
	if err != nil {
		return none{}, err
	}
	if body.Retries != nil && *body.Retries < 0 { // Flowable's way to say one fewer than before
		body.Retries = nil
	}
	message := cmp.Or(strings.TrimSpace(body.ErrorMessage+"\n"+body.ErrorDetails), "the worker failed, and did not say why")
	return none{}, c.Jobs.Fail(c.ctx, id, flow.WorkFailure{Worker: body.WorkerID, Message: message, Retries: body.Retries, After: after})
}

type workerJobList struct {
	Data  []workerJob `json:"data"`
	Total int         `json:"total"`
	Start int         `json:"start"`
	Size  int         `json:"size"`
	Sort  string      `json:"sort"`
	Order string      `json:"order"`
}

func listWorkerJobs(c *call, _ flow.JobID, _ none) (list workerJobList, err error) {
	query, size := flow.JobQuery{Kind: flow.ServiceJob}, 10
	for name, values := range c.request.URL.Query() {
		switch name {
		case "processInstanceId":
			query.Instance = flow.InstanceID(values[0])
		case "start":
			list.Start, err = strconv.Atoi(values[0])
		case "size":
			size, err = strconv.Atoi(values[0])
		default:
			return list, flow.ErrInvalid.Refuse("jobs cannot be listed by %.80q here; use %s/jobs", name, apiRoot).OnField(name)
		}
		if err != nil || list.Start < 0 || size < 1 || list.Start > flow.MaxPageSize-size {
			return list, flow.ErrInvalid.Refuse("start and size must select some of the first %d jobs", flow.MaxPageSize).OnField(name)
		}
	}
	query.Paging = flow.Paging{Limit: list.Start + size, Count: true}
	page, err := c.Jobs.List(c.ctx, query)
	if err != nil {
		return list, err
	}
	list.Data, list.Total, list.Sort, list.Order = []workerJob{}, *page.Total, "id", "asc"
	for _, job := range page.Items[min(list.Start, len(page.Items)):] {
		list.Data = append(list.Data, listedJob(job, c.tenant))
	}
	list.Size = len(list.Data)
	return list, nil
}

func getWorkerJob(c *call, id flow.JobID, _ none) (workerJob, error) {
	job, err := c.Jobs.Get(c.ctx, id)
	if err == nil && job.Kind != flow.ServiceJob {
		err = flow.ErrNotFound.Refuse("job %s is not for a worker", id)
	}
	return listedJob(job, c.tenant), err
}
