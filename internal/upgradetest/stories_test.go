package upgradetest

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

const claim = `
process: claim
name: 报销
title: "Claim of ${amount}"
number: "C-{0000}"
managers: [mia]
form: [{field: amount, type: money, required: true}, {field: account, type: text}]
steps:
  - {approve: lead, by: {leader: 1}, fields: {account: hidden}, timeout: [{after: PT4H, do: remind, calendar: office}]}
  - parallel:
      - steps: [{approve: board, by: [cat, dan, eve], vote: {need: 2}}]
      - steps: [{copy: audit, by: [zoe]}, {handle: file, by: [fay]}]
`

var models = []assent.Source{
	assent.Bytes("claim.yaml", []byte(claim)),
	assent.Bytes("order.yaml", []byte("process: order\nsteps: [{call: inner, process: claim}, {approve: last, by: [mia]}]")),
	assent.Bytes("pause.yaml", []byte("process: pause\nsteps: [{wait: day, for: P1D}]")),
	assent.Bytes("pay.yaml", []byte("process: pay\nsteps: [{run: transfer, topic: bank}]")),
	Model("letter", Line(`<intermediateCatchEvent id="wait"><messageEventDefinition messageRef="paid"/></intermediateCatchEvent>`)),
	Model("broken", Line(`<userTask id="a" f:async="true" f:assignee="${boss}"/>`)),
	Model("poll", Line(`<userTask id="vote" f:assignee="${voter}"><multiInstanceLoopCharacteristics f:collection="voters" f:elementVariable="voter"/></userTask>`)),
}

const amount = flow.Number("9007199254740993.10")

var (
	essay   = strings.Repeat("很长的文字 ", 500)
	signed  = time.Date(2040, 2, 29, 8, 0, 0, 0, time.UTC)
	manager = flow.Action{By: "mia", Comment: "As agreed"}
)

// A story is one instance: how it was left in the database, and how it goes on from there.
type story struct {
	process string
	leave   func(s stage)
	status  flow.Status
	todo    string
	goOn    func(s stage) // then every open task is approved or completed
	outcome flow.Outcome
}

