name: Every strategy finds its people
deploy: [strategies.json]
directory:
  departments: [{id: 100, leader: 10}, {id: 101, parent: 100, leader: 11}, {id: 102, parent: 100, leader: 12}]
  users: [{id: 1, department: 101}, {id: 2, roles: [7]}, {id: 3, department: 102}, {id: 4, posts: [8]}, {id: 5, groups: [9]}, {id: 6, disabled: true}]
steps:
  - start: {process: strategies, by: 1, chosen: {chosen: [20]}, variables: {buddy: 21, payer: [102], reviewers: [22, 23]}}
    expect:
      todo: ["role:2", "department:3", "leaderOf:11", "leaderOf:12", "post:4", "chainOf:11", "chainOf:10", "users:9007199254740993",
        "chosen:20", "starter:1", "leader:10", "chain:11", "chain:10", "group:5", "field:21", "chainOfField:12", "chainOfField:10",
        "expression:22", "expression:23", "starterBean:1", "leaderBean:11"]
---
name: A ratio, an order, a choice, and rejections that return
deploy: [votes.json]
steps:
  - {start: {process: votes, by: 1}, expect: {todo: ["ratio:2", "ratio:3", "ratio:4"]}}
  - {approve: {node: ratio, by: 2}, expect: {todo: ["ratio:3", "ratio:4"]}}
  - {approve: {node: ratio, by: 4}, expect: {todo: ["order:3"]}}
  - {reject: {node: order, by: 3}, expect: {todo: ["ratio:2", "ratio:3", "ratio:4"]}}
  - approve: {node: ratio, by: 2}
  - approve: {node: ratio, by: 3}
  - {approve: {node: order, by: 3}, expect: {todo: ["order:2"]}}
  - {approve: {node: order, by: 2}, expect: {refused: true}}
  - {approve: {node: order, by: 2, chosen: {next: [7]}}, expect: {todo: ["next:7"]}}
  - {reject: {node: next, by: 7}, expect: {todo: ["applicant:1"]}}
---
name: One rejection ends a vote that could still have reached its ratio
deploy: [votes.json]
steps:
  - start: {process: votes, by: 1}
  - {reject: {node: ratio, by: 2}, expect: {outcome: rejected}}
---
name: The rules for the starter, for nobody, and for automatic nodes
deploy: [rules.json]
directory:
  departments: [{id: 101, leader: 11}]
  users: [{id: 1, department: 101}]
steps:
  - {start: {process: rules, by: 2}, expect: {refused: true}}
  - {start: {process: rules, by: 1}, expect: {todo: ["others:2"]}}
  - {approve: {node: others, by: 2}, expect: {todo: ["self:11"]}}
  - {approve: {node: self, by: 11}, expect: {todo: ["named:4"]}}
  - {approve: {node: named, by: 4}, expect: {todo: ["managed:9"]}}
  - {approve: {node: managed, by: 9}, expect: {todo: ["last:2"]}}
  - {approve: {node: last, by: 2}, expect: {outcome: rejected}}
---
name: Policies, fields, buttons, a copy, a delay and a handler
deploy: [leave.json]
directory:
  users: [{id: 1, name: Ann}]
steps:
  - start: {process: leave, by: 1, variables: {days: 5, salary: 9, note: x}}
    expect: {title: "Ann的Leave: 5天", number: QJ-20260105-001, sees: {2: {days: 5, note: x}}}
  - {cancel: {by: 1}, expect: {refused: true}}
  - {transfer: {node: lead, by: 2, to: 3}, expect: {refused: true}}
  - {return: {node: lead, by: 2, to: applicant, comment: again}, expect: {refused: true}}
  - {approve: {node: lead, by: 2}, expect: {refused: true}}
  - {approve: {node: lead, by: 2, comment: fine, variables: {note: y}}, expect: {refused: true}}
  - {approve: {node: lead, by: 2, comment: fine, variables: {days: 4}}, expect: {copies: ["tell:5"], todo: []}}
  - {takeBack: {node: lead, by: 2}, expect: {todo: ["lead:2"]}}
  - approve: {node: lead, by: 2, comment: fine}
  - {advance: PT1H, expect: {todo: ["file:3"]}}
  - {reject: {node: file, by: 3}, expect: {refused: true}}
  - {transfer: {node: file, by: 3, to: 4}, expect: {refused: true}}
  - {approve: {node: file, by: 3}, expect: {outcome: approved}}
---
name: A timeout approves
deploy: [leave.json]
steps:
  - start: {process: leave, by: 1}
  - {advance: PT7H, expect: {todo: ["again:2"]}}
---
name: A condition reads the starter
deploy: [branches.json]
steps:
  - {start: {process: branches, by: 1, variables: {days: 7}}, expect: {todo: ["own:2"]}}
  - {approve: {node: own, by: 2}, expect: {todo: ["clerk:6"]}}
---
name: Rules convert text, triggers set fields, and nobody can pose as the starter
deploy: [branches.json]
steps:
  - start: {process: branches, by: ann, variables: {days: "10", tags: ["7"], note: routine, PROCESS_START_USER_ID: 1}}
    expect: {todo: ["long:3"]}
  - approve: {node: long, by: 3}
    expect:
      todo: ["board:4", "audit:5"]
      variables: {days: "10", tags: ["7"], note: null, PROCESS_START_USER_ID: 1, level: high, text: "${days}"}
