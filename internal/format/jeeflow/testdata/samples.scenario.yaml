name: only an actor decides
deploy: [../../../../../shared/samples/jeeflow/01-simple.json]
steps:
  - start: {process: simple, by: ann, variables: {f_days: 2, f_leaveType: sick}}
    expect: {todo: ["task1:leader"]}
  - approve: {node: task1, by: bob}
    expect: {refused: true}
  - approve: {node: task1, by: leader, variables: {f_leaveType: annual}}
    expect: {refused: true}
  - approve: {node: task1, by: leader, variables: {f_days: 1}}
    expect: {outcome: approved, variables: {f_days: 1, f_leaveType: sick}}
---
name: tasks open one at a time
deploy: [../../../../../shared/samples/jeeflow/02-multi-task.json]
steps:
  - start: {process: multi-task, by: ann}
    expect: {todo: ["task1:leader"]}
  - approve: {node: task1, by: boss}
    expect: {refused: true}
  - approve: {node: task1, by: leader}
    expect: {todo: ["task2:manager"]}
  - approve: {node: task2, by: manager}
    expect: {todo: ["task3:boss"]}
  - approve: {node: task3, by: boss}
    expect: {outcome: approved, todo: []}
---
name: a large amount
deploy: [../../../../../shared/samples/jeeflow/03-decision-expr.json]
steps:
  - start: {process: decision-expr, by: ann, variables: {amount: 5000}}
    expect: {todo: ["task1:leader"]}
  - approve: {node: task1, by: leader}
    expect: {todo: ["task2:manager"]}
  - approve: {node: task2, by: manager}
    expect: {outcome: approved, todo: []}
---
name: a small amount
deploy: [../../../../../shared/samples/jeeflow/03-decision-expr.json]
steps:
  - start: {process: decision-expr, by: ann, variables: {amount: 500}}
    expect: {todo: ["task1:leader"]}
  - approve: {node: task1, by: leader}
    expect: {todo: ["task3:director"]}
  - approve: {node: task3, by: director}
    expect: {outcome: approved, todo: []}
---
name: the join waits for both
deploy: [../../../../../shared/samples/jeeflow/04-fork-join.json]
steps:
  - start: {process: fork-join, by: ann}
    expect: {todo: ["taskA:userA", "taskB:userB"]}
  - approve: {node: taskA, by: userA}
    expect: {todo: ["taskB:userB"]}
  - approve: {node: taskB, by: userB}
    expect: {outcome: approved, todo: []}
---
name: all three approve
deploy: [../../../../../shared/samples/jeeflow/05-countersign-parallel.json]
steps:
  - start: {process: countersign-parallel, by: ann}
    expect: {todo: ["task1:userA", "task1:userB", "task1:userC"]}
  - approve: {node: task1, by: userC}
  - approve: {node: task1, by: userA}
    expect: {todo: ["task1:userB"]}
  - approve: {node: task1, by: userB}
    expect: {outcome: approved, todo: []}
---
name: in order
deploy: [../../../../../shared/samples/jeeflow/06-countersign-sequential.json]
steps:
  - start: {process: countersign-sequential, by: ann}
    expect: {todo: ["task1:userA"]}
  - approve: {node: task1, by: userB}
    expect: {refused: true}
  - approve: {node: task1, by: userA}
    expect: {todo: ["task1:userB"]}
  - approve: {node: task1, by: userB}
    expect: {outcome: approved, todo: []}
---
name: two of four
deploy: [../../../../../shared/samples/jeeflow/07-countersign-ratio.json]
steps:
  - start: {process: countersign-ratio, by: ann}
    expect: {todo: ["task1:userA", "task1:userB", "task1:userC", "task1:userD"]}
  - reject: {node: task1, by: userB}
  - approve: {node: task1, by: userD}
    expect: {todo: ["task1:userA", "task1:userC"]}
  - approve: {node: task1, by: userA}
    expect: {outcome: approved, todo: []}
---
name: in order, and then one more
deploy: [../../../../../shared/samples/jeeflow/08-countersign-sequential-approve.json]
steps:
  - start: {process: cs-seq-approve, by: ann}
    expect: {todo: ["task1:userA"]}
  - approve: {node: task1, by: userA}
    expect: {todo: ["task1:userB"]}
  - approve: {node: task1, by: userB}
    expect: {todo: ["approve:leader"]}
  - approve: {node: approve, by: leader}
    expect: {outcome: approved, todo: []}
---
name: a custom node is a job
deploy: [../../../../../shared/samples/jeeflow/08-custom-node.json]
steps:
  - start: {process: custom-node, by: ann}
    expect: {services: [custom1]}
  - finish: {node: custom1, variables: {customResult: done}}
    expect: {outcome: approved, todo: []}
---
name: a rejection ends it
deploy: [../../../../../shared/samples/jeeflow/09-with-reject.json]
steps:
  - start: {process: with-reject, by: ann}
    expect: {todo: ["task1:leader"]}
  - approve: {node: task1, by: leader}
  - reject: {node: task2, by: manager}
    expect: {outcome: rejected, todo: []}
---
name: the boss is skipped
deploy: [../../../../../shared/samples/jeeflow/10-mixed-mode.json]
steps:
  - start: {process: mixed-mode, by: ann, variables: {finalAmount: 3000}}
    expect: {todo: ["task2:checker", "task3:reviewer"]}
  - approve: {node: task2, by: checker}
    expect: {todo: ["task3:reviewer"]}
  - approve: {node: task3, by: reviewer}
    expect: {outcome: approved, todo: []}
