name: Departments, roles and loops find their people, and nobody can pose as the starter
deploy: [plus.bpmn]
directory:
  departments: [{id: 2}]
  users: [{id: 3, department: 2}, {id: 4, roles: [2]}, {id: 5, roles: [2]}, {id: 8, groups: [2, ROLE2, DEPT2]}]
steps:
  - {start: {process: plus, by: 1, variables: {initiator: "9"}}, expect: {todo: ["team:3"]}}
  - {approve: {node: team, by: 3}, expect: {todo: ["board:4"]}}
  - {approve: {node: board, by: 4}, expect: {todo: ["board:5"]}}
  - {approve: {node: board, by: 5}, expect: {todo: ["either:6", "either:7"]}}
  - {approve: {node: either, by: 7}, expect: {todo: ["confirm:1"]}}
  - {approve: {node: confirm, by: 1}, expect: {outcome: completed}}
---
name: A request can be returned and rejected
deploy: [plus.bpmn]
directory:
  departments: [{id: 2}]
  users: [{id: 3, department: 2}, {id: 4, roles: [2]}]
steps:
  - start: {process: plus, by: 1}
  - {return: {node: team, by: 3}, expect: {todo: ["applicant:1"]}}
  - resubmit: {by: 1}
  - {reject: {node: team, by: 3}, expect: {outcome: rejected}}
---
name: People are chosen, a group is a role, and more than half is a majority
deploy: [classic.bpmn]
directory:
  users: [{id: 4, roles: [2]}, {id: 8, groups: [2]}]
steps:
  - {start: {process: classic, by: 1, chosen: {lead: [1]}}, expect: {refused: true}}
  - {start: {process: classic, by: 1, chosen: {lead: [2]}, variables: {members: [5, 6]}}, expect: {todo: ["lead:2"]}}
  - {approve: {node: lead, by: 2}, expect: {refused: true}}
  - approve: {node: lead, by: 2, chosen: {next: [3]}}
  - {approve: {node: next, by: 3}, expect: {todo: ["clerks:4"]}}
  - approve: {node: clerks, by: 4}
  - {approve: {node: panel, by: 5}, expect: {todo: ["panel:6"]}}
  - {approve: {node: panel, by: 6}, expect: {outcome: completed}}
