package server

import (
	"time"

	"github.com/assent-bpm/assent/flow"
)

type oneUser = one[string]

type userList struct {
	Users []flow.User `json:"users"`
}

// person is all that one user may know of another.
type person struct {
	ID          string   `json:"id"`
	Name        string   `json:"name,omitempty"`
	Departments []string `json:"departments,omitempty"`
}

func personOf(user flow.User) person { return person{user.ID, user.Name, user.Departments} }

// peopleQuery has no filter that would tell what a [person] leaves out.
type peopleQuery struct {
	Search     string `query:"search" doc:"Words that the id or name must contain, in any case."`
	Department string `query:"department" doc:"Its direct members."`
	flow.Paging
}

// userEdit is a [flow.UserChange] whose id is in the path.
type userEdit struct {
	ID string `json:"id,omitempty"`
	flow.UserChange
}

type newPassword struct {
	Password string `json:"password"`
}

type standInPair struct {
	ID      string `path:"id"`
	StandIn string `path:"standIn"`
}

type period struct {
	From  time.Time `json:"from,omitzero" required:"false" doc:"By default, now."`
	Until time.Time `json:"until"`
}

func users(r resource) {
	view(r.openTo(keysAndUsers).at("GET /people", "searchPeople", "Find active users by name, for a picker"), (*call).people)
	view(r.at("GET /users", "listUsers", "List the users by id"),
		func(c *call, query flow.UserQuery) (flow.Page[flow.User], error) {
			return c.Directory.Users(c.ctx, query)
		})
	view(r.at("GET /users/{id}", "getUser", "Read a user who is listed"),
		func(c *call, p oneUser) (flow.User, error) { return c.Directory.User(c.ctx, p.ID) })
	handle(r.at("PUT /users/{id}", "putUser", "Add a user, or replace one whole"),
		func(c *call, p oneUser, user flow.User) (flow.User, error) {
			if err := settle("id", &user.ID, p.ID); err != nil {
				return user, err
			}
			return c.stored(p.ID, c.Directory.PutUsers(c.ctx, user))
		})
	handle(r.at("PATCH /users/{id}", "editUser", "Change some fields of a user"),
		func(c *call, p oneUser, edit userEdit) (flow.User, error) {
			if err := settle("id", &edit.ID, p.ID); err != nil {
				return flow.User{}, err
			}
			edit.UserChange.ID = p.ID
			return c.stored(p.ID, c.Directory.EditUser(c.ctx, edit.UserChange))
		})
	handle(r.at("POST /users", "putUsers", "Add users or replace them whole, all or none"),
		func(c *call, _ none, list userList) (none, error) {
			return none{}, c.Directory.PutUsers(c.ctx, list.Users...)
		})
	view(r.at("DELETE /users/{id}", "deleteUser", "Remove a user who was added by mistake"),
		func(c *call, p oneUser) (none, error) { return none{}, c.Directory.DeleteUser(c.ctx, p.ID) })

	view(r.at("GET /users-without-password", "listUsersWithoutPassword", "List the active users who have no password yet"),
		func(c *call, paging flow.Paging) (flow.Page[flow.User], error) {
			return c.Accounts.WithoutPassword(c.ctx, paging)
		})
	handle(r.at("PUT /users/{id}/password", "setPassword", "Give someone a password with which to choose their own, and end their sessions").lasting(),
		func(c *call, p oneUser, body newPassword) (none, error) {
			if c.person != nil && c.person.Method == flow.ByPassword && c.person.User.ID == p.ID {
				return none{}, flow.ErrForbidden.Refuse("change your own password at /me/password, which asks for the current one")
			}
			return none{}, c.Accounts.SetPassword(c.ctx, p.ID, body.Password)
		})
	view(r.at("DELETE /users/{id}/sessions", "endSessions", "Sign someone out everywhere"),
		func(c *call, p oneUser) (none, error) { return none{}, c.Accounts.EndSessions(c.ctx, p.ID) })

	view(r.at("GET /users/{id}/stand-ins", "listStandIns", "List who stands in for someone, and for whom they do"),
		func(c *call, p oneUser) (flow.Page[flow.StandIn], error) { return c.standIns(p.ID) })
	handle(r.at("PUT /users/{id}/stand-ins/{standIn}", "setStandIn", "Let one person decide another's tasks for a period"),
		func(c *call, p standInPair, body period) (none, error) {
			return none{}, c.Directory.SetStandIn(c.ctx, flow.StandIn{Holder: p.ID, StandIn: p.StandIn, From: body.From, Until: body.Until})
		})
	view(r.at("DELETE /users/{id}/stand-ins/{standIn}", "removeStandIn", "End the period of a stand-in"),
		func(c *call, p standInPair) (none, error) {
			return none{}, c.Directory.RemoveStandIn(c.ctx, p.ID, p.StandIn)
		})
}

// stored reads a user back after a change, unless that failed.
func (c *call) stored(id string, err error) (flow.User, error) {
	if err != nil {
		return flow.User{}, err
	}
	return c.Directory.User(c.ctx, id)
}

func (c *call) people(query peopleQuery) (flow.Page[person], error) {
	users, err := c.Directory.Users(c.ctx, flow.UserQuery{Search: query.Search, Department: query.Department, State: flow.UserActive, Paging: query.Paging})
	people := flow.Page[person]{Items: make([]person, len(users.Items)), Next: users.Next, Total: users.Total}
	for i, user := range users.Items {
		people.Items[i] = personOf(user)
	}
	return people, err
}

func (c *call) standIns(user string) (flow.Page[flow.StandIn], error) {
	return whole(c.Directory.StandIns(c.ctx, user))
}
