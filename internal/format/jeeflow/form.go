package jeeflow

import (
	"cmp"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
)

const (
	fieldPrefix      = "f_" // it stays in the variable's name, since callers and conditions spell it
	permissionPrefix = "PERMISSION_"
	schemaForm       = "SchemaWfForm" // the form key that stands for the flow's own form
)

type field struct {
	Field       string   `json:"field"`
	Type        string   `json:"type"`
	Label       string   `json:"label,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Options     []option `json:"options,omitempty"`
}

type option struct {
	Value string `json:"value"`
	Label string `json:"label,omitempty"`
}

// components has their names in lower case, since jeeflow's forms take any.
var components = map[string]string{
	"": "text", "input": "text", "textarea": "longText", "inputnumber": "number", "number": "number", "datepicker": "date", "date": "date",
	"switch": "switch", "select": "choice", "radio": "choice", "radiogroup": "choice", "apidict": "choice", "apiselect": "choice",
	"checkboxgroup": "multiChoice", "upload": "attachment",
}

func (t *translation) form(root element) (form []*document.Node) {
	schema := root.in("__schema__")
	columns := schema.Items("columns")
	if len(columns) == 0 {
		columns = schema.Items("fields") // as older flows have them
	}
	for _, doc := range columns {
		f := t.element(doc, root.Place.Kind, root.Place.ID).formField()
		t.fields, form = append(t.fields, f.Field), append(form, written(doc.Line, f))
	}
	if form == nil {
		return nil
	}
	t.variables = map[string]bool{}
	for _, name := range t.fields {
		t.variables[name] = true
	}
	for _, doc := range root.Get("nodes").Items { // a custom node's result
		if name := foreign.Scalar(cmp.Or(doc.Get("properties"), doc).Get("val")); name != "" {
			t.variables[name] = true
		}
	}
	return form
}

func (e element) formField() field {
	name := strings.TrimPrefix(cmp.Or(e.Text("fieldName"), e.Text("fieldCamelName"), e.Text("key")), fieldPrefix)
	component, ext := e.Text("component"), e.in("ext")
	if name == "" {
		e.fault("jeeflowFieldName", "a column of its form has no fieldName")
	}
	f := field{
		Field: fieldPrefix + name, Type: components[strings.ToLower(component)], Label: cmp.Or(e.Text("remark"), e.Text("label")),
		Placeholder: ext.Text("placeholder"), Required: ext.enabled("required"),
	}
	switch f.Type {
	case "":
		f.Type = "text"
		e.warn("jeeflowComponent", "the field %.80q became text, since its component %.40q is not known", f.Field, component)
	case "choice", "multiChoice":
		for _, item := range ext.Items("options") {
			f.Options = append(f.Options, option{foreign.Scalar(cmp.Or(item.Get("value"), item)), foreign.Scalar(item.Get("label"))})
		}
		if f.Options == nil {
			f.Type = "text"
			e.warn("jeeflowOptions", "the field %.80q became text, since the file does not list its options", f.Field)
		}
	}
	return f
}

var permissions = map[string]flow.Access{"1": flow.Read, "2": flow.Edit, "3": flow.Hidden}

// access gives what a task's people may do with each field. As in jeeflow, they may edit those that it does not list.
func (t *translation) access(n *node) map[string]flow.Access {
	access, preferred := map[string]flow.Access{}, map[string]bool{}
	for _, name := range t.editable {
		const perEntry = 40 // of indent, quotes and value
		if !t.repeats(n, len(name)+perEntry) {
			break
		}
		access[name] = flow.Edit
	}
	for _, entry := range n.field.Doc.Fields {
		given, ok := strings.CutPrefix(entry.Key, permissionPrefix)
		name := fieldPrefix + strings.TrimPrefix(given, fieldPrefix)
		switch permission := permissions[foreign.Scalar(entry.Value)]; {
		case !ok || preferred[name]:
		case t.fields != nil && !t.variables[name]:
			n.warn("jeeflowNoField", "it has a permission for %.80q, which is not in the form", name)
		default:
			if access[name], preferred[name] = cmp.Or(permission, flow.Read), given == name; permission == "" {
				n.warn("jeeflowPermission", "its permission for %.80q is not 1, 2 or 3, so the field can only be read", name)
			}
		}
	}
	return access
}
