package server

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"html"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/assent-bpm/assent/web"
)

// consolePages are the first segments of the paths that the console's router knows. Any other path stays a 404.
var consolePages = []string{"start", "inbox", "requests", "tasks", "notices", "me", "manage", "admin", "design"}

// assetTypes stands in for the system's table, which on Windows can call a script plain text.
var assetTypes = map[string]string{
	".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml", ".woff2": "font/woff2",
}

// consolePolicy ends in the sources of styles, to which each answer adds the nonce of those that Ant Design makes.
const consolePolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' blob: data:; " +
	"font-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'; style-src 'self'"

var consoleIndex = sync.OnceValue(func() string {
	index, _ := web.Files.ReadFile("dist/index.html") // it is embedded
	return string(index)
})

// compressedAssets compresses each file when it is first asked for.
var compressedAssets = sync.OnceValue(func() map[string]func() []byte {
	assets := map[string]func() []byte{}
	names, _ := fs.Glob(web.Files, "dist/assets/*")
	for _, name := range names {
		assets[name] = sync.OnceValue(func() []byte {
			content, _ := web.Files.ReadFile(name)
			var compressed bytes.Buffer
			writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
			_, _ = writer.Write(content) // a buffer takes everything
			_ = writer.Close()
			return compressed.Bytes()
		})
	}
	return assets
})

func (s *server) mountConsole(mux *http.ServeMux) {
	mux.HandleFunc("GET "+s.prefix+"/{$}", s.consolePage)
	for _, page := range consolePages {
		mux.HandleFunc("GET "+s.prefix+"/"+page, s.consolePage)
		mux.HandleFunc("GET "+s.prefix+"/"+page+"/", s.consolePage)
	}
	mux.HandleFunc("GET "+s.prefix+"/assets/{name}", consoleAsset)
}

func (s *server) consolePage(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text()
	page := strings.NewReplacer(
		`<base href="/"`, `<base href="`+html.EscapeString(s.prefix)+`/"`,
		`name="csp-nonce" content=""`, `name="csp-nonce" content="`+nonce+`"`,
	).Replace(consoleIndex())
	w.Header().Set("Content-Security-Policy", consolePolicy+" 'nonce-"+nonce+"'")
	w.Header().Set("Referrer-Policy", "same-origin")
	send(w, http.StatusOK, "text/html; charset=utf-8", []byte(page))
}

func consoleAsset(w http.ResponseWriter, r *http.Request) {
	name := "dist/assets/" + r.PathValue("name")
	compressed, ok := compressedAssets()[name]
	if !ok {
		noRoute(http.StatusNotFound, r).write(w)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("Vary", "Accept-Encoding")
	var content []byte
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		content = compressed()
	} else {
		content, _ = web.Files.ReadFile(name)
	}
	send(w, http.StatusOK, assetTypes[path.Ext(name)], content)
}
