package engine

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
)

// staffing is the directory as a review asks about it.
type staffing struct {
	world
	listsNobody bool
	known       map[model.Selector]bool
}

func (s *staffing) Finds(selector model.Selector) (found bool, err error) {
	directory := s.u.directory(s.u.Session)
	if searchable, ok := directory.(flow.SearchableDirectory); ok && len(s.known) == 0 {
		anyone, err := searchable.SearchUsers(s.u.ctx, s.Tenant(), flow.UserQuery{Paging: flow.Paging{Limit: 1}})
		if err != nil {
			return false, err
		}
		s.listsNobody = len(anyone.Items) == 0
	}
	found, asked := s.known[selector]
	switch {
	case asked:
	case s.listsNobody && (selector.Kind == model.ByUser || selector.Kind == model.ByGroup):
		found = true // the host keeps its users and groups to itself
	case selector.Kind == model.ByUser: // one who is not listed can be given work, and cannot sign in to do it
		var users []flow.User
		users, err = directory.Users(s.u.ctx, s.Tenant(), []string{selector.Name})
		found = slices.ContainsFunc(users, func(user flow.User) bool { return !user.Disabled })
	default:
		var people []string
		people, err = assign.Request{Directory: s.world}.People([]model.Selector{selector})
		found = len(people) > 0
	}
	remember(&s.known, selector, found || err != nil)
	return found, err
}
