# Where variables are set and seen, as in Flowable 7.2.0.
name: an item whose results are gathered keeps what is set within it
deploy: [gathered.bpmn]
steps:
  - start: {process: p, variables: {users: [ann, bob], note: none}}
  - complete: {node: A, assignee: ann, variables: {note: too dear, extra: 1}}
  - complete: {node: A, assignee: bob}
    expect:
      variables: {users: [ann, bob], note: none, reviews: [{user: ann, note: too dear}, {user: bob, note: none}]}
---
name: a called process inherits the counters of the loop that calls it
deploy: [inherited.bpmn]
steps:
  - start: {process: p}
    expect: {tasks: [{node: A, name: 0 of 2 done}]}
  - complete: {node: A}
    expect: {tasks: [{node: A, name: 1 of 2 done}]}
---
name: a boundary event sets a variable of its activity, and any other in the process
deploy: [amended.bpmn]
steps:
  - start: {process: p}
  - message: {name: amend, variables: {address: Leeds, reason: moved}}
  - complete: {node: A}
    expect: {tasks: [{node: B, name: Ship to Leeds}], variables: {reason: moved}}
---
name: a task's name ends where its template's text does
deploy: [amended.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {tasks: [{node: B, name: Ship to}]}
---
name: a skip expression skips a task, and no sub-process, call or event
deploy: [unskipped.bpmn]
steps:
  - start: {process: p, variables: {_FLOWABLE_SKIP_EXPRESSION_ENABLED: true}}
    expect: {tasks: [{node: B}]}
  - complete: {node: B}
    expect: {tasks: [{node: C}]}
  - complete: {node: C}
    expect: {messages: [go]}
---
name: an expression reaches the scope and the instance around its execution
deploy: [reach.bpmn]
steps:
  - start: {process: p, businessKey: K-1, variables: {form: {days: 3}}}
    expect: {tasks: [{node: A, name: p K-1 keep}], variables: {form: {days: 3}, days: 3}}
---
name: the end listeners and flows of a sub-process do not see its variables
deploy: [left-behind.bpmn]
steps:
  - start: {process: p, variables: {ok: false}}
  - complete: {node: A, variables: {ok: true}}
    expect: {tasks: [{node: C}], variables: {ok: false, seen: false}}
---
name: a completion condition sees no variable of an item, and the flows after it no counter
deploy: [enough.bpmn]
steps:
  - start: {process: p, variables: {stop: false}}
  - complete: {node: A, variables: {stop: true}}
    expect: {tasks: [{node: A}]}
  - complete: {node: A, variables: {stop: true}}
    expect: {tasks: [{node: B}]}
---
name: an item names its completer in the process
deploy: [enough.bpmn]
steps:
  - start: {process: p, variables: {stop: true}}
  - complete: {node: A}
  - complete: {node: B, by: ann}
    expect: {variables: {stop: true, signer: ann}}
---
name: a boundary timer sees what its activity set as it began, and the execution no variable of the task
deploy: [deadlines.bpmn]
steps:
  - start: {process: p, by: ann}
    expect: {timers: [{node: lateA, due: "2026-01-05T12:00:00Z"}]}
  - complete: {node: A}
    expect: {timers: [{node: lateB, due: "2026-01-05T11:00:00Z"}], variables: {starter: ann, grace: PT3H, had: PT3H}}
---
name: the host may give the initiator's variable where it names no starter
deploy: [deadlines.bpmn]
steps:
  - start: {process: p, variables: {starter: bob}}
    expect: {tasks: [{node: A, assignee: bob}]}
---
name: unlike in Flowable, a starter cannot give another's name as the initiator
deploy: [deadlines.bpmn]
steps:
  - start: {process: p, by: ann, variables: {starter: bob}}
    expect: {tasks: [{node: A, assignee: ann}]}
---
name: a called process inherits transient variables, and is named from its own
deploy: [handed-down.bpmn]
steps:
  - start: {process: p, variables: {user: ann}}
    expect: {tasks: [{node: A, name: Pay 12}]}
---
name: a compensation may name the handler in place of its activity
deploy: [named-handler.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {ended: true, variables: {refunded: true}}
---
name: an approver's edit reaches the request, also from an item that keeps its variables
deploy: [edited.bpmn]
steps:
  - start: {process: p, by: ann, variables: {amount: 5000}}
  - approve: {node: A, by: bob, variables: {amount: 300}}
    expect: {variables: {amount: 300, all: [{loopCounter: 0}]}}
