package bpmn

import (
	"encoding/xml"
	"strings"
)

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a strings.Builder never fails
	return escaped.String()
}

var quotes = strings.NewReplacer("&#34;", `"`, "&#39;", "'")

// EscapeLine makes a text fit to stand between tags, on one line.
func EscapeLine(text string) string { return quotes.Replace(escape(text)) }

// Escape is [EscapeLine] that keeps the lines of the text.
func Escape(text string) string { return strings.ReplaceAll(EscapeLine(text), "&#xA;", "\n") }

// StartTag writes a tag but for its end. It takes attributes as names and values in turn, and leaves out those with no value.
func StartTag(tag string, attributes ...string) string {
	start := "<" + tag
	for i := 0; i+1 < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			start += " " + attributes[i] + `="` + escape(attributes[i+1]) + `"`
		}
	}
	return start
}

// Markup writes an element around some XML, with attributes as in [StartTag].
func Markup(tag, content string, attributes ...string) string {
	if content == "" {
		return StartTag(tag, attributes...) + "/>"
	}
	return StartTag(tag, attributes...) + ">" + content + "</" + tag + ">"
}
