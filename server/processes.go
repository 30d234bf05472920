package server

import "github.com/assent-bpm/assent/flow"

type applicant struct {
	By string `query:"by" doc:"The applicant. By default whoever has signed in."`
}

type processFor struct {
	Process string `path:"process" doc:"A key, for its newest version, or a definition id."`
	By      string `query:"by" doc:"The applicant. By default whoever has signed in."`
}

// processes registers what those who use a process, and do not design it, may know of it.
func processes(r resource) {
	r = r.openTo(keysAndUsers)
	view(r.at("GET /processes", "listOffers", "List the processes that someone may start, by category and name"),
		func(c *call, p applicant) (flow.Page[flow.Offer], error) {
			return whole(c.Definitions.Offers(c.ctx, p.By))
		})
	view(r.at("GET /processes/managed", "listManagedProcesses", "List the processes that the caller manages, by key"),
		func(c *call, _ none) (flow.Page[flow.Offer], error) { return whole(c.Definitions.Managed(c.ctx)) })
	view(r.at("GET /processes/{process}/form", "getStartForm", "Read what someone needs to start a process"),
		func(c *call, p processFor) (flow.StartForm, error) {
			return c.Definitions.StartForm(c.ctx, p.Process, p.By)
		})
	view(r.at("GET /processes/{process}/insight", "getInsight", "Measure the volume, outcomes and time per step of a process, for those who manage it"),
		func(c *call, query flow.InsightQuery) (flow.Insight, error) {
			return c.Definitions.Insight(c.ctx, query)
		})
}
