package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// definitionFormat is the version of how a stored model is to be read.
const definitionFormat = 1

var (
	deploymentTable = newTable("assent_deployment", "id digest deployed")
	resourceTable   = newTable("assent_resource", "deployment name seq")
	definitionTable = newTable("assent_definition", "process version serial_number name category deployment resource digest disabled deployed format")
)

// Definition is a definition with the digest of its file.
type Definition struct {
	flow.Definition
	Digest string
}

// DefinitionID makes the id of a version.
func DefinitionID(key string, version int, serial int64) flow.DefinitionID {
	return flow.DefinitionID(key + ":" + strconv.Itoa(version) + ":" + strconv.FormatInt(serial, 10))
}

// splitDefinitionID gives version 0 for text that is no id.
func splitDefinitionID(id flow.DefinitionID) (key string, version int, serial int64) {
	pieces := strings.Split(string(id), ":")
	if n := len(pieces); n >= 3 {
		key = strings.Join(pieces[:n-2], ":")
		number, _ := strconv.ParseInt(pieces[n-2], 10, 32)
		serial, _ = strconv.ParseInt(pieces[n-1], 10, 64)
		if DefinitionID(key, int(number), serial) == id {
			return key, int(number), serial
		}
	}
	return string(id), 0, 0
}

// AddDeployment stores some files.
func (b *Batch) AddDeployment(id flow.DeploymentID, digest string, at time.Time, files []flow.Resource) {
	number := ids.Parse(id).Root
	b.insert(deploymentTable, row{number, digest, millis(at)})
	for seq, file := range files {
		b.insert(resourceTable, row{number, file.Name, seq})
		b.saveContent(-number, int64(seq), file.Content)
	}
}

// AddDefinition stores a version. Of two deployments that claim the same one, the second conflicts.
func (b *Batch) AddDefinition(d Definition) {
	_, _, serial := splitDefinitionID(d.ID)
	b.insert(definitionTable, row{
		d.Key, d.Version, serial, d.Name, d.Category, ids.Parse(d.Deployment).Root, d.Resource, d.Digest, flag(d.Disabled), millis(d.Deployed), definitionFormat,
	})
}

// SetDisabled disables or enables a definition.
func (b *Batch) SetDisabled(d flow.Definition, disabled bool) {
	b.add("update assent_definition set disabled = ? where tenant = ? and process = ? and version = ?", flag(disabled), b.tenant, d.Key, d.Version)
}

const definitionColumns = "process, version, serial_number, name, category, deployment, resource, digest, disabled, deployed, format"

func scanDefinition(rows *sql.Rows, more ...any) (d Definition, err error) {
	var serial int64
	var format int
	err = rows.Scan(append([]any{
		&d.Key, &d.Version, &serial, &d.Name, &d.Category, (*string)(&d.Deployment), &d.Resource, &d.Digest, &d.Disabled, instant{&d.Deployed}, &format,
	}, more...)...)
	d.ID = DefinitionID(d.Key, d.Version, serial)
	if err == nil && format > definitionFormat {
		err = fmt.Errorf("definition %s has format %d, and this version of Assent knows only %d", d.ID, format, definitionFormat)
	}
	return d, err
}

// Definition finds a definition by its id, or the newest of a key: in the deployment, if one is given.
func (s Session) Definition(ctx context.Context, process string, deployment flow.DeploymentID) (Definition, error) {
	return s.definition(ctx, process, deployment, definitionColumns, nil)
}

// DefinitionAndUser reads in one round trip the two things that every start needs. A user who is not listed has only the id.
func (s Session) DefinitionAndUser(ctx context.Context, process, id string) (Definition, flow.User, error) {
	var data []byte
	d, err := s.definition(ctx, process, "", definitionColumns+", (select u.data from assent_user u where u.tenant = ? and u.id = ?)", []any{s.Tenant, id}, &data)
	user := flow.User{ID: id}
	if err == nil && data != nil {
		err = json.Unmarshal(data, &user)
	}
	return d, user, err
}

