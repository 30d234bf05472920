package expr

import "strings"

var quoteMarks = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Quote writes a text as a literal of the language.
func Quote(text string) string { return "'" + quoteMarks.Replace(text) + "'" }
