package server

import (
	"bytes"
	"html/template"
)

// signInFailure needs nothing of the console, which a host may not serve. It is in both of the console's languages.
var signInFailure = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>Signing in failed</title>
<body style="font: 1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 15vh auto; padding: 1rem; overflow-wrap: anywhere">
<h1>Signing in failed <span lang="zh">登录失败</span></h1>
<p>{{.Detail}}</p>
<p><a href="{{.Start}}">Begin again <span lang="zh">重新登录</span></a></p>
`))

// failInBrowser answers a person, and not a program, with an error.
func (c *call) failInBrowser(err error) {
	problem := c.problemOf(err)
	var page bytes.Buffer
	_ = signInFailure.Execute(&page, struct{ Detail, Start string }{problem.Detail, c.server.prefix + "/"}) // two texts always fit
	c.w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	send(c.w, problem.Status, "text/html; charset=utf-8", page.Bytes())
}
