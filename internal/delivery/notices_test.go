package delivery_test

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/mail"
	"net/textproto"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

const (
	publicURL = "https://approvals.example.com"
	salary    = "987654"
	raise     = `
process: raise
name: Raise
title: "Raise to ${salary}"
form: [{field: salary, type: number}]
steps:
  - {approve: boss, name: Boss, by: [bob], timeout: [{after: PT1H, do: remind}]}
  - {approve: clerk, name: Clerk, by: [li], fields: {salary: hidden}}
`
	// markup would add a header, a tag, a mention or a link wherever it did not stay text.
	markup = "<b>x</b> <!channel> <@all> <at user_id=\"all\"></at> [y](z) &\r\nBcc: eve@example.com"
)

func noticeRig(t *testing.T, options ...assent.Option) *rig {
	r := newRig(t, append(options, assent.WithPublicURL(publicURL+"/"))...)
	r.deploy(raise)
	check(t, r.Directory.PutUsers(r.ctx, flow.User{ID: "ann", Name: "Ann Lee", Email: "ann@example.com"},
		flow.User{ID: "bob", Name: "Bob Chen", Email: "bob@example.com", Groups: []string{"hr"}},
		flow.User{ID: "li", Name: "李雷", Email: "li@example.com", Language: "zh", Groups: []string{"hr"}}, flow.User{ID: "cy", Groups: []string{"hr"}}))
	return r
}

func (r *rig) startRaise() flow.Result {
	return must(r.Instances.Start(r.ctx, flow.Start{Process: "raise", By: "ann", Variables: flow.Variables{"salary": flow.Number(salary)}}))(r.t)
}

func TestNoticesInTheConsole(t *testing.T) {
	r := noticeRig(t)
	started := r.startRaise()
	r.clock.Advance(time.Hour)
	check(t, r.Jobs.Drain(r.ctx))
	must(r.Instances.Urge(r.ctx, started.ID, flow.Action{By: "ann", Comment: "Soon"}))(t)
	must(r.Tasks.Return(r.ctx, started.Tasks[0].ID, flow.Return{By: "bob", Comment: "Why?"}))(t)
	again := must(r.Instances.Resubmit(r.ctx, started.ID, flow.Submission{By: "ann"}))(t)
	clerk := must(r.Tasks.Approve(r.ctx, again.Tasks[0].ID, byBob))(t).Tasks[0].ID
	must(r.Instances.Copy(r.ctx, started.ID, flow.Sharing{By: "li", Users: []string{"cy"}}))(t)
	must(r.Tasks.Approve(r.ctx, clerk, flow.Decision{By: "li"}))(t)
	const title = "Raise to " + salary
	for user, want := range map[string]string{
		"ann": "result approved " + title + "|return Why? " + title, "li": "task", "cy": "copy",
		"bob": "task " + title + "|urge Soon " + title + "|reminder " + title + "|task " + title,
	} {
		var got []string
		for _, n := range must(r.As(user).Notices.List(r.ctx, user, flow.NoticeQuery{}))(t).Items {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(n.Kind, n.Outcome, n.Comment, n.Title)), " "))
		}
		same(t, user+"'s notices", strings.Join(got, "|"), want)
	}
	newest := must(r.Notices.List(r.ctx, "bob", flow.NoticeQuery{Paging: flow.Paging{Limit: 1}}))(t).Items[0]
	same(t, "the link", newest.Path(), "/tasks/"+string(again.Tasks[0].ID))
	enginetest.Refused(r.As("li").Notices.List(r.ctx, "bob", flow.NoticeQuery{}))(t, flow.ErrForbidden)
}

// unread spells how many unread notices each of some people has.
func (r *rig) unread(users ...string) string {
	var counts []int
	for _, user := range users {
		counts = append(counts, must(r.Notices.Unread(r.ctx, user))(r.t))
	}
	return strings.Trim(fmt.Sprint(counts), "[]")
}

func TestMarkingNoticesAsRead(t *testing.T) {
	r := noticeRig(t)
	r.startRaise()
	r.startRaise()
	must(r.Instances.Copy(r.ctx, r.startRaise().ID, flow.Sharing{By: "bob", Users: []string{"cy"}}))(t)
	newest := must(r.Notices.List(r.ctx, "bob", flow.NoticeQuery{}))(t).Items[0]
	check(t, r.Notices.MarkRead(r.ctx, "li", newest.ID))
	same(t, "after someone else marked it", r.unread("bob"), "3")
	check(t, r.Notices.MarkRead(r.ctx, "bob", newest.ID))
	same(t, "after marking one", r.unread("bob"), "2")
	check(t, r.Notices.MarkRead(r.ctx, "bob"))
	same(t, "after marking all", r.unread("bob", "cy"), "0 1")
}

