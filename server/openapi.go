package server

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/assent-bpm/assent/flow"
)

// bodyMetadata holds an operation's body until huma has registered it: one that huma knew of, it would read.
const bodyMetadata = "body"

var idempotencyParameter = &huma.Param{
	Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString},
	Description: "Sent again with the same key, a request gets its first answer and does nothing.",
}

// newAPI sets up huma without touching its package variables, which a host may be using too.
func newAPI(mux *http.ServeMux, root string) huma.API {
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[huma.ErrorModel](), reflect.TypeFor[problemDetails]())
	return humago.NewWithPrefix(mux, root, huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{
				Title: "Assent", Version: "1", License: &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"},
				Description: "An approval workflow engine. Numbers in variables are exact decimals: do not read them as floats.",
			},
			Components: &huma.Components{
				Schemas: schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{
					"key":     {Type: "http", Scheme: "bearer", Description: "An API key."},
					"session": {Type: "apiKey", In: "cookie", Name: sessionCookie, Description: "Set by signing in. Over HTTPS its name has a prefix."},
				},
			},
			OnAddOperation: []huma.AddOpFunc{func(_ *huma.OpenAPI, o *huma.Operation) {
				o.RequestBody = o.Metadata[bodyMetadata].(*huma.RequestBody)
			}},
		},
		Formats:                      map[string]huma.Format{jsonType: huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat},
		Transformers:                 []huma.Transformer{parameterProblem},
		RejectUnknownQueryParameters: true,
	})
}

// schemaName calls a flow.Page[flow.Task] a TaskPage.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if strings.HasPrefix(t.Name(), "Page[") {
		return strings.TrimPrefix(name, "Page") + "Page"
	}
	return name
}

// document serves the OpenAPI document of an API to which nothing more will be added.
func document(api huma.API) http.Handler {
	schemas := api.OpenAPI().Components.Schemas.Map()
	for _, code := range flow.Codes() {
		listed := schemas["ProblemDetails"].Properties["code"]
		listed.Enum = append(listed.Enum, code)
	}
	for _, schema := range schemas {
		for _, property := range schema.Properties {
			property.Nullable = false // an empty list is [] or left out
		}
	}
	encoded := sync.OnceValue(func() []byte {
		text, err := json.Marshal(api.OpenAPI())
		if err != nil {
			panic(err) // it is made of this package's own types
		}
		return text
	})
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, jsonType, encoded()) })
}

func binary() *huma.Schema { return &huma.Schema{Type: huma.TypeString, Format: "binary"} }

func describeBody[B any](schemas huma.Registry) *huma.RequestBody {
	switch any(new(B)).(type) {
	case *none:
		return nil
	case fileBody:
		form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": {Type: huma.TypeArray, Items: binary()}}}
		return &huma.RequestBody{
			Required: true, Description: "The file itself, or a form that has files.",
			Content: map[string]*huma.MediaType{bytesType: {Schema: binary()}, formType: {Schema: form}},
		}
	}
	schema := schemas.Schema(reflect.TypeFor[B](), true, "")
	return &huma.RequestBody{
		Required: len(schemas.SchemaFromRef(schema.Ref).Required) > 0,
		Content:  map[string]*huma.MediaType{jsonType: {Schema: schema}},
	}
}

func describeAnswer[A any](schemas huma.Registry) (status int, _ *huma.Response) {
	switch any(new(A)).(type) {
	case *none:
		return http.StatusNoContent, &huma.Response{}
	case *download, *openFile, *spreadsheet:
		return http.StatusOK, &huma.Response{Content: map[string]*huma.MediaType{"*/*": {Schema: binary()}}}
	}
	return http.StatusOK, &huma.Response{Content: map[string]*huma.MediaType{jsonType: {Schema: schemas.Schema(reflect.TypeFor[A](), true, "")}}}
}
