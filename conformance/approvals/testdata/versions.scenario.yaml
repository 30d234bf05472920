name: A request stays on its version until it is moved, and a dry run moves nothing
define: [{process: p, steps: [{approve: lead, by: [bob]}, {approve: boss, by: [cat]}]}]
steps:
  - start: {process: p, by: ann}
  - publish: {define: [{process: p, steps: [{approve: lead, by: [bob]}, {approve: boss, by: [dan]}]}]}
  - {move: {dryRun: true}, expect: {preview: ["lead:bob", "boss:cat"]}}
  - {move: {by: bob}, expect: {refused: true}}
  - {move: {}, expect: {preview: ["lead:bob", "boss:dan"]}}
  - {move: {}, expect: {todo: ["lead:bob"]}}
  - {approve: {node: lead, by: bob}, expect: {todo: ["boss:dan"]}}
---
name: Gateways are known by their steps when their ids shift, and a return reopens one branch
define:
  - process: p
    steps:
      - parallel:
          - steps: [{approve: legal, by: [bob]}]
          - steps: [{approve: money, by: [cat, dan], vote: all}]
      - {approve: boss, by: [eve]}
steps:
  - start: {process: p, by: ann}
  - approve: {node: legal, by: bob}
  - approve: {node: money, by: cat}
  - publish:
      define:
        - process: p
          steps:
            - parallel:
                - steps: [{approve: early, by: [fay]}]
                - steps: [{copy: told, by: [gil]}]
            - parallel:
                - steps: [{approve: money, by: [cat, dan], vote: all}]
                - steps: [{approve: legal, by: [bob]}]
            - {approve: boss, by: [eve]}
  - {move: {}, expect: {todo: ["money:dan"]}}
  - {approve: {node: money, by: dan}, expect: {todo: ["boss:eve"], returnTargets: {boss: [money, legal, applicant]}}}
  - {return: {node: boss, by: eve, to: legal}, expect: {todo: ["legal:bob"]}}
  - {approve: {node: legal, by: bob}, expect: {todo: ["boss:eve"]}}
---
name: A renamed step needs a mapping where the request is, and can be taken back to with one
define: [{process: p, steps: [{approve: lead, by: [bob], timeout: [{after: P1D, do: remind}]}, {approve: boss, by: [cat]}]}]
steps:
  - start: {process: p, by: ann}
  - approve: {node: lead, by: bob}
  - publish: {define: [{process: p, steps: [{approve: first, by: [bob], timeout: [{after: P2D, do: escalate}, {after: P1D, do: remind}]}, {handle: file, by: [cat]}, {approve: second, by: [cat]}]}]}
  - advance: PT1H
  - {move: {}, expect: {refused: true, todo: ["boss:cat"]}}
  - {move: {mapping: {boss: file}}, expect: {refused: true}}
  - {move: {mapping: {boss: nowhere}}, expect: {refused: true}}
  - {move: {mapping: {lead: first, boss: second}}, expect: {todo: ["second:cat"], returnTargets: {second: [first, applicant]}}}
  - takeBack: {node: lead, by: bob}
    expect: {todo: ["first:bob"], timers: [{node: first, due: "2026-01-06T09:00:00Z"}, {node: first, due: "2026-01-07T10:00:00Z"}]}
---
name: A step that has passed and is gone leaves the path, and what led to it stays
define: [{process: p, withdraw: beforeFirstDecision, steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}, {approve: c, by: [dan]}]}]
steps:
  - start: {process: p, by: ann}
  - approve: {node: a, by: bob}
  - approve: {node: b, by: cat}
  - publish: {define: [{process: p, withdraw: beforeFirstDecision, steps: [{approve: a, by: [bob]}, {approve: c, by: [dan]}]}]}
  - {move: {}, expect: {returnTargets: {c: [a, applicant]}}}
  - {takeBack: {node: b, by: cat}, expect: {refused: true}}
  - publish: {define: [{process: p, withdraw: beforeFirstDecision, steps: [{approve: c, by: [dan]}]}]}
  - {move: {}, expect: {returnTargets: {c: [applicant]}}}
  - {withdraw: {by: ann}, expect: {refused: true}}