func TestANoticeIsReadOnceItAsksForNothing(t *testing.T) {
	r := noticeRig(t)
	unread := func(when, want string) {
		t.Helper()
		same(t, "unread by ann, bob, li and cy "+when, r.unread("ann", "bob", "li", "cy"), want)
	}
	now := r.clock.Now()
	check(t, r.Directory.SetStandIn(r.ctx, flow.StandIn{Holder: "bob", StandIn: "cy", From: now, Until: now.Add(time.Hour)}))
	first, second := r.startRaise(), r.startRaise()
	must(r.Instances.Urge(r.ctx, first.ID, flow.Action{By: "ann"}))(t)
	unread("at first", "0 3 0 3")
	must(r.Tasks.Return(r.ctx, first.Tasks[0].ID, flow.Return{By: "bob"}))(t)
	unread("after a return", "1 1 0 1")
	must(r.Instances.Resubmit(r.ctx, first.ID, flow.Submission{By: "ann"}))(t)
	unread("after resubmitting", "0 2 0 2")
	must(r.Instances.Withdraw(r.ctx, first.ID, flow.Action{By: "ann"}))(t)
	unread("after a withdrawal", "0 1 0 1")
	must(r.Tasks.Delegate(r.ctx, second.Tasks[0].ID, flow.Referral{By: "bob", To: "li"}))(t)
	unread("while advice is awaited", "0 0 1 0")
	must(r.Tasks.Approve(r.ctx, must(r.Tasks.Inbox(r.ctx, "li"))(t).Items[0].ID, flow.Decision{By: "li"}))(t)
	unread("after the advice", "0 1 0 1")
	clerk := must(r.Tasks.Approve(r.ctx, second.Tasks[0].ID, byBob))(t).Tasks[0].ID
	unread("after an approval", "0 0 1 0")
	must(r.Tasks.Approve(r.ctx, clerk, flow.Decision{By: "li"}))(t)
	unread("at the end", "1 0 0 0")
}

func TestANoticeIsReadWhenItsTaskIsGivenBack(t *testing.T) {
	r := noticeRig(t)
	r.deploy(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"><process id="filing">
		<startEvent id="start"/><sequenceFlow id="on" sourceRef="start" targetRef="file"/>
		<userTask id="file" flowable:assignee="bob" flowable:candidateGroups="hr"/></process></definitions>`)
	r.deploy(`{process: p, steps: [{call: c, process: filing}]}`)
	task := must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann"}))(t).Tasks[0].ID
	same(t, "while it is his", r.unread("bob"), "1")
	must(r.Tasks.Unclaim(r.ctx, task, "bob"))(t)
	same(t, "afterwards", r.unread("bob"), "0")
}

// postOffice is an SMTP server.
type postOffice struct {
	address string
	busy    atomic.Bool // it turns away mail to li
	guard   sync.Mutex
	letters map[string][]string // by receiver
}

func newPostOffice(t *testing.T) *postOffice {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { check(t, listener.Close()) })
	p := &postOffice{address: listener.Addr().String(), letters: map[string][]string{}}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go p.serve(textproto.NewConn(conn))
		}
	}()
	return p
}

func (p *postOffice) serve(conn *textproto.Conn) {
	defer conn.Close() //nolint:errcheck // the client has its answers
	var to string
	for answer := "220 ready"; conn.PrintfLine("%s", answer) == nil; {
		line, err := conn.ReadLine()
		switch answer = "250 ok"; {
		case err != nil:
			return
		case strings.HasPrefix(line, "RCPT TO:<"):
			if to, _, _ = strings.Cut(line[9:], "@"); to == "li" && p.busy.Load() {
				answer = "451 try later"
			}
		case line == "DATA":
			_ = conn.PrintfLine("354 go on")
			text, _ := conn.ReadDotBytes()
			p.guard.Lock()
			p.letters[to] = append(p.letters[to], string(text))
			p.guard.Unlock()
		case line == "QUIT":
			answer = "221 bye"
		}
	}
}

// take returns the subject, plain text and HTML of the one letter that someone has been sent.
func (p *postOffice) take(t *testing.T, to string) (subject, plain, html string) {
	t.Helper()
	p.guard.Lock()
	defer p.guard.Unlock()
	same(t, "letters to "+to, len(p.letters[to]), 1)
	m := must(mail.ReadMessage(strings.NewReader(p.letters[to][0])))(t)
	delete(p.letters, to)
	same(t, "Bcc", m.Header.Get("Bcc"), "")
	_, parameters, err := mime.ParseMediaType(m.Header.Get("Content-Type"))
	check(t, err)
	parts := multipart.NewReader(m.Body, parameters["boundary"])
	next := func() string { return string(must(io.ReadAll(must(parts.NextPart())(t)))(t)) }
	return must(new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")))(t), next(), next()
}

func TestMail(t *testing.T) {
	office := newPostOffice(t)
	r := noticeRig(t, assent.WithMail("smtp://"+office.address+"?tls=off", "Approvals <approvals@example.com>"))
	r.subscribe(flow.Subscriber{Name: "mail", Email: &flow.Email{}})
	started := r.startRaise()
	r.after(0)
	subject, plain, _ := office.take(t, "bob")
	same(t, "bob's letter", plain, subject+"\n\nProcess: Raise\nApplicant: Ann Lee\nStep: Boss\n\n"+publicURL+"/tasks/"+string(started.Tasks[0].ID)+"\n")
	same(t, "its subject", subject, "New task: Raise to "+salary)

	clerk := must(r.Tasks.Approve(r.ctx, started.Tasks[0].ID, byBob))(t).Tasks[0].ID
	r.after(0)
	subject, plain, html := office.take(t, "li")
	same(t, "li's subject", subject, "新的待办：Raise")
	same(t, "it shows the salary", strings.Contains(plain+html, "Raise to"), false)

	must(r.Tasks.Reject(r.ctx, clerk, flow.Decision{By: "li", Comment: markup}))(t)
	r.after(0)
	subject, plain, html = office.take(t, "ann")
	same(t, "ann's subject", subject, "Rejected: Raise to "+salary)
	if !strings.Contains(plain, "<b>x</b>") || !strings.Contains(html, "&lt;b&gt;x") || !strings.Contains(html, `href="`+publicURL+"/requests/"+string(started.ID)) {
		t.Fatalf("the letter is\n%s\n%s", plain, html)
	}

	// A plain process mails a group, and a retry reaches only whom the first attempt did not.
	must(r.Definitions.Deploy(r.ctx, enginetest.Model("plain", enginetest.Line(`<userTask id="A" f:candidateGroups="hr"/>`))))(t)
	office.busy.Store(true)
	id := must(r.Instances.Start(r.ctx, flow.Start{Process: "plain", Title: markup}))(t).ID
	r.after(0)
	office.busy.Store(false)
	r.after(time.Second)
	same(t, "the states", r.states(id), "succeeded(succeeded/2)")
	office.take(t, "bob")
	office.take(t, "li")

	check(t, r.Instances.Delete(r.ctx, r.startRaise().ID, ""))
	r.after(0)
	same(t, "letters about a deleted request", len(office.letters), 0)
}

