package server_test

import (
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
)

func TestOnlyAWholeFileIsAttached(t *testing.T) {
	const attach = "POST /instances/$order/attachments"
	s, content := orderSite(t), strings.Repeat("0123456", 200_000)
	cutBy := func(count int) step {
		cut := form(t, attach, 400, "", "a.pdf", content)
		cut.body = cut.body[:len(cut.body)-count]
		return cut
	}
	s.run(
		cutBy(1000),
		cutBy(len("--\r\n")),
		form(t, attach, 422, `{"kind":"limit"}`, "a.pdf", content, "b.pdf", "another"),
		form(t, attach, 413, `{"kind":"limit"}`, "a.pdf", strings.Repeat("x", flow.MaxAttachmentBytes+1)),
		step{send: attach + "?name=a.pdf&by=zed", body: strings.Repeat(content, 20), status: 403},
		form(t, attach, 201, `{"id":"$file","size":1400000}`, "a.pdf", content),
		step{send: "GET /instances/$order/attachments", status: 200, want: `{"items":[{"id":"$file"}]}`},
	)
	if header, _, got := s.do(step{send: "GET /attachments/$file"}); got != content || header.Get("Content-Length") != "1400000" {
		t.Errorf("got %d bytes, with the headers %v", len(got), header)
	}
}
