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
