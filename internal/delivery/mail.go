package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	netmail "net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/directory"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Mailer is a mail server, and whom mail is from.
type Mailer struct {
	host, from string
	options    []mail.Option
}

// NewMailer reads an address such as smtp://user:password@host:587, which must offer STARTTLS
// unless it ends in ?tls=off, or smtps://host for TLS from the start.
func NewMailer(server, from string) (*Mailer, error) {
	address, err := url.Parse(server)
	if err != nil || address.Hostname() == "" || address.Scheme != "smtp" && address.Scheme != "smtps" ||
		address.RawQuery != "" && (address.RawQuery != "tls=off" || address.Scheme != "smtp") {
		return nil, errors.New("the mail server must be like smtp://user:password@host:587, smtps://host:465 or smtp://host:25?tls=off")
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		return nil, fmt.Errorf("mail must be from an address like approvals@example.com, and not %.80q", from)
	}
	m, port := &Mailer{host: address.Hostname(), from: from}, "587"
	if address.Scheme == "smtps" {
		m.options, port = append(m.options, mail.WithSSL()), "465"
	} else if address.RawQuery != "" {
		m.options, port = append(m.options, mail.WithTLSPolicy(mail.NoTLS)), "25"
	}
	number, _ := strconv.Atoi(cmp.Or(address.Port(), port)) // the client refuses one out of range
	m.options = append(m.options, mail.WithPort(number))
	if password, has := address.User.Password(); has {
		m.options = append(m.options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(address.User.Username()), mail.WithPassword(password))
	}
	_, err = mail.NewClient(m.host, m.options...)
	return m, err
}

// mail sends a notice to each of its people who has an address. The delivery keeps who has had it, so a retry reaches only the rest.
func (r *Relay) mail(ctx context.Context, s store.Subscriber, d *store.Delivery) error {
	l, err := r.open(ctx, s.Tenant, d)
	if err != nil {
		return err
	}
	var served []string
	_ = json.Unmarshal([]byte(d.Target), &served) // it is empty at first
	defer func() {
		text, _ := json.Marshal(served) // strings always encode
		d.Target = string(text)
	}()
	receivers, err := l.receivers(ctx, served)
	if err != nil || len(receivers) == 0 {
		return err
	}
	var messages []*mail.Msg
	for _, user := range receivers {
		m, err := r.compose(ctx, l, user, s.Email.Language, d.Event)
		if err != nil {
			return err
		}
		messages = append(messages, m)
	}
	if erased, err := l.erased(ctx); erased || err != nil { // only now, since it may have gone while what it hides was read
		return err
	}
	client, hangUp, err := r.Mail.dial(ctx)
	if err != nil {
		return err
	}
	defer hangUp()
	for i, m := range messages {
		if failure := client.Send(m); failure != nil && !m.IsDelivered() {
			err = cmp.Or(err, fmt.Errorf("mailing %s: %w", receivers[i].ID, failure))
		} else {
			served = append(served, receivers[i].ID)
		}
	}
	return err
}

func (m *Mailer) dial(ctx context.Context) (_ *mail.Client, hangUp func(), _ error) {
	client, err := mail.NewClient(m.host, m.options...)
	if err == nil {
		err = client.DialWithContext(ctx)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reaching the mail server %s: %w", m.host, err)
	}
	return client, func() { _ = client.Close() }, nil // what it has taken, it has taken
}

func (l letter) receivers(ctx context.Context, served []string) (receivers []flow.User, _ error) {
	for _, id := range l.Users {
		receivers = append(receivers, l.people[id])
	}
	standIns, err := l.standIns(ctx)
	if err != nil {
		return nil, err
	}
	receivers = append(receivers, standIns...)
	for _, group := range l.Groups {
		members, err := l.directory.Members(ctx, l.caller.Tenant, flow.OfGroup, group)
		if err != nil {
			return nil, err
		}
		receivers = append(receivers, members...)
	}
	done := map[string]bool{}
	for _, id := range served {
		done[id] = true
	}
	return slices.DeleteFunc(receivers, func(u flow.User) bool {
		_, unusable := netmail.ParseAddress(u.Email)
		skip := done[u.ID] || u.Disabled || unusable != nil
		done[u.ID] = true
		return skip
	}), nil
}

// standIns are those who can decide the task for its holder now.
func (l letter) standIns(ctx context.Context) ([]flow.User, error) {
	holder, has := l.Holder()
	if !has {
		return nil, nil
	}
	now := l.caller.Now()
	periods, err := l.caller.Session().StandIns(ctx, holder, now)
	var people []string
	for _, period := range periods {
		if period.Holder == holder && !period.From.After(now) && period.StandIn != l.Applicant {
			people = append(people, period.StandIn)
		}
	}
	if err != nil || len(people) == 0 {
		return nil, err
	}
	return l.directory.Users(ctx, l.caller.Tenant, people)
}

var page = template.Must(template.New("").Parse(
	`<h3>{{.Heading}}</h3><p>{{range .Lines}}{{.}}<br>{{end}}</p><p><a href="{{.Link}}">{{.Open}}</a></p>`))

func (r *Relay) compose(ctx context.Context, l letter, to flow.User, fallback string, event flow.EventID) (*mail.Msg, error) {
	if l.Guarded && to.ID != l.Applicant {
		session, root := l.caller.Session(), ids.Parse(l.Instance).Root
		holders, err := session.StandsFor(ctx, to.ID, r.engine.Now())
		if err != nil {
			return nil, err
		}
		hidden, err := session.Hidden(ctx, []int64{root}, to.ID, holders)
		if err != nil {
			return nil, err
		}
		if slices.Contains(hidden[root], process.TitleField) {
			l.Title = ""
		}
	}
	words, m := l.word(languageOf(to.Language, fallback)), mail.NewMsg(mail.WithNoDefaultUserAgent())
	m.Subject(words.Heading)
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	public, _ := url.Parse(r.PublicURL) // it was checked
	// The id is the same on every attempt, so a mailbox can drop a repeat.
	m.SetMessageIDWithValue(fmt.Sprintf("%s.%.12s@%s", event, directory.Digest(to.ID), public.Hostname()))
	m.SetBodyString(mail.TypeTextPlain, words.Heading+"\n\n"+strings.Join(words.Lines, "\n")+"\n\n"+words.Link+"\n")
	return m, cmp.Or(m.From(r.Mail.from), m.To(to.Email), m.AddAlternativeHTMLTemplate(page, words))
}
