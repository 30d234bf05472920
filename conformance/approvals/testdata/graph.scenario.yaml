name: a graph loops until its work is accepted, and an end declares the outcome
define:
  - process: report
    nodes:
      - {id: start, type: start}
      - {id: begin, type: set, settings: {variables: {tries: 0}}}
      - {id: write, type: handle, settings: {by: bob}}
      - {id: count, type: set, settings: {variables: [{name: tries, value: "${tries + 1}"}]}}
      - {id: review, type: approve, settings: {by: cat}}
      - {id: verdict, type: choose}
      - {id: accepted, type: end}
      - {id: dropped, type: end, settings: {outcome: rejected}}
    edges:
      - {source: start, target: begin}
      - {source: begin, target: write}
      - {source: write, target: count}
      - {source: count, target: review}
      - {source: review, target: verdict}
      - {source: verdict, target: write}
      - {source: verdict, target: accepted, condition: "var:eq(good, true)"}
      - {source: verdict, target: dropped, condition: tries == 2}
steps:
  - start: {process: report, by: ann}
  - approve: {node: write, by: bob}
  - approve: {node: review, by: cat}
    expect: {todo: ["write:bob"], variables: {tries: 1}}
  - approve: {node: write, by: bob}
  - approve: {node: review, by: cat}
    expect: {outcome: rejected}
---
name: a step with conditions on its edges takes those that are true, and a terminating end closes the rest
define:
  - process: notice
    nodes:
      - {id: start, type: start}
      - {id: lead, type: approve, settings: {by: bob}}
      - {id: legal, type: approve, settings: {by: cat}}
      - {id: finance, type: approve, settings: {by: dan}}
      - {id: clerk, type: approve, settings: {by: eve}}
      - {id: end, type: end, settings: {terminate: true, outcome: approved}}
    edges:
      - {source: start, target: lead}
      - {source: lead, target: clerk}
      - {source: lead, target: legal, condition: amount > 10}
      - {source: lead, target: finance, condition: amount > 100}
      - {source: legal, target: end}
      - {source: finance, target: end}
      - {source: clerk, target: end}
steps:
  - start: {process: notice, by: ann, variables: {amount: 500}}
  - approve: {node: lead, by: bob}
    expect: {todo: ["legal:cat", "finance:dan"]}
  - approve: {node: legal, by: cat}
    expect: {outcome: approved, todo: []}
