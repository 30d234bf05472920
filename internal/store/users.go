package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

var (
	userTable       = newTable("assent_user", "id disabled search data").onConflict("tenant id", "disabled search data")
	membershipTable = newTable("assent_membership", "kind of_id user_id")
)

// Whatever else users are found by is indexed as a kind of membership.
const (
	ofRight    flow.MembershipKind = "right"
	ofSuperior flow.MembershipKind = "superior"
	ofEmail    flow.MembershipKind = "email"
)

// DeleteUser removes a user, as they are stored, with all that hangs from them.
func (b *Batch) DeleteUser(user flow.User) {
	ids := []string{user.ID}
	b.deleteIn(userTable.name, "id", ids)
	for m := range membershipsOf(user) {
		b.leave(m, ids)
	}
	b.deleteIn(standInTable.name, "holder", ids)
	b.deleteIn(standInTable.name, "stand_in", ids)
	b.deleteIn(passwordTable.name, "user_id", ids)
	b.DeleteTokens(ids...)
}

// PutUsers adds or replaces users, each of whom is given once. stored has those who are there already, as they were.
func (b *Batch) PutUsers(users []flow.User, stored map[string]flow.User) error {
	rows := make([]row, len(users))
	var added []row
	left := map[membership][]string{}
	for i, u := range users {
		data, err := json.Marshal(u)
		if err != nil {
			return err
		}
		rows[i] = row{u.ID, flag(u.Disabled), searchText(u.ID, u.Name), data}
		was, is := membershipsOf(stored[u.ID]), membershipsOf(u)
		for m := range was {
			if !is[m] {
				left[m] = append(left[m], u.ID)
			}
		}
		for m := range is {
			if !was[m] {
				added = append(added, row{string(m.kind), m.id, u.ID})
			}
		}
	}
	b.insert(userTable, rows...)
	for m, ids := range left {
		b.leave(m, ids)
	}
	b.insert(membershipTable, added...)
	return nil
}

type membership struct {
	kind flow.MembershipKind
	id   string
}

func (b *Batch) leave(m membership, users []string) {
	eachIn(b.tenant, "user_id", users, func(f *filter) {
		f.and("kind = ? and of_id = ?", string(m.kind), m.id)
		b.add("delete from assent_membership"+f.String(), f.args...)
	})
}

func membershipsOf(u flow.User) map[membership]bool {
	all := map[membership]bool{}
	for _, kind := range []flow.MembershipKind{flow.OfDepartment, flow.OfRole, flow.OfGroup, flow.OfPost} {
		for _, id := range u.Memberships(kind) {
			all[membership{kind, id}] = true
		}
	}
	for _, right := range u.Rights {
		all[membership{ofRight, string(right)}] = true
	}
	if u.ReportsTo != "" {
		all[membership{ofSuperior, u.ReportsTo}] = true
	}
	if u.Email != "" {
		all[membership{ofEmail, strings.ToLower(u.Email)}] = true
	}
	return all
}

func userList(f *filter) list[flow.User] {
	return list[flow.User]{
		columns: "data", from: "assent_user", filter: f, order: byID,
		scan: func(rows *sql.Rows) (user flow.User, _ position, err error) {
			var data []byte
			if err = rows.Scan(&data); err == nil {
				err = json.Unmarshal(data, &user)
			}
			return user, position{user.ID}, err
		},
	}
}

// memberOf narrows a filter of users, unless the id is empty.
func (f *filter) memberOf(tenant string, kind flow.MembershipKind, id string) *filter {
	if id == "" {
		return f
	}
	return f.and("id in (select user_id from assent_membership where tenant = ? and kind = ? and of_id = ?)", tenant, string(kind), id)
}

// User reads a user who is listed.
func (s Session) User(ctx context.Context, id string) (flow.User, error) {
	return userList(where("tenant = ? and id = ?", s.Tenant, id)).one(ctx, s, "user", id)
}

// UsersByID reads those of the users who are listed.
func (s Session) UsersByID(ctx context.Context, ids []string) ([]flow.User, error) {
	return byIDs(ctx, s, userList, ids)
}

// Members reads the direct members of a role, group, post or department.
func (s Session) Members(ctx context.Context, kind flow.MembershipKind, id string) ([]flow.User, error) {
	if id == "" {
		return nil, nil
	}
	return userList(where("tenant = ?", s.Tenant).memberOf(s.Tenant, kind, id)).every(ctx, s)
}

// Users lists users by id.
func (s Session) Users(ctx context.Context, q flow.UserQuery) (flow.Page[flow.User], error) {
	f := where("tenant = ?", s.Tenant).mentions(q.Search).
		memberOf(s.Tenant, flow.OfDepartment, q.Department).memberOf(s.Tenant, flow.OfRole, q.Role).
		memberOf(s.Tenant, flow.OfGroup, q.Group).memberOf(s.Tenant, flow.OfPost, q.Post).
		memberOf(s.Tenant, ofRight, string(q.Right)).memberOf(s.Tenant, ofSuperior, q.ReportsTo).
		memberOf(s.Tenant, ofEmail, strings.ToLower(q.Email))
	if q.State != "" {
		f.and("disabled = ?", flag(q.State == flow.UserDisabled))
	}
	return userList(f).page(ctx, s, q.Paging)
}

// ActiveUserIDs reads the id of everyone who is not disabled.
func (s Session) ActiveUserIDs(ctx context.Context) ([]string, error) {
	return all(ctx, s, "select id from assent_user where tenant = ? and disabled = 0 order by id", []any{s.Tenant}, column[string])
}
