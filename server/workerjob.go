package server

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// workerJob is a job in the words of Flowable's protocol.
type workerJob struct {
	ID                  flow.JobID        `json:"id"`
	CorrelationID       flow.JobID        `json:"correlationId"`
	ProcessInstanceID   flow.InstanceID   `json:"processInstanceId"`
	ProcessDefinitionID flow.DefinitionID `json:"processDefinitionId,omitempty"`
	ExecutionID         string            `json:"executionId,omitempty"`
	ElementID           string            `json:"elementId"`
	ElementName         string            `json:"elementName,omitempty"`
	Retries             int               `json:"retries"`
	ExceptionMessage    string            `json:"exceptionMessage,omitempty"`
	DueDate             time.Time         `json:"dueDate"`
	TenantID            string            `json:"tenantId"`
	LockOwner           string            `json:"lockOwner,omitempty"`
	LockExpirationTime  time.Time         `json:"lockExpirationTime,omitzero"`
	Variables           []workerVariable  `json:"variables,omitzero"`

	// Flowable has none of these. They are what a Java delegate would read, which a worker stands in for.
	BusinessKey string         `json:"businessKey,omitempty"`
	NodeType    string         `json:"nodeType,omitempty"`
	Fields      flow.Variables `json:"fields,omitempty"`
}

func listedJob(job flow.Job, tenant string) workerJob {
	return workerJob{
		ID: job.ID, CorrelationID: job.ID, ProcessInstanceID: job.Instance, ElementID: job.Node, Retries: job.Retries,
		ExceptionMessage: job.Error, DueDate: job.Due, TenantID: tenant, LockOwner: job.Worker, LockExpirationTime: job.Until,
	}
}

func acquiredJob(work flow.Work) workerJob {
	job := listedJob(work.Job, work.Tenant)
	job.ProcessDefinitionID, job.ExecutionID, job.ElementName = work.Definition, work.Execution, work.Name
	job.BusinessKey, job.NodeType, job.Fields, job.Variables = work.BusinessKey, work.Type, work.Settings, []workerVariable{}
	for _, name := range slices.Sorted(maps.Keys(work.Variables)) {
		job.Variables = append(job.Variables, workerVariable{name, javaType(work.Variables[name]), work.Variables[name]})
	}
	return job
}

type workerVariable struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value any    `json:"value"`
}

func javaType(value any) string {
	switch value := value.(type) {
	case nil, string:
		return "string"
	case bool:
		return "boolean"
	case time.Time:
		return "date"
	case flow.Number:
		return numberType(value)
	}
	return "json"
}

// numberType is json for what no type of Java's holds. As a double, a long id would lose its last digits,
// and a number out of range would make Flowable's Java client drop every job of the answer.
func numberType(number flow.Number) string {
	whole, wholeErr := number.Int64()
	_, doubleErr := number.Float64()
	switch {
	case wholeErr == nil && whole >= math.MinInt32 && whole <= math.MaxInt32:
		return "integer"
	case wholeErr == nil:
		return "long"
	case doubleErr == nil && strings.ContainsAny(number.String(), ".eE"):
		return "double"
	}
	return "json"
}

// fromWorker keeps each value as JSON has it, but for instants, which only their type tells from text.
func fromWorker(list []workerVariable) (flow.Variables, error) {
	variables := make(flow.Variables, len(list))
	for _, variable := range list {
		variables[variable.Name] = variable.Value
		if variable.Value == nil || variable.Type != "date" && variable.Type != "instant" {
			continue
		}
		text, _ := variable.Value.(string)
		instant, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return nil, flow.ErrInvalid.Refuse("the %s %.80q must be like 2026-01-05T09:00:00Z", variable.Type, variable.Name).OnField(variable.Name)
		}
		variables[variable.Name] = instant
	}
	return variables, nil
}