func (s Session) definition(ctx context.Context, process string, deployment flow.DeploymentID, columns string, args []any, more ...any) (Definition, error) {
	key, version, serial := splitDefinitionID(flow.DefinitionID(process))
	f := where("tenant = ? and process = ?", s.Tenant, key)
	if version != 0 {
		f.and("version = ? and serial_number = ?", version, serial)
	} else if deployment != "" {
		f.and("deployment = ?", ids.Parse(deployment).Root)
	}
	found, err := all(ctx, s, s.freshly("select "+columns+" from assent_definition"+f.String()+" order by version desc limit 1"), append(args, f.args...),
		func(rows *sql.Rows) (Definition, error) { return scanDefinition(rows, more...) })
	if err != nil {
		return Definition{}, err
	}
	if len(found) == 0 {
		return Definition{}, flow.ErrNotFound.Refuse("no process %.200q is deployed", process).OnField("process")
	}
	return found[0], nil
}

// Definitions lists definitions.
func (s Session) Definitions(ctx context.Context, q flow.DefinitionQuery) (flow.Page[flow.Definition], error) {
	f := where("tenant = ?", s.Tenant).equal("process", q.Key)
	if q.Latest {
		f.and("not exists (select 1 from assent_definition n where n.tenant = d.tenant and n.process = d.process and n.version > d.version)")
	}
	page, err := list[flow.Definition]{
		columns: definitionColumns, from: "assent_definition d", filter: f, order: order{columns: []string{"process", "-version"}, textFirst: true},
		scan: func(rows *sql.Rows) (flow.Definition, position, error) {
			d, err := scanDefinition(rows)
			return d.Definition, position{d.Key, -d.Version}, err
		},
	}.page(ctx, s, q.Paging)
	if err != nil || !q.WithLive {
		return page, err
	}
	live, err := s.liveByDefinition(ctx, q.Key)
	for i := range page.Items {
		page.Items[i].Live = live[page.Items[i].ID]
	}
	return page, err
}

// liveByDefinition counts what [Session.SubmittedOn] lists, for each version of a process or of all.
func (s Session) liveByDefinition(ctx context.Context, process string) (map[flow.DefinitionID]int, error) {
	f, live := where("i.ended = 0 and i.tenant = ? and i.draft = 0", s.Tenant).equal("i.process", process), map[flow.DefinitionID]int{}
	query := "select i.definition, count(*) from assent_instance i {use assent_instance_ended}" + f.String() + " group by i.definition"
	return live, s.each(ctx, query, f.args, func(rows *sql.Rows) error {
		var id flow.DefinitionID
		var count int
		err := rows.Scan(&id, &count)
		live[id] = count
		return err
	})
}

// Deployments lists deployments, newest first: all, or those with the given id or digest.
func (s Session) Deployments(ctx context.Context, id flow.DeploymentID, digest string, paging flow.Paging) (flow.Page[flow.Deployment], error) {
	f := where("tenant = ?", s.Tenant).equal("digest", digest)
	if id != "" {
		f.and("id = ?", ids.Parse(id).Root)
	}
	page, err := list[flow.Deployment]{
		columns: "id, deployed", from: "assent_deployment", filter: f, order: descending("id"),
		scan: func(rows *sql.Rows) (d flow.Deployment, _ position, err error) {
			err = rows.Scan((*string)(&d.ID), instant{&d.Deployed})
			return d, position{d.ID}, err
		},
	}.page(ctx, s, paging)
	for i := 0; i < len(page.Items) && err == nil; i++ {
		err = s.fillDeployment(ctx, &page.Items[i])
	}
	return page, err
}

func (s Session) fillDeployment(ctx context.Context, d *flow.Deployment) (err error) {
	id := []any{ids.Parse(d.ID).Root}
	if d.Resources, err = all(ctx, s, "select name from assent_resource where deployment = ? order by seq", id, column[string]); err != nil {
		return err
	}
	d.Definitions, err = all(ctx, s, "select "+definitionColumns+" from assent_definition where deployment = ? order by process", id,
		func(rows *sql.Rows) (flow.Definition, error) {
			d, err := scanDefinition(rows)
			return d.Definition, err
		})
	return err
}

// Resource reads a file of a deployment.
func (s Session) Resource(ctx context.Context, deployment flow.DeploymentID, name string) ([]byte, error) {
	id := ids.Parse(deployment).Root
	var seq int64
	found, err := s.row(ctx, s.freshly("select seq from assent_resource where deployment = ? and name = ? and tenant = ?"), []any{id, name, s.Tenant}, &seq)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, NotFound("resource", name)
	}
	content, err := s.content(ctx, -id, seq)
	if err != nil {
		return nil, err
	}
	return content, s.awaitRoom(ctx, content)
}
