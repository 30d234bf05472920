package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// candidate is a process of a deployment, with the version that it would follow.
type candidate struct {
	model  *model.Process
	file   string
	digest string
	latest store.Definition
}

func (c candidate) changed() bool { return c.digest != c.latest.Digest }

// pinsCalls reports whether it calls the versions that were deployed with it.
func (c candidate) pinsCalls() bool {
	for node := range c.model.All() {
		if node.Call != nil && node.Call.SameDeployment {
			return true
		}
	}
	return false
}

// Deploy publishes the processes of some files, all or none.
func (c Caller) Deploy(ctx context.Context, files []flow.Resource, served Served) (flow.Deployment, error) {
	r, unfit := c.prepare(ctx, files, served)
	// The check and what it makes of the files depend on the catalogue, which may change before a request is sent again.
	return Do(ctx, c, Named("deploy", digestOf(files...)), func(u *Unit) (flow.Deployment, error) {
		if unfit != nil {
			return flow.Deployment{}, unfit
		}
		deployment, err := u.deploy(r.files, r.digest, r.candidates)
		deployment.Warnings = r.warnings
		return deployment, err
	})
}

// release is some files that have passed the check, with the BPMN that was made of them.
type release struct {
	files      []flow.Resource
	digest     string
	candidates []candidate
	warnings   flow.Problems
}

func (c Caller) prepare(ctx context.Context, files []flow.Resource, served Served) (release, error) {
	models, problems, err := c.Check(ctx, files, served)
	if err != nil {
		return release{}, err
	}
	if problems.Fatal() {
		return release{}, refusal(flow.ErrInvalid, problems)
	}
	r := release{files: slices.Clone(files), warnings: problems}
	for _, m := range models {
		if !slices.ContainsFunc(r.files, func(file flow.Resource) bool { return file.Name == m.BPMN.Name }) {
			r.files = append(r.files, m.BPMN)
		}
		digest := digestOf(flow.Resource{Content: m.BPMN.Content})
		for _, p := range m.Processes {
			r.candidates = append(r.candidates, candidate{model: p, file: m.BPMN.Name, digest: digest})
		}
	}
	r.digest = digestOf(r.files...)
	return r, nil
}

func digestOf(files ...flow.Resource) string {
	hash := sha256.New()
	for _, file := range files {
		_, _ = fmt.Fprintf(hash, "%q %d\n%s", file.Name, len(file.Content), file.Content) // a hash takes all
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (u *Unit) deploy(files []flow.Resource, digest string, candidates []candidate) (d flow.Deployment, err error) {
	for i, c := range candidates {
		if candidates[i].latest, err = u.Session.Definition(u.ctx, c.model.Key, ""); unlessMissing(err) != nil {
			return d, err
		}
	}
	anyChanged := slices.ContainsFunc(candidates, candidate.changed)
	together := anyChanged && slices.ContainsFunc(candidates, candidate.pinsCalls)
	if d, err = u.deployment(files, digest, anyChanged); err != nil {
		return d, err
	}
	d.Definitions = nil
	var types model.NodeTypes
	for _, c := range candidates {
		types.Add(c.model.Types)
		definition := c.latest
		if c.changed() || together {
			version := c.latest.Version + 1
			definition = store.Definition{Digest: c.digest, Definition: flow.Definition{
				ID: store.DefinitionID(c.model.Key, version, ids.New()), Key: c.model.Key, Version: version, Name: c.model.Name,
				Category: c.model.Category, Deployment: d.ID, Resource: c.file, Deployed: u.At,
			}}
			starts, err := u.startEvents(&process.Definition{Definition: definition.Definition, Model: c.model}, candidates)
			if err != nil {
				return d, err
			}
			u.Batch.AddDefinition(definition)
			u.Batch.AddNodes(definition.Definition, c.model)
			u.Batch.ReplaceStarts(c.model.Key, starts)
		}
		d.Definitions = append(d.Definitions, definition.Definition)
	}
	return d, u.register(types)
}

// deployment stores the files, unless they publish nothing and are there already.
func (u *Unit) deployment(files []flow.Resource, digest string, publishes bool) (flow.Deployment, error) {
	if !publishes {
		same, err := u.Session.Deployments(u.ctx, "", digest, flow.Paging{Limit: 1})
		if err != nil {
			return flow.Deployment{}, err
		}
		if len(same.Items) > 0 {
			return same.Items[0], nil
		}
	}
	d := flow.Deployment{ID: flow.DeploymentID(ids.Key{Root: ids.New()}.String()), Deployed: u.At}
	for _, file := range files {
		d.Resources = append(d.Resources, file.Name)
	}
	u.Batch.AddDeployment(d.ID, digest, u.At, files)
	return d, nil
}

func (u *Unit) startEvents(definition *process.Definition, deployed []candidate) (events []store.StartEvent, err error) {
	for _, node := range definition.Model.Root.Starts() {
		if node.Event == nil {
			continue
		}
		e := store.StartEvent{Process: definition.Key, Definition: definition.ID, Node: node.ID, Kind: string(node.Event.Trigger)}
		var firing process.Firing
		if e.Name, firing, err = process.StartOf(world{u}, definition, node); err == nil && node.Is(model.Message) {
			err = u.mustOwnMessage(e, deployed)
		}
		if cause, refused := errors.AsType[*flow.Error](err); refused {
			return nil, refusal(flow.ErrInvalid, flow.Problems{{File: definition.Resource, Line: node.Line, Element: node.ID, Message: cause.Message}})
		}
		if e.Due = firing.Due; err == nil {
			e.Payload, err = json.Marshal(startTimer{definition.ID, firing})
		}
		if err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, nil
}

// mustOwnMessage refuses a message start event that would make a message start two processes.
func (u *Unit) mustOwnMessage(e store.StartEvent, deployed []candidate) error {
	stored, err := u.Session.MessageStarts(u.ctx, e.Name)
	owners := map[string]bool{}
	for _, other := range stored {
		owners[other.Process] = true
	}
	for _, c := range deployed {
		owners[c.model.Key] = slices.ContainsFunc(c.model.Root.Starts(), func(start *model.Node) bool {
			return start.Is(model.Message) && start.Event.Name.Source() == e.Name
		})
	}
	for other, owns := range owners {
		if owns && other != e.Process {
			return flow.ErrInvalid.Refuse("startEvent %q: the message %q already starts the process %q", e.Node, e.Name, other)
		}
	}
	return err
}
