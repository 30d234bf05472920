package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// consoleNotices is written by the console's build, for the libraries that it bundles.
const consoleNotices = "web/dist/licenses.md"

var noticeName = regexp.MustCompile(`(?i)^([a-z]+-)?(licen[cs]e|copying|notice|patents)`)

// notices gathers the licences of all that is linked into the program. A module that has none stops the release.
func (t target) notices(ctx context.Context) ([]byte, error) {
	listed, err := t.goTool(ctx, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return nil, err
	}
	root, err := t.goTool(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules := strings.FieldsFunc("Go\t"+root+"\n"+listed, func(r rune) bool { return r == '\n' })
	slices.Sort(modules)
	text := bytes.NewBufferString("# Third-party notices\n\nThe assent program contains this software.\n")
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, "\t")
		licences, err := licencesIn(folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(text, "\n## %s\n\n%s", name, licences)
	}
	console, err := os.ReadFile(consoleNotices)
	return slices.Concat(text.Bytes(), []byte("\n"), console), err
}

func licencesIn(folder string) (texts []byte, _ error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !noticeName.MatchString(entry.Name()) || strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name())) //nolint:gosec // the go command named the folder
		if err != nil {
			return nil, err
		}
		texts = slices.Concat(texts, text, []byte("\n"))
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("there is no licence in %s", folder)
	}
	return texts, nil
}