---
name: Branches that are under way must stay joined, and gain no sibling
define:
  - process: p
    steps: [{parallel: [{steps: [{approve: a, by: [bob]}]}, {steps: [{approve: b, by: [cat]}]}]}, {approve: z, by: [eve]}]
steps:
  - start: {process: p, by: ann}
  - publish: {define: [{process: p, steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}, {approve: z, by: [eve]}]}]}
  - {move: {}, expect: {refused: true}}
  - publish:
      define:
        - process: p
          steps:
            - parallel: [{steps: [{approve: a, by: [bob]}]}, {steps: [{approve: b, by: [cat]}]}, {steps: [{approve: c, by: [dan]}]}]
            - {approve: z, by: [eve]}
  - {move: {}, expect: {refused: true}}
  - approve: {node: a, by: bob}
  - {move: {}, expect: {refused: true}}
  - approve: {node: b, by: cat}
  - {move: {}, expect: {todo: ["z:eve"]}}
  - {return: {node: z, by: eve, to: a}, expect: {todo: ["a:bob"]}}
  - {approve: {node: a, by: bob}, expect: {todo: ["z:eve"], incidents: []}}
---
name: The arrival of a branch that is gone goes with it
define:
  - process: p
    steps: [{parallel: [{steps: [{approve: a, by: [bob]}]}, {steps: [{approve: b, by: [cat]}]}]}, {approve: z, by: [eve]}]
steps:
  - start: {process: p, by: ann}
  - approve: {node: a, by: bob}
  - publish: {define: [{process: p, steps: [{approve: b, by: [cat]}, {approve: z, by: [eve]}]}]}
  - {move: {}, expect: {todo: ["b:cat"]}}
  - approve: {node: b, by: cat}
  - {approve: {node: z, by: eve}, expect: {outcome: approved}}
---
name: An open round takes a new rule, unless that would decide it
define: [{process: p, steps: [{approve: board, by: [bob, cat, dan], vote: all}]}]
steps:
  - start: {process: p, by: ann}
  - approve: {node: board, by: bob}
  - publish: {define: [{process: p, steps: [{approve: board, by: [bob, cat, dan]}]}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, steps: [{approve: board, by: [bob, cat, dan, eve], vote: {need: 4}}]}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, steps: [{approve: board, by: [bob, cat, dan], vote: inOrder}]}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, steps: [{approve: board, by: [eve, fay], vote: {need: 2}}]}]}
  - {move: {}, expect: {todo: ["board:cat", "board:dan"]}}
  - {approve: {node: board, by: dan}, expect: {outcome: approved}}
---
name: An unchanged timeout keeps its time, and a new one counts from the move
define: [{process: p, steps: [{approve: a, by: [bob], timeout: [{after: PT4H, do: remind, times: 2}, {after: P1D, do: reject}]}]}]
steps:
  - start: {process: p, by: ann}
  - advance: PT5H
  - publish: {define: [{process: p, steps: [{approve: a, by: [bob], timeout: [{after: PT4H, do: approve}, {after: PT4H, do: remind, times: 2}]}]}]}
  - move: {}
    expect: {todo: ["a:bob"], timers: [{node: a, due: "2026-01-05T17:00:00Z"}, {node: a, due: "2026-01-05T18:00:00Z"}]}
  - {advance: PT3H, expect: {todo: ["a:bob"], timers: [{node: a, due: "2026-01-05T18:00:00Z"}]}}
  - {advance: PT1H, expect: {outcome: approved}}
