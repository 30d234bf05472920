// Package hosts is the list of hosts that an operator lets models call.
package hosts

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// List is an allow-list. The zero List allows nothing.
type List []rule

type rule struct {
	host string // in lower case; * for any, and *.example.com for any below that
	port string // empty for any
}

var ruleForm = regexp.MustCompile(`^(\*|(?:\*\.)?[\pL\pN_][\pL\pN_.-]*|\[[0-9a-f:.]+\])(?::([1-9]\d{0,4}))?$`)

// Parse reads entries such as hr.example.com, 10.0.0.7:8443, [::1], *.example.com and *.
func Parse(entries ...string) (list List, _ error) {
	for _, entry := range entries {
		parts := ruleForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(entry)))
		if parts == nil {
			return nil, fmt.Errorf("%.80q is not a host to allow: write one like hr.example.com, 10.0.0.7:8443 or *.example.com", entry)
		}
		list = append(list, rule{strings.Trim(parts[1], "[]"), parts[2]})
	}
	return list, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Check says why an address may not be called, if it may not. It judges the name as it is written,
// and not what that resolves to. Its error never repeats the path or query, which may hold a secret.
func (l List) Check(address *url.URL) error {
	if defaultPorts[address.Scheme] == "" || address.Hostname() == "" {
		return errors.New("the address must begin with http:// or https://, and a host")
	}
	at := originOf(address)
	if !slices.ContainsFunc(l, func(r rule) bool { return r.covers(at.host) && (r.port == "" || r.port == at.port) }) {
		return fmt.Errorf("the host %.200q is not allowed; the operator can allow it with --allow-host, or assent.WithHTTPHosts", address.Host)
	}
	return nil
}

func (r rule) covers(host string) bool {
	domain, wild := strings.CutPrefix(r.host, "*")
	if !wild {
		return host == r.host
	}
	// The zone of an IPv6 address can end like a name.
	return domain == "" || strings.HasSuffix(host, domain) && !strings.Contains(host, ":")
}
