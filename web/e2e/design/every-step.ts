// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are the engine's expressions
import type { StepsDesign } from "../../src/design/design";

/** A design with every kind of step, written by hand in the shortest spellings. */
export const everyStep: StepsDesign = {
  process: "every-step",
  name: "Every step",
  title: "${purpose} for ${applicant.name}",
  number: "ES-{yyyyMM}-{000}",
  managers: { leaderOf: "finance" },
  starters: [{ department: "sales" }, "mia"],
  summary: "purpose",
  form: [
    { field: "purpose", type: "text", label: "Purpose" },
    { field: "amount", type: "money", label: "Amount" },
    { field: "day", type: "date", label: "Day", required: true },
    { field: "guests", type: "user", label: "Guests", multiple: true },
  ],
  steps: [
    {
      approve: "leaders",
      name: "Leaders",
      by: [{ leaders: 2 }, { role: "finance", within: "applicantDepartment" }],
      vote: { need: "60%", weights: { grace: 2 }, veto: true },
      ifApplicant: "pass",
      ifNobody: { role: "audit" },
      ifRejected: { returnTo: "applicant" },
      timeout: [
        { after: "PT4H", do: "remind", times: 3, calendar: "office" },
        { after: "P2DT1H", do: "escalate" },
      ],
      fields: { amount: "edit" },
      actions: ["approve", "reject"],
      require: "signature",
      priority: 80,
      due: "${day}",
    },
    {
      id: "size",
      include: [
        {
          id: "large",
          name: "Large",
          when: "amount > 1000 && applicant.within.contains('sales') || applicant.roles.contains('hr')",
          steps: [{ handle: "pay", name: "Pay", by: "pat", final: true }],
        },
        {
          id: "odd",
          name: "Odd",
          when: "amount % 2 == 1",
          steps: [{ call: "invite", name: "Invite", process: "expense", each: "guests", as: "guest" }],
        },
        {
          id: "rest",
          steps: [{ wait: "pause", name: "Pause", for: "P1D", calendar: "office", zone: "Asia/Shanghai" }],
        },
      ],
    },
    {
      id: "systems",
      parallel: [
        { id: "one", steps: [{ run: "order", name: "Order", topic: "example.placeOrder", settings: { ledger: "A" } }] },
        { id: "two", steps: [{ run: "book", name: "Book", http: "https://erp.example.com/claims" }] },
        { id: "three", steps: [{ set: "note", name: "Note", variables: { label: "${purpose}", limits: [1, 2] } }] },
      ],
    },
    { copy: "tell", name: "Tell", description: "For the record", by: { field: "guests" } },
  ],
};