func TestAStandInIsToldOfTheHoldersTasks(t *testing.T) {
	office := newPostOffice(t)
	r := noticeRig(t, assent.WithMail("smtp://"+office.address+"?tls=off", "approvals@example.com"))
	r.subscribe(flow.Subscriber{Name: "mail", Email: &flow.Email{}})
	now := r.clock.Now()
	for standIn, from := range map[string]time.Time{"li": now, "ann": now, "cy": now.Add(time.Hour)} {
		check(t, r.Directory.SetStandIn(r.ctx, flow.StandIn{Holder: "bob", StandIn: standIn, From: from, Until: from.Add(time.Hour)}))
	}
	r.startRaise()
	r.after(0)
	for user, want := range map[string]int{"bob": 1, "li": 1, "ann": 0, "cy": 0} {
		same(t, user+"'s notices", must(r.Notices.Unread(r.ctx, user))(t), want)
	}
	office.take(t, "bob")
	office.take(t, "li")
	same(t, "other letters", len(office.letters), 0)
}

func TestMailIsNotSentInTheClearUnlessAsked(t *testing.T) {
	office := newPostOffice(t)
	r := noticeRig(t, assent.WithMail("smtp://"+office.address, "approvals@example.com"))
	r.subscribe(flow.Subscriber{Name: "mail", Email: &flow.Email{}})
	r.start()
	r.after(0)
	if failure := r.events(flow.EventQuery{})[0].Deliveries[0].Error; !strings.Contains(failure, "STARTTLS") {
		t.Fatalf("the error is %q", failure)
	}
}

