# Where Flowable contradicts BPMN 2.0. Each scenario shows what BPMN asks for.
name: a sub-process with a boundary event and an event sub-process completes when its flow ends
deploy: [boundary-and-handler.bpmn]
steps:
  - start: {process: p}
    expect: {messages: [m], timers: [{node: late, due: "2026-01-05T10:00:00Z"}]}
  - complete: {node: A}
    expect: {tasks: [{node: C}], messages: [], timers: []}
---
name: an item of a multi-instance sub-process completes although it holds an event sub-process
deploy: [items-with-handler.bpmn]
steps:
  - start: {process: p}
    expect: {signals: [s, s]}
  - complete: {node: A}
    expect: {signals: [s]}
  - signal: {name: s}
    expect: {tasks: [{node: H}], signals: []}
  - complete: {node: H}
    expect: {tasks: [{node: C}]}
---
name: an interrupting event sub-process leaves the boundary events of its sub-process
deploy: [boundary-and-handler.bpmn]
steps:
  - start: {process: p}
  - message: {name: m}
    expect: {tasks: [{node: H}], timers: [{node: late, due: "2026-01-05T10:00:00Z"}]}
  - advance: PT1H
    expect: {tasks: [{node: L}]}
---
name: an inclusive split in a loop waits for no other branch
deploy: [split-in-loop.bpmn]
steps:
  - start: {process: p, variables: {x: true, more: false}}
  - complete: {node: A}
    expect: {tasks: [{node: B}, {node: C}]}
  - complete: {node: C}
  - complete: {node: B}
    expect: {ended: true}
---
name: an inclusive join waits for a token that can reach it only by a boundary event, which fires
deploy: [join-behind-boundary.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {tasks: [{node: B}]}
  - advance: PT1H
    expect: {tasks: [{node: D}]}
---
name: an inclusive join waits for a token that can reach it only by a boundary event, which does not fire
deploy: [join-behind-boundary.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
  - complete: {node: B}
    expect: {tasks: [{node: D}]}
---
name: an inclusive join takes one token from each flow
deploy: [two-on-one-flow.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
  - complete: {node: B}
    expect: {tasks: [{node: C}]}
  - complete: {node: C}
    expect: {tasks: [{node: D}, {node: D}]}
---
name: two tokens on one flow do not fire a parallel join, and the one left over is an incident
deploy: [two-at-parallel-join.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
  - complete: {node: B}
    expect: {tasks: [{node: C}]}
  - complete: {node: C}
    expect: {tasks: [{node: D}], status: running}
  - complete: {node: D}
    expect: {status: failed, incidents: [join]}
  - retry: {node: join}
    expect: {status: failed, incidents: [join]}
  - terminate: {}
    expect: {outcome: terminated, incidents: []}
---
name: a signal end event throws its signal
deploy: [signal-end.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {tasks: [{node: B}], signals: []}
---
name: emptying the collection of a parallel multi-instance activity cancels no item
deploy: [emptied-collection.bpmn]
steps:
  - start: {process: p, variables: {people: [ann, bob, cara]}}
  - complete: {node: A, by: ann, variables: {people: []}}
    expect: {todo: ["A:bob", "A:cara"]}
  - complete: {node: A, by: bob}
  - complete: {node: A, by: cara}
    expect: {tasks: [{node: B}]}
---
name: an event sub-process has its data objects, and lasts until its last token ends
deploy: [side-handler.bpmn]
steps:
  - start: {process: p}
  - message: {name: m}
  - complete: {node: B}
    expect: {tasks: [{node: A}, {node: C, name: own}]}
---
name: an error event sub-process stops every branch of its sub-process, and may hold one of its own
deploy: [interrupting-handlers.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {tasks: [{node: E}]}
  - complete: {node: E}
    expect: {ended: true}
---
name: an escalation event sub-process that interrupts stops the thrower too
deploy: [interrupting-handlers.bpmn]
steps:
  - start: {process: p}
  - complete: {node: B}
    expect: {tasks: [{node: F}]}
---
name: a compensation end event runs the handler of a sub-process
deploy: [undone.bpmn]
steps:
  - start: {process: p}
  - complete: {node: A}
    expect: {tasks: [{node: U}]}
---
name: a compensation in an event sub-process concerns the scope around it
deploy: [undone.bpmn]
steps:
  - start: {process: p}
  - message: {name: m}
    expect: {tasks: [{node: U}]}
---
name: two items that fail together cross the boundary once, and a gateway that leaves later still chooses
deploy: [raised-together.bpmn]
steps:
  - start: {process: p}
    expect: {tasks: [{node: B}]}