---
name: A suspended request is moved and stays so, and a draft or an ended one is refused
define: [{process: p, steps: [{approve: a, by: [bob]}]}]
steps:
  - start: {process: p, by: ann, draft: true}
  - publish: {define: [{process: p, steps: [{approve: b, by: [bob]}]}]}
  - {move: {}, expect: {refused: true}}
  - submit: {by: ann}
  - suspend: {}
  - publish: {define: [{process: p, steps: [{approve: b, by: [bob], timeout: [{after: PT1H, do: approve}]}]}]}
  - {move: {}, expect: {status: suspended}}
  - {advance: PT2H, expect: {status: suspended}}
  - {resume: {}, expect: {outcome: approved}}
  - publish: {define: [{process: p, steps: []}]}
  - {move: {}, expect: {refused: true}}
---
name: A step that had nobody to ask is retried with the new version's people
define: [{process: p, steps: [{approve: a, by: {field: who}}]}]
steps:
  - {start: {process: p, by: ann}, expect: {incidents: [a]}}
  - publish: {define: [{process: p, steps: [{approve: b, by: [bob]}]}]}
  - {move: {mapping: {a: b}}, expect: {incidents: [b], status: failed}}
  - {retry: {node: b}, expect: {todo: ["b:bob"], status: running}}
---
name: A called instance is moved by itself, and a direct return outlasts both moves
define:
  - {process: p, steps: [{approve: lead, by: [bob]}, {call: check, process: q}, {approve: boss, by: [eve]}]}
  - {process: q, steps: [{approve: a, by: [cat]}, {approve: b, by: [dan]}]}
steps:
  - start: {process: p, by: ann}
  - approve: {node: lead, by: bob}
  - approve: {node: a, by: cat}
  - publish:
      define:
        - {process: p, steps: [{approve: lead, by: [bob]}, {call: review, process: q}, {approve: boss, by: [fay]}]}
        - {process: q, steps: [{approve: a, by: [cat]}, {approve: c, by: [dan]}]}
  - {move: {process: q, mapping: {b: c}}, expect: {todo: ["c:dan"], returnTargets: {c: [a, lead, applicant]}}}
  - {return: {node: c, by: dan, to: lead, direct: true}, expect: {todo: ["lead:bob"]}}
  - move: {mapping: {check: review}}
  - {approve: {node: lead, by: bob}, expect: {todo: ["c:dan"]}}
  - {approve: {node: c, by: dan}, expect: {todo: ["boss:fay"]}}
---
name: What the new version hides is hidden from those who are there, have been, or were let in by them
define:
  - process: p
    form: [{field: pay, type: number}, {field: bank, type: text}]
    steps:
      - {copy: told, by: [gil]}
      - {approve: a, by: [bob]}
      - {approve: b, by: [cat], fields: {pay: edit, bank: hidden}}
steps:
  - start: {process: p, by: ann, variables: {pay: 5, bank: X}}
  - approve: {node: a, by: bob}
  - {copy: {by: bob, users: [hal]}, expect: {sees: {cat: {pay: 5}, hal: {pay: 5, bank: X}}}}
  - publish:
      define:
        - process: p
          form: [{field: pay, type: number}, {field: bank, type: text}]
          steps:
            - {copy: told, by: [gil], fields: {bank: hidden}}
            - {approve: a, by: [bob], fields: {pay: hidden}}
            - {approve: b, by: [cat], fields: {pay: hidden}}
  - move: {}
    expect: {sees: {ann: {pay: 5, bank: X}, gil: {pay: 5}, bob: {bank: X}, hal: {bank: X}, cat: {bank: X}}}
---
name: A hidden field that leaves the form stays hidden, and a new field gets its default
define:
  - process: p
    form: [{field: days, type: number}, {field: illness, type: text}]
    steps: [{approve: a, by: [bob], fields: {illness: hidden}}, {approve: b, by: [cat], fields: {illness: hidden}}]