// The key of each is its business key.
var stories = map[string]story{
	"draft": {
		process: "claim", status: flow.Draft, outcome: flow.Approved,
		goOn: func(s stage) { s.do(s.Instances.Submit(s.ctx, s.id, flow.Submission{By: "ann"})) },
	},
	"new": {
		process: "claim", status: flow.Running, todo: "lead:bob", outcome: flow.Approved,
		leave: func(s stage) {
			s.do(s.Instances.Comment(s.ctx, s.id, flow.Action{By: "ann", Comment: "请尽快"}))
			s.do(s.Instances.Attach(s.ctx, s.id, flow.Upload{By: "ann", Name: "发票.txt", Content: strings.NewReader(essay)}))
		},
		goOn: func(s stage) {
			s.want("the comment", Must(s.History.Comments(s.ctx, s.id, "", flow.Paging{}))(s.t).Items[0].Text, "请尽快")
			_, content, err := s.History.Attachment(s.ctx, Must(s.History.Attachments(s.ctx, s.id, "", flow.Paging{}))(s.t).Items[0].ID)
			Check(s.t, err)
			s.want("the file", string(Must(io.ReadAll(content))(s.t)), essay)
			s.want("a hidden field", Must(s.As("bob").Instances.Get(s.ctx, s.id))(s.t).Variables["account"], nil)
		},
	},
	"half voted and half joined": {
		process: "claim", leave: func(s stage) { s.approve("bob", "cat", "fay") }, status: flow.Running, todo: "board:dan board:eve", outcome: flow.Approved,
		goOn: func(s stage) { s.approve("eve"); s.want("after the second vote", s.todo(), "") },
	},
	"to be taken back": {
		process: "claim", leave: func(s stage) { s.approve("bob") }, status: flow.Running, todo: "board:cat board:dan board:eve file:fay", outcome: flow.Approved,
		goOn: func(s stage) {
			done := Must(s.Tasks.List(s.ctx, flow.TaskQuery{Instance: s.id, Set: flow.ClosedTasks, DoneBy: "bob"}))(s.t).Items[0]
			s.do(s.Tasks.TakeBack(s.ctx, done.ID, flow.Action{By: "bob"}))
			s.want("after taking back", s.todo(), "lead:bob")
		},
	},
	"with an added signer": {
		process: "claim", status: flow.Running, todo: "lead:gus", outcome: flow.Approved,
		leave: func(s stage) {
			s.do(s.Tasks.AddSigners(s.ctx, s.task("bob"), flow.Signers{Decision: flow.Decision{By: "bob"}, Users: []string{"gus"}, Position: flow.Before}))
		},
		goOn: func(s stage) { s.approve("gus", "bob") },
	},
	"delegated": {
		process: "claim", status: flow.Running, todo: "lead:gus", outcome: flow.Approved,
		leave: func(s stage) { s.do(s.Tasks.Delegate(s.ctx, s.task("bob"), flow.Referral{By: "bob", To: "gus"})) },
		goOn:  func(s stage) { s.approve("gus", "bob") },
	},
	"returned": {
		process: "claim", status: flow.Running, todo: "applicant:ann", outcome: flow.Approved,
		leave: func(s stage) { s.do(s.Tasks.Return(s.ctx, s.task("bob"), flow.Return{By: "bob", Comment: "Why?"})) },
		goOn:  func(s stage) { s.do(s.Instances.Resubmit(s.ctx, s.id, flow.Submission{By: "ann"})) },
	},
	"suspended": {
		process: "claim", status: flow.Suspended, todo: "lead:bob", outcome: flow.Approved,
		leave: func(s stage) { s.do(s.Instances.Suspend(s.ctx, s.id, manager)) },
		goOn:  func(s stage) { s.do(s.Instances.Resume(s.ctx, s.id, manager)) },
	},
	"terminated": {
		process: "claim", status: flow.Ended, outcome: flow.Approved,
		leave: func(s stage) { s.approve("bob", "cat"); s.do(s.Instances.Terminate(s.ctx, s.id, manager)) },
		goOn: func(s stage) {
			s.do(s.Instances.Reopen(s.ctx, s.id, manager))
			s.want("after reopening", s.todo(), "board:dan board:eve file:fay")
		},
	},
	"approved": {process: "claim", leave: stage.finish, status: flow.Ended, outcome: flow.Approved},
	"rejected": {
		process: "claim", status: flow.Ended, outcome: flow.Rejected,
		leave: func(s stage) { s.do(s.Tasks.Reject(s.ctx, s.task("bob"), flow.Decision{By: "bob", Comment: "No"})) },
	},
	"cancelled": {
		process: "claim", status: flow.Ended, outcome: flow.Cancelled,
		leave: func(s stage) { s.do(s.Instances.Cancel(s.ctx, s.id, flow.Action{By: "ann"})) },
	},
	"abandoned": {
		process: "claim", status: flow.Ended, outcome: flow.Abandoned,
		leave: func(s stage) { s.do(s.Instances.Abandon(s.ctx, s.id, manager)) },
	},
	"in a child": {process: "order", status: flow.Running, todo: "lead:bob", outcome: flow.Approved},
	"on a timer": {
		process: "pause", status: flow.Running, outcome: flow.Approved,
		goOn: func(s stage) { s.clock.Advance(24 * time.Hour); Check(s.t, s.Jobs.Drain(s.ctx)) },
	},
	"for a worker": {
		process: "pay", status: flow.Running, outcome: flow.Approved,
		goOn: func(s stage) {
			work := Must(s.Jobs.Acquire(s.ctx, flow.Acquisition{Topic: "bank", Worker: "w"}))(s.t)
			Check(s.t, s.Jobs.Complete(s.ctx, work[0].ID, flow.WorkResult{Worker: "w"}))
		},
	},
	"for a message": {
		process: "letter", status: flow.Running, outcome: flow.Completed,
		goOn: func(s stage) { s.do(s.Instances.Message(s.ctx, flow.Message{Name: "paid"})) },
	},
	"with an incident": {
		process: "broken", status: flow.Failed, outcome: flow.Completed,
		leave: func(s stage) {
			for range 5 {
				s.clock.Advance(time.Minute)
				Check(s.t, s.Jobs.Drain(s.ctx))
			}
		},
		goOn: func(s stage) {
			incident := Must(s.Jobs.List(s.ctx, flow.JobQuery{Instance: s.id, Incidents: true}))(s.t).Items[0]
			s.do(s.Jobs.Retry(s.ctx, incident.ID, flow.Change{Variables: flow.Variables{"boss": "bob"}}))
			Check(s.t, s.Jobs.Drain(s.ctx))
		},
	},
	"in pages": {
		process: "poll", status: flow.Running, todo: "vote:v18 vote:v19", outcome: flow.Completed,
		leave: func(s stage) {
			for _, voter := range voters()[:18] {
				s.do(s.Tasks.Complete(s.ctx, s.task(voter), flow.Completion{By: voter}))
			}
		},
		goOn: func(s stage) {
			variables := Must(s.Instances.Get(s.ctx, s.id))(s.t).Variables
			s.want("a large value", variables["essay"], essay)
			s.want("a date", signed.Equal(variables["signed"].(time.Time)), true)
		},
	},
}

func voters() (names []string) {
	for i := range 20 {
		names = append(names, fmt.Sprint("v", i))
	}
	return names
}

func (st story) start(key string) flow.Start {
	start := flow.Start{Process: st.process, By: "ann", BusinessKey: key, Draft: st.status == flow.Draft, Variables: flow.Variables{"amount": amount, "account": "6222"}}
	if st.process == "poll" {
		start.Variables["voters"], start.Variables["essay"], start.Variables["signed"] = voters(), essay, signed
	}
	return start
}

// ledger is a subscriber that was down while the database was written.
type ledger struct{ ended sync.Map } // outcomes, by business key

func (l *ledger) handle(_ context.Context, event flow.Event) error {
	if event.Data.Parent == "" {
		l.ended.Store(event.Data.BusinessKey, event.Data.Outcome)
	}
	return nil
}

func openStage(t *testing.T, address, at string, heard *ledger) stage {
	t.Helper()
	clock := NewClock(t, at)
	engine := OpenAt(t, address, assent.WithoutBackground(), assent.WithClock(clock.Now), assent.WithEventHandler("ledger", heard.handle))
	return stage{Engine: engine, t: t, ctx: t.Context(), clock: clock}
}
