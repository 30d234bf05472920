package server

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/assent-bpm/assent/flow"
)

// resource is a group of operations.
type resource struct {
	api       huma.API
	tag       string
	audiences map[string]audience // by route
	audience  audience            // of the operations that are described through this value
}

// openTo returns the resource for describing operations that more callers may use than keys and administrators.
func (r resource) openTo(a audience) resource {
	r.audience = a
	return r
}

// operation describes one operation. Generated clients call it by its id, so that must not change.
type operation struct {
	resource
	id, route, summary string
	created            bool
	grantsAccess       bool
	jsonLimit          int64
}

// at describes an operation. Its route is a method and a path.
func (r resource) at(route, id, summary string) operation {
	o := operation{resource: r, id: id, route: route, summary: summary, jsonLimit: maxJSONBytes}
	if r.audience == anyone {
		o.jsonLimit = maxPublicJSONBytes
	}
	return o
}

// creating makes an operation answer with 201.
func (o operation) creating() operation {
	o.created = true
	return o
}

// lasting marks an operation that makes a way in. A demo may not, since it would outlast the demo.
func (o operation) lasting() operation {
	o.grantsAccess = true
	return o
}

// upTo changes how large a JSON body may be.
func (o operation) upTo(bytes int64) operation {
	o.jsonLimit = bytes
	return o
}

// none stands for no parameters, no body, or no answer.
type none struct{}

// handle registers an operation. P is a struct of path and query parameters, in huma's tags.
// The body B and the answer A are JSON, unless they are [none], a [fileBody] or a [download].
//
// Huma routes, reads the parameters and writes the OpenAPI document. Bodies are read here,
// because huma's check of a body rounds its numbers, refuses nulls and insists on a Content-Type.
func handle[P, B, A any](o operation, do func(c *call, params P, body B) (A, error)) {
	method, path, _ := strings.Cut(o.route, " ")
	schemas := o.api.OpenAPI().Components.Schemas
	status, response := describeAnswer[A](schemas)
	if o.created {
		status = http.StatusCreated
	}
	described := huma.Operation{
		OperationID: o.id, Method: method, Path: path, Summary: o.summary, Tags: []string{o.tag}, DefaultStatus: status,
		Responses: map[string]*huma.Response{strconv.Itoa(status): response},
		Metadata:  map[string]any{bodyMetadata: describeBody[B](schemas)},
		Security:  o.audience.security(), Extensions: map[string]any{"x-audience": o.audience.String()},
	}
	o.audiences[o.route] = o.audience
	if method != http.MethodGet {
		described.Parameters = []*huma.Param{idempotencyParameter}
	}
	huma.Register(o.api, described, func(ctx context.Context, params *P) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(routed huma.Context) {
			c := callOf(ctx)
			c.request, _ = humago.Unwrap(routed)
			answer, err := func() (nothing A, _ error) {
				if o.audience != anyone { // a stranger must not be able to hold the room
					var leave func()
					c.ctx, leave = c.server.room.Admit(c.ctx)
					defer leave() // before the answer, which may be read slowly
				}
				var body B
				if err := c.prepare(o, params, &body); err != nil {
					return nothing, err
				}
				return do(c, *params, body)
			}()
			c.answer(status, answer, err)
		}}, nil
	})
}

// prepare reads the body, and holds the request to what its caller may ask.
func (c *call) prepare(o operation, params, body any) error {
	if o.grantsAccess && c.demo {
		return flow.ErrForbidden.Refuse("the demo's people and key may not make keys or passwords: use the admin key")
	}
	c.jsonLimit = o.jsonLimit
	if err := c.read(body); err != nil || c.person == nil {
		return err
	}
	return cmp.Or(actAs(c.person.User.ID, reflect.ValueOf(params)), actAs(c.person.User.ID, reflect.ValueOf(body)))
}

// view is [handle] for an operation that has no body.
func view[P, A any](o operation, do func(c *call, params P) (A, error)) {
	handle(o, func(c *call, params P, _ none) (A, error) { return do(c, params) })
}