steps:
  - start: {process: p, by: ann, variables: {days: 2, illness: flu}}
  - publish:
      define:
        - process: p
          title: "${hours} hours"
          form: [{field: days, type: number}, {field: hours, type: number, computed: days * 8}, {field: paid, type: text, default: "yes"}]
          steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}]
  - {move: {}, expect: {title: 16 hours, variables: {days: 2, illness: flu, hours: 16, paid: "yes"}}}
  - approve: {node: a, by: bob}
    expect: {sees: {bob: {days: 2, hours: 16, paid: "yes"}, cat: {days: 2, hours: 16, paid: "yes"}}}
---
name: A step that has passed and is now final seals the path
define: [{process: p, steps: [{approve: a, by: [bob]}, {handle: pay, by: [cat]}, {approve: c, by: [dan]}]}]
steps:
  - start: {process: p, by: ann}
  - approve: {node: a, by: bob}
  - approve: {node: pay, by: cat}
  - publish: {define: [{process: p, steps: [{approve: a, by: [bob]}, {handle: pay, by: [cat], final: true}, {approve: c, by: [dan]}]}]}
  - {move: {}, expect: {returnTargets: {c: []}}}
  - {withdraw: {by: ann}, expect: {refused: true}}
---
name: A later move hides a field from those whose steps an earlier one renamed or dropped
define: [{process: p, steps: [{approve: a, by: [bob]}, {copy: told, by: [gil]}, {approve: gone, by: [eve]}, {approve: b, by: [cat, dan], vote: all}]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5, days: 2}}
  - approve: {node: a, by: bob}
  - approve: {node: gone, by: eve}
  - approve: {node: b, by: cat}
  - publish: {define: [{process: p, steps: [{approve: a2, by: [bob]}, {copy: told2, by: [gil]}, {approve: b2, by: [cat, dan], vote: all}]}]}
  - move: {mapping: {a: a2, told: told2, b: b2}}
  - publish:
      define:
        - process: p
          steps:
            - {approve: a3, by: [bob], fields: {pay: hidden}}
            - {copy: told2, by: [gil], fields: {pay: hidden}}
            - {approve: gone, by: [eve], fields: {days: hidden}}
            - {approve: b2, by: [cat, dan], vote: all, fields: {pay: hidden}}
  - move: {mapping: {a2: a3}}
    expect: {sees: {bob: {days: 2}, gil: {days: 2}, eve: {pay: 5}, cat: {days: 2}, dan: {days: 2}}}
  - publish: {define: [{process: p, steps: [{approve: a3, by: [bob]}, {approve: b2, by: [cat, dan], vote: all}]}]}
  - {move: {}, expect: {sees: {bob: {pay: 5, days: 2}, gil: {days: 2}, eve: {pay: 5}, cat: {pay: 5, days: 2}}}}
---
name: Steps that have swapped their ids keep their own people
define: [{process: p, steps: [{approve: a, by: [bob], fields: {pay: hidden}}, {approve: b, by: [cat]}, {approve: c, by: [dan]}]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5, days: 2}}
  - approve: {node: a, by: bob}
  - approve: {node: b, by: cat}
  - publish: {define: [{process: p, steps: [{approve: b, by: [bob], fields: {pay: hidden}}, {approve: a, by: [cat]}, {approve: c, by: [dan]}]}]}
  - move: {mapping: {a: b, b: a}}
  - publish: {define: [{process: p, steps: [{approve: b, by: [bob], fields: {pay: hidden}}, {approve: a, by: [cat], fields: {pay: read, days: hidden}}, {approve: c, by: [dan]}]}]}
  - {move: {}, expect: {sees: {bob: {days: 2}, cat: {pay: 5}}}}