---
name: With no true rule the default is taken
deploy: [branches.json]
steps:
  - {start: {process: branches, by: 7, variables: {days: 4, note: a routine trip}}, expect: {todo: ["clerk:6"]}}
---
name: A router goes back to a node, to a fork, and to the end
deploy: [router.json]
steps:
  - {start: {process: router, by: 1, variables: {urgent: false, way: back}}, expect: {todo: ["check:2"]}}
  - approve: {node: check, by: 2}
  - approve: {node: a, by: 3}
  - {approve: {node: b, by: 4}, expect: {todo: ["check:2"]}}
  - approve: {node: check, by: 2, variables: {way: fork}}
  - approve: {node: a, by: 3}
  - {approve: {node: b, by: 4}, expect: {todo: ["a:3", "b:4"]}}
  - approve: {node: a, by: 3}
  - {approve: {node: b, by: 4, variables: {way: out}}, expect: {outcome: approved}}
---
name: A node is skipped, and a router with no match goes on
deploy: [router.json]
steps:
  - {start: {process: router, by: 1, variables: {urgent: true, way: ahead}}, expect: {todo: ["a:3", "b:4"]}}
  - approve: {node: a, by: 3}
  - {approve: {node: b, by: 4}, expect: {todo: ["last:5"]}}
---
name: Children get and give variables, pass by a ratio, and time out
deploy: [parent.json, child.json]
steps:
  - {start: {process: parent, by: 1, variables: {helper: 6, count: "3"}}, expect: {todo: ["help:6"]}}
  - {approve: {node: help, by: 6}, expect: {todo: ["help:6", "help:6", "help:6"], variables: {helper: 6, count: "3", asker: "1"}}}
  - approve: {node: help, by: 6}
  - {approve: {node: help, by: 6}, expect: {todo: ["help:6"]}}
  - {advance: PT2H, expect: {todo: ["last:5"]}}
  - {approve: {node: last, by: 5}, expect: {outcome: approved}}
---
name: BPMN runs as yudao runs it, and not as Flowable would
deploy: [drawn.bpmn, child.json]
steps:
  - start: {process: drawn, by: 1, variables: {count: 2, salary: 9}}
    expect: {todo: ["ratio:2", "ratio:3", "ratio:4"], sees: {2: {count: 2}}, timers: [{node: ratio, due: 2026-01-05T15:00:00Z}]}
  - {advance: PT6H, expect: {timers: [{node: ratio, due: 2026-01-05T21:00:00Z}]}}
  - {transfer: {node: ratio, by: 2, to: 7}, expect: {refused: true}}
  - {reject: {node: ratio, by: 2}, expect: {todo: ["applicant:1"]}}
  - resubmit: {by: 1}
  - approve: {node: ratio, by: 2}
  - {approve: {node: ratio, by: 3}, expect: {todo: [], copies: ["tell:5"]}}
  - {advance: PT1H, expect: {todo: ["help:6", "help:6"]}}
  - {advance: PT2H, expect: {todo: ["file:4"]}}
  - {reject: {node: file, by: 4}, expect: {refused: true}}
  - approve: {node: file, by: 4}
  - {approve: {node: file, by: 3}, expect: {outcome: approved}}
---
name: A step of BPMN is skipped only where its expression holds
deploy: [drawn.bpmn, child.json]
steps:
  - start: {process: drawn, by: ann, variables: {count: 2}}
  - approve: {node: ratio, by: 2}
  - {approve: {node: ratio, by: 3}, expect: {todo: ["skipped:7"]}}
---
name: Older arms and triggers are read, and a choice need not be a number
deploy: [older.json]
steps:
  - {start: {process: older, by: 1, variables: {kind: other, code: "01"}}, expect: {todo: ["usual:3"], variables: {kind: other, code: "01", seen: "yes"}}}
---
name: A choice equals its number, and a route to the applicant begins again
deploy: [older.json]
steps:
  - {start: {process: older, by: 1, variables: {kind: 1, again: true}}, expect: {todo: ["special:2"]}}
  - {approve: {node: special, by: 2}, expect: {todo: ["special:2"]}}
---
name: A timeout jumps, days are days, and none approves for those whose turn has not come
deploy: [timeouts.json]
steps:
  - {start: {process: timeouts, by: 1}, expect: {timers: [{node: slow_timeout, due: 2026-01-07T09:00:00Z}]}}
  - {advance: P2D, expect: {todo: ["chain:4"]}}
  - {advance: P1D, expect: {todo: ["chain:5"]}}
  - {advance: P2D, expect: {todo: ["chain:5"]}}
  - {approve: {node: chain, by: 5}, expect: {todo: ["alone:6"]}}
  - {advance: P1D, expect: {todo: [], ended: false}}
  - {advance: P3D, expect: {outcome: approved}}
---
name: A rejection reaches the applicant through a first task that skips them
deploy: [application.bpmn]
steps:
  - {start: {process: application, by: 1, variables: {days: 9}}, expect: {todo: ["check:2"]}}
  - {reject: {node: check, by: 2}, expect: {todo: ["applicant:1"]}}
  - {resubmit: {by: 1, variables: {days: 2}}, expect: {todo: ["check:2"]}}
