package process

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assent-bpm/assent/internal/model"
)

// label gives an instance that is submitted its title and number.
func (in *Instance) label(root *Execution) (err error) {
	p, policy := root.Process, root.policy()
	if p.Titled = p.Titled || p.Title == "" && policy.Title != nil; p.Titled {
		if p.Title, err = in.title(root); err != nil {
			return err
		}
	}
	if policy.Number == nil || p.Number != "" || in.ahead != nil {
		return nil
	}
	today := in.world.Now().In(in.world.Zone())
	before, after := spell(policy.Number.Before, today), spell(policy.Number.After, today)
	count, err := in.world.NextNumber(before + "{}" + after)
	p.Number = fmt.Sprintf("%s%0*d%s", before, policy.Number.Digits, count, after)
	return err
}

func spell(parts []model.NumberPart, day time.Time) string {
	var text strings.Builder
	for _, part := range parts {
		if part.IsDate {
			part.Text = day.Format(part.Text)
		}
		text.WriteString(part.Text)
	}
	return text.String()
}

// title never holds up a request for want of data: what is missing is left out.
func (in *Instance) title(root *Execution) (string, error) {
	at := in.at(root)
	at.lenient = true
	in.titling = true
	title, err := at.text("title", root.policy().Title)
	in.titling = false
	if _, byHost := errors.AsType[hostError](err); byHost {
		return "", err
	}
	return excerpt(strings.TrimSpace(title)), nil
}

// retitle keeps a title true to the variables.
func (in *Instance) retitle(root *Execution) error {
	if !root.Process.Titled || in.titling {
		return nil
	}
	title, err := in.title(root)
	if err == nil && title != root.Process.Title {
		root.Process.Title = title
		in.record(in.instanceEvent(root, in.status(root)))
	}
	return err
}