---
name: A field that was renamed under a condition must be mapped, even behind or with a default
define:
  - process: p
    form: [{field: amount, type: number}]
    steps: [{approve: a, by: [bob]}, {choose: [{when: amount > 1000, steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}]
steps:
  - start: {process: p, by: ann, variables: {amount: 5000}}
  - publish:
      define:
        - process: p
          form: [{field: total, type: number, default: 0}, {field: gross, type: number, computed: total * 2}]
          steps: [{approve: a, by: [bob]}, {choose: [{when: "var:get('gross') > 2000", steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}]
  - {move: {}, expect: {refused: true}}
  - approve: {node: a, by: bob}
  - {move: {}, expect: {refused: true}}
  - {move: {mapping: {"field:amount": "field:gross"}}, expect: {refused: true}}
  - {move: {mapping: {"field:amount": "field:total"}}, expect: {variables: {total: 5000, gross: 10000}}}
  - return: {node: cfo, by: cat, to: a, comment: again}
  - {approve: {node: a, by: bob}, expect: {todo: ["cfo:cat"]}}
---
name: A newly required field stands in the way only while its condition lies ahead
define: [{process: p, form: [{field: amount, type: number}], steps: [{approve: a, by: [bob]}, {approve: b, by: [dan]}]}]
steps:
  - start: {process: p, by: ann}
  - publish:
      define:
        - process: p
          form: [{field: amount, type: number, required: true}]
          steps: [{approve: a, by: [bob]}, {choose: [{when: amount > 1000, steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}, {approve: b, by: [dan]}]
  - {move: {}, expect: {refused: true}}
  - approve: {node: a, by: bob}
  - {move: {}, expect: {todo: ["b:dan"]}}
---
name: A step does not pass for want of what a new step behind would have set
define: [{process: p, steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}]}]
steps:
  - start: {process: p, by: ann}
  - publish: {define: [{process: p, steps: [{set: s, variables: {who: [dan]}}, {approve: a, by: [bob]}, {approve: b, by: {field: who}, ifNobody: pass}]}]}
  - {move: {}, expect: {refused: true}}
  - set: {variables: {who: [dan]}}
  - move: {}
  - {approve: {node: a, by: bob}, expect: {todo: ["b:dan"]}}
---
name: What was made from a secret stays hidden when the new version forgets it, and so does what it now makes from one
define:
  - process: p
    form: [{field: pay, type: number}, {field: days, type: number}, {field: cost, type: number, computed: days * 100}]
    steps:
      - {set: s, variables: {yearly: "${pay * 12}"}}
      - {approve: a, by: [bob], fields: {pay: hidden}}
      - {approve: b, by: [cat]}
      - {approve: c, by: [dan], fields: {cost: hidden}}
steps:
  - start: {process: p, by: ann, variables: {pay: 5, days: 2}}
  - approve: {node: a, by: bob}
  - publish:
      define:
        - process: p
          form: [{field: pay, type: number}, {field: days, type: number}, {field: cost, type: number, computed: days * pay}]
          steps:
            - {set: s, variables: {annual: "${pay * 12}"}}
            - {approve: a, by: [bob], fields: {pay: hidden}}
            - {approve: b, by: [cat]}
            - {approve: c, by: [dan], fields: {cost: hidden}}
  - {move: {}, expect: {sees: {bob: {days: 2}, cat: {pay: 5, days: 2, cost: 200, yearly: 60}}}}
---
name: A stand-in who acted without deciding loses sight of what a move hides from the holder
directory: {standIns: [{holder: bob, standIn: sam, until: "2026-01-05T10:00:00Z"}]}
define: [{process: p, steps: [{approve: a, by: [bob]}]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5, days: 2}}
  - copy: {by: ann, users: [gil]}
  - delegate: {node: a, by: sam, to: dan}
  - copy: {by: sam, users: [hal]}
  - advance: PT2H
  - publish: {define: [{process: p, steps: [{approve: a, by: [bob], fields: {pay: hidden}}]}]}
  - {move: {}, expect: {sees: {sam: {days: 2}, hal: {days: 2}, gil: {pay: 5, days: 2}}}}
---
name: A blank that an earlier move let through stands in the way of a later one, unless its field is not shown
define: [{process: p, form: [{field: abroad, type: switch}], steps: [{approve: a, by: [bob]}]}]
steps:
  - start: {process: p, by: ann, variables: {abroad: false}}
  - publish:
      define:
        - process: p
          form: &form [{field: abroad, type: switch}, {field: km, type: number, required: true, shownWhen: abroad}, {field: total, type: number, required: true}]
          steps: [{approve: a, by: [bob]}, {choose: [{when: km > 500, steps: [{approve: far, by: [dan]}]}, {steps: []}]}]
  - move: {}
  - publish: {define: [{process: p, form: *form, steps: [{approve: a, by: [bob]}, {choose: [{when: total > 9, steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}]}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, form: *form, steps: [{approve: a, by: [bob]}, {call: c, process: k}]}, {process: k, steps: [{approve: b, by: [cat]}]}]}
  - {move: {}, expect: {refused: true}}
---
name: A blank field gets the formula or the default that it has gained, and a set step that has moved behind is missed
define:
  - process: p
    form: [{field: days, type: number}, {field: hours, type: number}, {field: rate, type: number}]
    steps: [{approve: a, by: [bob]}, &long {set: s, variables: {long: "${days > 3}"}}, &ask {choose: [{when: "var:get('long') == true", steps: [{approve: b, by: [cat]}]}, {steps: []}]}]
steps:
  - start: {process: p, by: ann, variables: {days: 5}}
  - publish:
      define:
        - process: p
          form: &form [{field: days, type: number}, {field: hours, type: number, computed: days * 8}, {field: rate, type: number, required: true, default: 2}]
          steps: [{approve: a, by: [bob]}, *long, *ask]
  - {move: {}, expect: {variables: {days: 5, hours: 40, rate: 2}}}
  - publish: {define: [{process: p, form: *form, steps: [*long, {approve: a, by: [bob]}, *ask]}]}
  - {move: {}, expect: {refused: true}}
---
name: A value stays hidden with the secret that it was made from, though the new version makes it otherwise
define:
  - process: p
    form: [{field: pay, type: number}, {field: bonus, type: number, computed: pay * 2}]
    steps: &steps [{approve: a, by: [bob], fields: {pay: hidden}}, {approve: b, by: [cat], fields: {pay: hidden}}, {approve: c, by: [dan]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5}}
  - publish: {define: [{process: p, form: [{field: pay, type: number}, {field: bonus, type: number}], steps: *steps}]}
  - move: {}
  - approve: {node: a, by: bob}
  - {approve: {node: b, by: cat}, expect: {sees: {bob: {}, cat: {}, dan: {pay: 5, bonus: 10}}}}
---
name: A value stays hidden with the secret that it was made from, under a new name too
define: [{process: p, form: [{field: pay, type: number}, {field: bonus, type: number, computed: pay * 2}], steps: &steps [{approve: a, by: [bob], fields: {pay: hidden}}]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5}}
  - publish: {define: [{process: p, form: [{field: pay, type: number}, {field: extra, type: number}], steps: *steps}]}
  - {move: {mapping: {"field:bonus": "field:extra"}}, expect: {sees: {ann: {pay: 5, extra: 10}, bob: {}}}}
---
name: Fields swap their names or pass them along, and two values are never put in one field
define: [{process: p, title: "${x}", form: [&x {field: x, type: number}, &y {field: y, type: number}], steps: &steps [{approve: a, by: [bob]}]}]
steps:
  - start: {process: p, by: ann, variables: {x: 5000, y: 1}}
  - publish: {define: [{process: p, title: "${x}", form: [*y, *x], steps: *steps}]}
  - {move: {mapping: {"field:x": "field:y"}}, expect: {refused: true}}
  - {move: {mapping: {"field:x": "field:y", "field:y": "field:x"}}, expect: {variables: {x: 1, y: 5000}, title: "1"}}
  - publish: {define: [{process: p, form: [*y, &z {field: z, type: money}], steps: *steps}]}
  - {move: {mapping: {"field:x": "field:y", "field:y": "field:z"}}, expect: {variables: {y: 1, z: 5000}}}
  - set: {variables: {y: null}}
  - publish: {define: [{process: p, form: [*y, {field: z, type: money, computed: y * 2}], steps: *steps}]}
  - {move: {mapping: {"field:z": "field:y"}}, expect: {variables: {y: 5000, z: 10000}}}
---
name: A renamed secret stays hidden from whom its holder let in, and from whom a called process hides its old name
define:
  - {process: p, managers: [mia], form: &pay [{field: pay, type: number}], steps: [{approve: a, by: [bob], fields: {pay: hidden}}, &call {call: c, process: k}]}
  - {process: k, form: *pay, steps: [{approve: b, by: [cat]}, {approve: d, by: [dan]}, {approve: e, by: [eve], fields: {pay: hidden}}]}
steps:
  - start: {process: p, by: ann, variables: {pay: 5}}
  - copy: {by: bob, users: [gil, mia]}
  - approve: {node: a, by: bob}
  - publish: {define: [{process: p, managers: [mia], form: [{field: salary, type: number}], steps: [{approve: a, by: [bob], fields: {salary: hidden}}, *call]}]}
  - {move: {mapping: {"field:pay": "field:salary"}}, expect: {sees: {bob: {}, gil: {}, mia: {salary: 5}}}}
  - approve: {node: b, by: cat}
  - {approve: {node: d, by: dan}, expect: {sees: {dan: {salary: 5}, eve: {}}}}
---
name: A secret that was dropped comes into sight again with the version that has it
define: [{process: p, form: &form [{field: pay, type: number}], steps: &steps [{approve: a, by: [bob], fields: {pay: hidden}}, {approve: b, by: [cat]}]}]
steps:
  - start: {process: p, by: ann, variables: {pay: 5}}
  - publish: {define: [{process: p, form: [{field: days, type: number}], steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}]}]}
  - move: {}
  - {approve: {node: a, by: bob}, expect: {sees: {cat: {}}}}
  - publish: {define: [{process: p, form: *form, steps: *steps}]}
  - {move: {}, expect: {sees: {bob: {}, cat: {pay: 5}}}}
---
name: Rows get the new columns, a total is not left to add up an empty one, and a dropped one holds nothing up
define:
  - process: p
    form: [{field: rows, type: table, columns: [&cost {field: cost, type: number}, {field: note, type: text}]}, {field: total, type: number, computed: "sum(rows, 'cost')"}]
    steps: &steps [{approve: a, by: [bob]}, {choose: [{when: total > 1000, steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}]
steps:
  - start: {process: p, by: ann, variables: {rows: [{cost: 5000, note: taxi}]}}
  - publish: {define: [{process: p, form: [{field: rows, type: table, columns: [{field: price, type: money}]}, {field: total, type: number, computed: "sum(rows, 'price')"}], steps: *steps}]}
  - {move: {}, expect: {refused: true}}
  - publish:
      define:
        - process: p
          form: [{field: rows, type: table, columns: [*cost, {field: n, type: number, required: true}, &line {field: line, type: number, computed: cost * n}]}, &total {field: total, type: number, computed: "sum(rows, 'line')"}]
          steps: *steps
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, form: [{field: rows, type: table, columns: [*cost, {field: n, type: number, default: 1}, *line]}, *total], steps: *steps}]}
  - {move: {}, expect: {variables: {rows: [{cost: 5000, note: taxi, n: 1, line: 5000}], total: 5000}}}
  - withdraw: {by: ann}
  - resubmit: {by: ann}
  - {approve: {node: a, by: bob}, expect: {todo: ["cfo:cat"]}}
---
name: A route does not go by a value of another type, or by an option that may have been renamed
define:
  - process: p
    form: [{field: kind, type: choice, options: [taxi, hotel]}]
    steps: &steps [{approve: a, by: [bob]}, {choose: [{when: "kind == 'inn'", steps: [{approve: cfo, by: [cat]}]}, {steps: []}]}]
steps:
  - start: {process: p, by: ann, variables: {kind: hotel}}
  - publish: {define: [{process: p, form: [{field: kind, type: multiChoice, options: [taxi, hotel]}], steps: *steps}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, form: [{field: kind, type: choice, options: [taxi, inn]}], steps: *steps}]}
  - {move: {}, expect: {refused: true}}
  - publish: {define: [{process: p, form: [{field: kind, type: choice, options: [taxi]}], steps: *steps}]}
  - move: {}
---
name: A computed field that comes back is computed afresh, and a version with no form still guards what was submitted
define: [{process: p, form: &form [&net {field: net, type: number}, {field: gross, type: number, computed: net * 2}], steps: &steps [{approve: a, by: [bob], fields: {net: edit}}, {approve: b, by: [cat]}]}]
steps:
  - start: {process: p, by: ann, variables: {net: 5}}
  - publish: {define: [{process: p, form: [*net], steps: *steps}]}
  - move: {}
  - approve: {node: a, by: bob, variables: {net: 5000}}
  - publish: {define: [{process: p, form: *form, steps: *steps}]}
  - {move: {}, expect: {variables: {net: 5000, gross: 10000}}}
  - publish: {define: [{process: p, steps: *steps}]}
  - move: {}
  - {approve: {node: b, by: cat, variables: {net: 1}}, expect: {refused: true}}
---
name: A called instance with no form is not moved to a version that reads its caller's field under another name
define:
  - {process: p, form: [{field: amount, type: number}], steps: [{call: c, process: k}]}
  - {process: k, steps: [&a {approve: a, by: [bob]}, {choose: [{when: amount > 1000, steps: &cfo [{approve: cfo, by: [cat]}]}, {steps: []}]}]}
steps:
  - start: {process: p, by: ann, variables: {amount: 5000}}
  - publish:
      define:
        - {process: p, form: [{field: total, type: number}], steps: [{call: c, process: k}]}
        - {process: k, steps: [*a, {choose: [{when: total > 1000, steps: *cfo}, {steps: []}]}]}
  - {move: {process: k}, expect: {refused: true}}
  - move: {mapping: {"field:amount": "field:total"}}
  - {move: {process: k}, expect: {refused: true}}
  - {approve: {node: a, by: bob}, expect: {todo: ["cfo:cat"]}}
---
name: A total follows the cells and blank fields that a move fills
define:
  - process: p
    title: "For ${total}"
    form:
      - {field: fee, type: money}
      - {field: rows, type: table, columns: [{field: cost, type: money}, {field: gross, type: money, computed: cost}]}
      - {field: total, type: money, computed: "sum(rows, 'gross') + fee"}
    steps: &steps
      - {approve: lead, by: [bob]}
      - choose: [{when: total > 1000, steps: [{approve: boss, by: [cat]}]}, {steps: []}]
steps:
  - start: {process: p, by: ann, variables: {rows: [{cost: 600}]}}
  - publish:
      define:
        - process: p
          title: "For ${total}"
          form:
            - {field: fee, type: money, default: 5}
            - {field: rows, type: table, columns: [{field: cost, type: money}, {field: count, type: number, default: 2}, {field: gross, type: money, computed: cost * count}]}
            - {field: total, type: money, computed: "sum(rows, 'gross') + fee"}
          steps: *steps
  - {move: {}, expect: {title: For 1205, variables: {fee: 5, rows: [{cost: 600, count: 2, gross: 1200}], total: 1205}}}
  - {approve: {node: lead, by: bob}, expect: {todo: ["boss:cat"]}}
