package delivery

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

type object = map[string]any

// chats make the address and body of a message, each in a form of its maker's that has no markup.
var chats = map[flow.ChatKind]func(bot flow.ChatBot, m message, now time.Time) (string, object){
	flow.DingTalk: dingTalk, flow.WeCom: weCom, flow.Feishu: feishu, flow.Slack: slack,
}

// chat posts a notice to a group. Many read it, so it has no comment, and no title that could show a hidden field.
func (r *Relay) chat(ctx context.Context, s store.Subscriber, d *store.Delivery) error {
	l, err := r.open(ctx, s.Tenant, d)
	if err != nil {
		return err
	}
	if erased, err := l.erased(ctx); erased || err != nil {
		return err
	}
	if l.Comment = ""; l.Guarded {
		l.Title = ""
	}
	var names []string
	choices := []string{s.Chat.Language}
	for _, id := range l.Users {
		names, choices = append(names, l.name(id)), append(choices, l.people[id].Language)
	}
	address, payload := chats[s.Chat.Kind](*s.Chat, l.word(languageOf(choices...), slices.Concat(names, l.Groups)...), time.Now())
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	_, answer, err := r.post(ctx, address, http.Header{"Content-Type": {"application/json; charset=utf-8"}}, body)
	if err != nil || s.Chat.Kind == flow.Slack {
		return err
	}
	// The others answer 200 also when they refuse.
	var verdict struct{ Errcode, Code int }
	if json.Unmarshal(answer, &verdict) != nil || verdict.Errcode != 0 || verdict.Code != 0 {
		return fmt.Errorf("the bot answered %s", quote(answer, address))
	}
	return nil
}

// noMentions swaps the signs of a mention or a tag for their full-width look-alikes, since these chats have no escape for them.
var noMentions = strings.NewReplacer("@", "＠", "<", "＜", ">", "＞")

func (m message) plain() string {
	return noMentions.Replace(m.Heading+"\n"+strings.Join(m.Lines, "\n")) + "\n" + m.Link
}

func sign(key, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func dingTalk(bot flow.ChatBot, m message, now time.Time) (string, object) {
	address, _ := url.Parse(bot.URL) // it was checked
	if bot.Secret != "" {
		query, timestamp := address.Query(), strconv.FormatInt(now.UnixMilli(), 10)
		query.Set("timestamp", timestamp)
		query.Set("sign", sign(bot.Secret, timestamp+"\n"+bot.Secret))
		address.RawQuery = query.Encode()
	}
	return address.String(), object{"msgtype": "text", "text": object{"content": m.plain()}}
}

func weCom(bot flow.ChatBot, m message, _ time.Time) (string, object) {
	const mostBytes = 2048
	for len(m.plain()) > mostBytes && len(m.Lines) > 0 {
		m.Lines = m.Lines[:len(m.Lines)-1]
	}
	return bot.URL, object{"msgtype": "text", "text": object{"content": m.plain()}}
}

func feishu(bot flow.ChatBot, m message, now time.Time) (string, object) {
	body := object{"msg_type": "text", "content": object{"text": m.plain()}}
	if bot.Secret != "" {
		timestamp := strconv.FormatInt(now.Unix(), 10)
		body["timestamp"], body["sign"] = timestamp, sign(timestamp+"\n"+bot.Secret, "")
	}
	return bot.URL, body
}

var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slack(bot flow.ChatBot, m message, _ time.Time) (string, object) {
	text := slackText.Replace(m.Heading + "\n" + strings.Join(m.Lines, "\n"))
	return bot.URL, object{"text": slackText.Replace(m.Heading), "mrkdwn": false, "blocks": []object{
		{"type": "section", "text": object{"type": "plain_text", "text": text, "emoji": false}},
		{"type": "section", "text": object{"type": "mrkdwn", "text": "<" + m.Link + "|" + m.Open + ">"}},
	}}
}
