package server

import (
	"cmp"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/room"
	"github.com/assent-bpm/assent/roster"
)

// maxSyncBytes has room for the most entries that one change may have.
const maxSyncBytes = 64 << 20

// zipRatio is about how much larger a workbook is once it is unzipped.
const zipRatio = 10

type labelName struct {
	Name string `json:"name"`
}

type importing struct {
	Name string `query:"name" doc:"The name of a file that is the body itself, for messages."`
	roster.Options
}

// staffList is a file to import.
type staffList flow.Resource

func (l *staffList) read(c *call) error {
	files, err := c.readFiles(roster.MaxBytes, 1)
	if err != nil {
		return err
	}
	*l = staffList(files[0])
	return room.Await(c.ctx, len(l.Content)*zipRatio)
}

func organisation(r resource) {
	open := r.openTo(keysAndUsers)
	view(open.at("GET /departments", "listDepartments", "List or search the departments, by id"),
		func(c *call, query flow.DepartmentQuery) (flow.Page[flow.Department], error) {
			return c.Directory.Departments(c.ctx, query)
		})
	view(open.at("GET /departments/{id}", "getDepartment", "Read a department"),
		func(c *call, p one[string]) (flow.Department, error) { return c.Directory.Department(c.ctx, p.ID) })
	handle(r.at("PUT /departments/{id}", "putDepartment", "Add a department, or replace one whole"),
		func(c *call, p one[string], department flow.Department) (flow.Department, error) {
			if err := settle("id", &department.ID, p.ID); err != nil {
				return department, err
			}
			return department, c.Directory.PutDepartments(c.ctx, department)
		})
	view(r.at("DELETE /departments/{id}", "deleteDepartment", "Remove a department that is empty"),
		func(c *call, p one[string]) (none, error) { return none{}, c.Directory.DeleteDepartment(c.ctx, p.ID) })

	for _, kind := range []flow.MembershipKind{flow.OfRole, flow.OfGroup, flow.OfPost} {
		labels(r, kind)
	}

	handle(open.at("POST /directory/names", "getNames", "Give the names of many users, departments, roles, groups and posts"),
		func(c *call, _ none, query flow.NameQuery) (flow.Names, error) {
			return c.Directory.Names(c.ctx, query)
		})
	handle(r.at("POST /directory/sync", "syncDirectory", "Change many users and departments, all or none").upTo(maxSyncBytes),
		func(c *call, _ none, sync flow.Sync) (flow.SyncReport, error) { return c.Directory.Sync(c.ctx, sync) })
	handle(r.at("POST /directory/import", "importDirectory", "Change users and departments from a CSV or xlsx file, all or none"),
		func(c *call, p importing, file staffList) (roster.Report, error) {
			return roster.Import(c.ctx, c.Directory, cmp.Or(p.Name, file.Name, "the file"), file.Content, p.Options)
		})
}

// labels registers the operations on roles, on groups or on posts.
func labels(r resource, kind flow.MembershipKind) {
	word := string(kind)
	path, title := "/"+word+"s", strings.ToUpper(word[:1])+word[1:]
	view(r.openTo(keysAndDesigners).at("GET "+path, "list"+title+"s", "List or search the "+word+"s, by id"),
		func(c *call, query flow.LabelQuery) (flow.Page[flow.Label], error) {
			return c.Directory.Labels(c.ctx, kind, query)
		})
	handle(r.at("PUT "+path+"/{id}", "put"+title, "Add or rename a "+word),
		func(c *call, p one[string], body labelName) (flow.Label, error) {
			label := flow.Label{Kind: kind, ID: p.ID, Name: body.Name}
			return label, c.Directory.PutLabels(c.ctx, label)
		})
	view(r.at("DELETE "+path+"/{id}", "delete"+title, "Remove a "+word+" that nobody has"),
		func(c *call, p one[string]) (none, error) { return none{}, c.Directory.DeleteLabel(c.ctx, kind, p.ID) })
}
