package delivery

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

const (
	mostQuoted = 300
	// shortestToken tells a token in an address from words such as v2 or send, which a message may need.
	shortestToken = 8
)

// quote returns the start of an answer, for an error that is logged and shown. An answer often
// repeats the request, so whatever in the address may be a secret is left out.
func quote(answer []byte, address string) string {
	var pairs []string
	for _, secret := range secretsOf(address) {
		if secret != "" && secret != "/" {
			pairs = append(pairs, secret, "…")
		}
	}
	text := strings.NewReplacer(pairs...).Replace(string(answer))
	return strings.TrimSpace(text[:min(len(text), mostQuoted)])
}

// secretsOf lists the parts of an address and the tokens in them, as they are sent and as they are read.
// The longest come first, since one may begin with another.
func secretsOf(text string) []string {
	address, _ := url.Parse(text) // it was called
	secrets := []string{address.RawQuery, address.EscapedPath(), address.Path}
	if address.User != nil {
		password, _ := address.User.Password()
		secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)), password)
	}
	tokens := append(strings.Split(address.Path, "/"), address.User.Username())
	for name, values := range address.Query() {
		if tokens = append(tokens, values...); values[0] == "" {
			tokens = append(tokens, name)
		}
	}
	for _, token := range tokens {
		if len(token) >= shortestToken {
			secrets = append(secrets, token, url.QueryEscape(token))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}