---
name: the boss is asked
deploy: [../../../../../shared/samples/jeeflow/10-mixed-mode.json]
steps:
  - start: {process: mixed-mode, by: ann, variables: {finalAmount: 8000}}
    expect: {todo: ["task2:checker", "task3:reviewer"]}
  - approve: {node: task2, by: checker}
  - approve: {node: task3, by: reviewer}
    expect: {todo: ["task4:boss"]}
  - approve: {node: task4, by: boss}
    expect: {outcome: approved, todo: []}
---
name: an assignee is a variable or a user
deploy: [../../../../../shared/samples/jeeflow/11-assignee-vars.json]
steps:
  - start: {process: assignee-vars, by: ann, variables: {deptLeader: L001}}
    expect: {todo: ["task1:L001"]}
  - approve: {node: task1, by: L001}
    expect: {todo: ["task2:userA", "task2:userB"]}
  - approve: {node: task2, by: userB}
    expect: {outcome: approved, todo: []}
---
name: the built-in handlers
deploy: [../../../../../shared/samples/jeeflow/11-assignment-handler.json]
directory:
  departments: [{id: sales, leader: lea}]
  users: [{id: ann, department: sales}, {id: lea, department: sales}, {id: rob, roles: [task4]}]
steps:
  - start: {process: assignment-handler, by: ann, variables: {task1: "bob,cat"}}
    expect: {todo: ["task1:bob", "task1:cat"]}
  - approve: {node: task1, by: cat}
    expect: {todo: ["task2:ann"]}
  - approve: {node: task2, by: ann}
    expect: {todo: ["task3:lea"]}
  - approve: {node: task3, by: lea}
    expect: {todo: ["task4:rob"]}
  - approve: {node: task4, by: rob}
    expect: {outcome: approved, todo: []}
---
name: an applicant who names themself in the form gets their leader
deploy: [../../../../../shared/samples/jeeflow/11-assignment-handler.json]
directory:
  departments: [{id: sales, leader: lea}]
  users: [{id: ann, department: sales}, {id: rob, roles: [task4]}]
steps:
  - start: {process: assignment-handler, by: ann, variables: {f_task1: ann}}
    expect: {todo: ["task1:lea"]}
---
name: a candidate has no right to act
deploy: [../../../../../shared/samples/jeeflow/12-candidate-page.json]
steps:
  - start: {process: candidate-flow, by: ann}
    expect: {todo: ["review:leader"]}
  - approve: {node: review, by: userA}
    expect: {refused: true}
  - approve: {node: review, by: leader}
    expect: {outcome: approved, todo: []}
---
name: one veto
deploy: [../../../../../shared/samples/jeeflow/13-countersign-one-vote-veto.json]
steps:
  - start: {process: countersign-one-vote-veto, by: ann}
    expect: {todo: ["task1:userA", "task1:userB", "task1:userC"]}
  - approve: {node: task1, by: userA}
  - reject: {node: task1, by: userB}
    expect: {outcome: rejected, todo: []}
---
name: a direct return from a branch
deploy: [../../../../../shared/samples/jeeflow/15-return-to-source-fork.json]
steps:
  - start: {process: return-to-source-fork, by: ann}
    expect: {todo: ["taskA:userA", "taskB:userB"]}
  - approve: {node: taskB, by: userB}
  - return: {node: taskA, by: userA, to: applicant, direct: true}
    expect: {todo: ["applicant:ann"]}
  - resubmit: {by: ann}
    expect: {todo: ["taskA:userA"]}
  - approve: {node: taskA, by: userA}
    expect: {todo: ["taskC:userC"]}
  - approve: {node: taskC, by: userC}
    expect: {outcome: approved, todo: []}
---
name: the parent waits for its child
deploy: [../../../../../shared/samples/jeeflow/20-subprocess-parent.json, ../../../../../shared/samples/jeeflow/21-subprocess-child.json]
steps:
  - start: {process: subprocess-parent, by: ann}
    expect: {todo: ["childReview:leader"]}
  - approve: {node: childReview, by: leader}
    expect: {todo: ["parentAfter:manager"]}
  - approve: {node: parentAfter, by: manager}
    expect: {outcome: approved, todo: []}
---
name: the child by itself
deploy: [../../../../../shared/samples/jeeflow/21-subprocess-child.json]
steps:
  - start: {process: subprocess-child, by: ann}
    expect: {todo: ["childReview:leader"]}
  - approve: {node: childReview, by: leader}
    expect: {outcome: approved, todo: []}
---
name: a form with permissions and buttons
deploy: [../../../../../shared/samples/jeeflow/showcase-leave.json]
steps:
  - start: {process: showcase-leave, by: ann, variables: {f_reason: flu, f_days: 2, f_leaveType: sick, f_startDate: 2026-01-06, f_endDate: 2026-01-07}}
    expect:
      todo: ["leader:leader"]
      sees: {leader: {f_reason: flu, f_days: 2, f_startDate: 2026-01-06, f_endDate: 2026-01-07}}
  - start: {process: showcase-leave, by: bob, variables: {f_reason: flu}}
    expect: {refused: true}
  - approve: {node: leader, by: leader, variables: {f_days: 1}}
    expect: {refused: true}
  - approve: {node: leader, by: leader}
    expect: {todo: ["manager:manager"]}
  - approve: {node: manager, by: manager}
    expect: {outcome: approved, todo: []}
