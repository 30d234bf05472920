package hosts

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Headers are what the operator adds to the requests for some origins, so that no model has to hold a token.
type Headers map[origin]http.Header

type origin struct{ scheme, host, port string }

func originOf(address *url.URL) origin {
	return origin{address.Scheme, strings.ToLower(address.Hostname()), cmp.Or(address.Port(), defaultPorts[address.Scheme])}
}

// ParseHeaders reads entries such as "https://erp.example.com Authorization: Bearer TOKEN", whose hosts must be allowed.
// Its errors never repeat an entry.
func (l List) ParseHeaders(entries ...string) (Headers, error) {
	headers := Headers{}
	for i, entry := range entries {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		where, line, _ := strings.Cut(strings.TrimSpace(entry), " ")
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		address, err := url.Parse(where)
		if err != nil || strings.TrimSuffix(where, "/") != address.Scheme+"://"+address.Host ||
			value == "" || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("host header %d must be like \"https://erp.example.com Authorization: Bearer TOKEN\", with no path", i+1)
		}
		if err := l.Check(address); err != nil {
			return nil, fmt.Errorf("host header %d: %w", i+1, err)
		}
		if headers[originOf(address)] == nil {
			headers[originOf(address)] = http.Header{}
		}
		headers[originOf(address)].Add(name, value)
	}
	return headers, nil
}

// RoundTrip adds them to each request as it leaves, so a redirect never takes them to another origin.
func (h Headers) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, h[originOf(request.URL)])
	return http.DefaultTransport.RoundTrip(request)
}
