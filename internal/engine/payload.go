package engine

import (
	"bytes"
	"encoding/json"
	"net/url"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// yudaoEvent is the flat payload that services built on yudao know.
type yudaoEvent struct {
	ID                   flow.InstanceID `json:"id"`
	ProcessDefinitionKey string          `json:"processDefinitionKey"`
	Status               int             `json:"status"`
	Reason               string          `json:"reason"`
	BusinessKey          string          `json:"businessKey"`
	MessageKey           flow.EventID    `json:"messageKey"`
}

var yudaoStatus = map[flow.Outcome]int{"": 1, flow.Approved: 2, flow.Completed: 2, flow.Rejected: 3, flow.Cancelled: 4, flow.Terminated: 4, flow.Abandoned: 4}

func (p *posting) payload(r process.Report, format flow.EventFormat, variables []string) any {
	id, data := store.EventID(p.stored.Root, r.Sequence), p.news.Describe(r)
	if format == flow.Yudao {
		return yudaoEvent{data.Instance, data.Process, yudaoStatus[data.Outcome], data.Reason, data.BusinessKey, id}
	}
	data.Variables = p.news.Variables(variables)
	return flow.Event{
		SpecVersion: "1.0", ID: id, Source: "/assent/processes/" + url.PathEscape(data.Process), Type: flow.EventTypePrefix + string(r.Kind),
		Subject: data.Instance, Time: p.At, DataContentType: "application/json", Data: data,
	}
}

func encode(payload any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(payload)
	return bytes.TrimSpace(out.Bytes()), err
}