// bot answers as its maker's does, and returns the text that the group would see.
func bot(kind flow.ChatKind, secret string, r request) (answer, text string) {
	var m struct {
		Msgtype, Timestamp, Sign string
		MsgType                  string `json:"msg_type"`
		Content                  struct{ Text string }
		Text                     json.RawMessage
		Blocks                   []struct{ Text struct{ Type, Text string } }
	}
	var inner struct{ Content string }
	_ = json.Unmarshal([]byte(r.body), &m)
	_ = json.Unmarshal(m.Text, &inner)
	recent := func(timestamp string, unit time.Duration) bool {
		n, _ := strconv.ParseInt(timestamp, 10, 64)
		return time.Since(time.Unix(0, n*int64(unit))).Abs() < time.Hour
	}
	query := r.URL.Query()
	switch timestamp := query.Get("timestamp"); {
	case query.Get("key") != "hush":
		return `{"errcode":93000,"errmsg":"invalid webhook url"}`, ""
	case kind == flow.DingTalk && (!recent(timestamp, time.Millisecond) || query.Get("sign") != mac(secret, timestamp+"\n"+secret)):
		return `{"errcode":310000,"errmsg":"sign not match"}`, ""
	case kind == flow.Feishu && (!recent(m.Timestamp, time.Second) || m.Sign != mac(m.Timestamp+"\n"+secret, "")):
		return `{"code":19021,"msg":"sign match fail"}`, ""
	case kind == flow.Feishu && m.MsgType == "text":
		return `{"code":0,"msg":"success"}`, m.Content.Text
	case kind == flow.Slack && len(m.Blocks) == 2 && m.Blocks[0].Text.Type == "plain_text":
		return "ok", m.Blocks[0].Text.Text + strings.Trim(m.Blocks[1].Text.Text, "<>")
	case m.Msgtype == "text" && len(inner.Content) <= 2048:
		return `{"errcode":0,"errmsg":"ok"}`, inner.Content
	}
	return `{"errcode":40008,"errmsg":"invalid message type"}`, ""
}

func TestChatBots(t *testing.T) {
	for kind, secret := range map[flow.ChatKind]string{flow.DingTalk: "SEC1", flow.Feishu: "sec2", flow.WeCom: "", flow.Slack: ""} {
		t.Run(string(kind), func(t *testing.T) {
			r, shown := noticeRig(t), make(chan string, 10)
			h := newHook(t, func(w http.ResponseWriter, got request) {
				answer, text := bot(kind, secret, got)
				if _, _ = io.WriteString(w, answer); text != "" {
					shown <- text
				}
			})
			made := r.subscribe(flow.Subscriber{Name: "group", Chat: &flow.ChatBot{Kind: kind, URL: h.URL + "/send?key=hush", Secret: secret}})
			same(t, "what is shown of it", *made.Chat, flow.ChatBot{Kind: kind, URL: h.URL})
			must(r.Subscribers.Put(r.ctx, made))(t)
			expect := func(id flow.InstanceID, has ...string) {
				t.Helper()
				r.after(0)
				same(t, "messages, with the states "+r.states(id), len(shown), 1)
				text := <-shown
				for _, part := range has {
					if !strings.Contains(text, part) || strings.Contains(text, "Raise to") || strings.Contains(text, "<") || kind != flow.Slack && strings.Contains(text, "@") {
						t.Fatalf("want %q, and no salary or markup, in:\n%s", part, text)
					}
				}
			}
			started := r.startRaise()
			expect(started.ID, "New task: Raise\nFor: Bob Chen", publicURL+"/tasks/"+string(started.Tasks[0].ID))
			clerk := must(r.Tasks.Approve(r.ctx, started.Tasks[0].ID, byBob))(t).Tasks[0].ID
			expect(started.ID, "接收人：李雷")
			must(r.Tasks.Reject(r.ctx, clerk, flow.Decision{By: "li", Comment: "Raise to less"}))(t)
			expect(started.ID, "Rejected: Raise\n", publicURL+"/requests/"+string(started.ID))
			expect(must(r.Instances.Start(r.ctx, flow.Start{Process: "hr-leave", Title: markup}))(t).ID, "[y](z)")

			if secret != "" {
				made.Chat.Secret = "wrong"
				must(r.Subscribers.Put(r.ctx, made))(t)
				id := r.start().ID
				r.after(0)
				same(t, "a refusal that came with 200", r.states(id), "waiting(waiting/1)")
			}
		})
	}
}

func TestMailKeepsAFieldHiddenThatANewVersionDropped(t *testing.T) {
	office := newPostOffice(t)
	r := noticeRig(t, assent.WithMail("smtp://"+office.address+"?tls=off", "approvals@example.com"))
	started := r.startRaise()
	r.deploy("process: raise\nname: Raise\ntitle: Raise to ${salary}\nsteps: [{approve: boss, by: [bob]}, {approve: clerk, by: [li]}]")
	must(r.Instances.Move(r.ctx, flow.Move{To: "raise", Instances: []flow.InstanceID{started.ID}}))(t)
	same(t, "its version", must(r.Instances.Get(r.ctx, started.ID))(t).Definition, must(r.Definitions.Get(r.ctx, "raise"))(t).ID)
	r.subscribe(flow.Subscriber{Name: "mail", Email: &flow.Email{}})
	must(r.Tasks.Approve(r.ctx, started.Tasks[0].ID, byBob))(t)
	r.after(0)
	subject, _, _ := office.take(t, "li")
	same(t, "li's subject", subject, "新的待办：Raise")
}
