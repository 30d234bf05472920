package roster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// change returns the change of a department, which it adds if there is none yet. The next call may move it.
func (r *reading) change(at origin, id string) *flow.DepartmentChange {
	index, ok := r.changing[id]
	if !ok {
		index = len(r.sync.Departments)
		r.changing[id], r.origins[fmt.Sprintf("departments[%d]", index)] = index, at
		r.sync.Departments = append(r.sync.Departments, flow.DepartmentChange{ID: id})
	}
	return &r.sync.Departments[index]
}

// readDepartments reads the rows of the tables of departments.
func (r *reading) readDepartments(rows []origin) {
	ids, seen := make([]string, len(rows)), map[string]origin{}
	for i, at := range rows {
		if !at.has(ofID) {
			ids[i] = r.departmentByName(at)
		} else if ids[i] = r.text(at, ofID); ids[i] != "" {
			r.change(at, ids[i]).Name = r.optional(at, ofName)
			r.placeDepartment(ids[i], r.change(at, ids[i]).Name, nil)
		}
		column := at.column(ofID, ofName)
		if first, twice := seen[ids[i]]; at.cell(column) == "" {
			r.fail(at, column, "rosterNoDepartment", "the department is missing")
		} else if twice && ids[i] != "" {
			r.fail(at, column, "rosterTwice", "%.80q is also in %s", at.cell(column), first.place(first.number, -1))
		}
		seen[ids[i]] = at
	}
	for i, at := range rows {
		if ids[i] == "" {
			continue
		}
		if at.has(ofID) && at.has(ofParent) {
			parent := r.parent(at)
			r.change(at, ids[i]).Parent = &parent
			r.placeDepartment(ids[i], nil, &parent)
		}
		r.change(at, ids[i]).Leader = r.person(at, ofLeader)
	}
}

// parent reads a parent, which must be known. Other systems write 0 for none.
func (r *reading) parent(at origin) string {
	text := r.text(at, ofParent)
	found := r.departments.find(text)
	switch {
	case len(found) == 0 && (nothing(text) || text == "0"):
		return ""
	case len(found) == 0 && len(splitPath(text)) > 1:
		return r.department(at, ofParent, splitPath(text))
	}
	return r.one(at, ofParent, text, found)
}

// departmentByName reads a row of a table that has no ids, where a department is known by its place.
func (r *reading) departmentByName(at origin) string {
	path, parent := splitPath(r.text(at, ofName)), r.text(at, ofParent)
	if len(path) != 1 || nothing(parent) {
		return r.walk(at, ofName, "", path)
	}
	if len(splitPath(parent)) == 1 && len(r.departments.find(parent)) == 0 {
		r.fail(at, at.column(ofParent), "rosterUnknownDepartment", "there is no department %.80q in the directory, or in a row above", parent)
		return ""
	}
	return r.walk(at, ofName, r.department(at, ofParent, splitPath(parent)), path)
}

// memberDepartments reads a person's departments: each an id, a name or a path, or one path over several columns.
func (r *reading) memberDepartments(at origin) *[]string {
	if at.column(ofDepartments) < 0 && at.column(levels...) < 0 {
		return nil
	}
	var path []string
	for _, level := range levels {
		if name := r.text(at, level); !nothing(name) {
			path = append(path, name)
		}
	}
	ids := []string{}
	if len(path) > 0 {
		return new(append(ids, r.department(at, levels[0], path)))
	}
	for _, item := range items(r.text(at, ofDepartments), r.departments) {
		if found := r.departments.find(item); len(found) > 0 {
			ids = append(ids, r.one(at, ofDepartments, item, found))
		} else if path := splitPath(item); len(path) > 0 {
			ids = append(ids, r.department(at, ofDepartments, path))
		}
	}
	return &ids
}

func splitPath(text string) []string {
	path := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`/\>／＞`, r) })
	for i, name := range path {
		path[i] = tidy(name)
	}
	return slices.DeleteFunc(path, func(name string) bool { return name == "" })
}

// department follows a path from the top, or else from the one department that has its first name.
func (r *reading) department(at origin, m meaning, path []string) string {
	if len(path) == 0 || len(r.below("", path[0])) > 0 || len(r.departments.find(path[0])) == 0 {
		return r.walk(at, m, "", path)
	}
	return r.walk(at, m, r.one(at, m, path[0], r.departments.find(path[0])), path[1:])
}

// walk follows a path down from a department, and adds those that are missing. A new one's id is its parent's and its name.
func (r *reading) walk(at origin, m meaning, id string, path []string) string {
	for _, name := range path {
		if found := r.below(id, name); len(found) > 0 {
			id = r.one(at, m, name, found)
			continue
		}
		parent := id
		if id = strings.TrimPrefix(parent+"/"+name, "/"); len(id) > 4*flow.MaxNameLength {
			r.fail(at, at.column(m), "rosterLongPath", "the path is too long")
			return ""
		}
		if r.departments.has(id) {
			r.fail(at, at.column(m), "rosterMoved", "the department %q has since been moved or renamed: write its new path, or just its id", id)
			return ""
		}
		*r.change(at, id) = flow.DepartmentChange{ID: id, Name: &name, Parent: &parent}
		r.placeDepartment(id, &name, &parent)
	}
	return id
}
