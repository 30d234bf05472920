package flow

// The sizes of a page, and the point at which counting stops.
const (
	DefaultPageSize = 50
	MaxPageSize     = 1000
	MaxCount        = 10_000
)

// Paging asks for one page of a list.
type Paging struct {
	After string `query:"after" doc:"The next of the page before."`
	Limit int    `query:"limit" doc:"The size of the page: 50 by default, and at most 1,000."`
	Count bool   `query:"count" doc:"Also give the total."`
}

// Page is a part of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next" doc:"Pass it as after to get the next page. Empty on the last page."`
	Total *int   `json:"total,omitempty" doc:"The length of the whole list, if asked for. Counting stops at 10,000."`
}

// Whether narrows a list by a fact. Left empty, it matches everything.
type Whether string

// What a list may ask of a fact.
const (
	Only    Whether = "true"
	Without Whether = "false"
)
