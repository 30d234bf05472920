package store_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/dburl"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

func TestVersions(t *testing.T) {
	t.Parallel()
	ctx, e := t.Context(), open(t, nil)
	picture := bytes.Repeat([]byte{0, 0xff, '\''}, 1<<20)
	files := models(leave, Model("trip", Line(byHR)), assent.Bytes("图.png", picture))
	first := Must(e.Definitions.Deploy(ctx, files...))(t)
	equal(t, "the same files again", Must(e.Definitions.Deploy(ctx, files...))(t).ID, first.ID)
	equal(t, "the picture", bytes.Equal(Must(e.Definitions.Resource(ctx, first.ID, "图.png"))(t), picture), true)
	old := start(t, e, leaveFor("bob"))

	outcomes(t, together(t, 8, func(i int) error {
		return failure(e.Definitions.Deploy(ctx, Model("leave", Line(fmt.Sprintf(`<userTask id="new" name="%d"/>`, i)))))
	}), map[flow.Kind]int{"": 8})
	for query, want := range map[flow.DefinitionQuery]string{
		{}: "leave9 leave8 leave7 leave6 leave5 leave4 leave3 leave2 leave1 trip1", {Latest: true}: "leave9 trip1", {Key: "trip"}: "trip1",
	} {
		found := paged(t, 1, func(p flow.Paging) (flow.Page[flow.Definition], error) {
			query.Paging = p
			return e.Definitions.List(ctx, query)
		})
		equal(t, "definitions", strings.Join(each(found, func(d flow.Definition) string { return fmt.Sprint(d.Key, d.Version) }), " "), want)
	}
	deployments := paged(t, 4, func(p flow.Paging) (flow.Page[flow.Deployment], error) { return e.Definitions.Deployments(ctx, p) })
	equal(t, "deployments", len(deployments), 9)
	same(t, "the oldest's files", deployments[8].Resources, []string{"leave.bpmn", "trip.bpmn", "图.png"})
	same(t, "its definitions", deployments[8].Definitions, first.Definitions)

	same(t, "a new instance", nodes(start(t, e, leaveFor("bob")).Tasks), []string{"new"})
	Must(e.Definitions.SetDisabled(ctx, "leave", true))(t)
	Refused(e.Instances.Start(ctx, leaveFor("bob")))(t, flow.ErrState)
	same(t, "an old instance", nodes(complete(t, e, old.Tasks[0]).Tasks), []string{"file"})
	same(t, "an old version", nodes(start(t, e, flow.Start{Process: string(old.Definition), Variables: flow.Variables{"boss": "b"}}).Tasks), []string{"approve"})
}

func TestServersMigrateTogether(t *testing.T) {
	t.Parallel()
	address := Address(t)
	database := Must(dburl.Parse(address))(t)
	outcomes(t, together(t, 4, func(int) error {
		e, err := assent.Open(t.Context(), database)
		if err != nil {
			return err
		}
		return e.Close()
	}), map[flow.Kind]int{"": 4})
	equal(t, "versions", rowCounts(t, Connect(t, address))["assent_schema"], 1)
}

func TestPrintedMigrationsAndNewerFormats(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), Address(t)
	database, db := Must(dburl.Parse(address))(t), Connect(t, address)
	for _, statement := range Must(assent.Migrations(database, 0))(t) {
		Must(db.Exec(statement))(t)
	}
	same(t, "what is left to migrate", Must(assent.Migrations(database, 1))(t), nil)
	if _, err := assent.Migrations(database, 2); err == nil {
		t.Error("a newer schema was taken to be up to date")
	}
	started := start(t, deploy(t, OpenAt(t, address), leave), leaveFor("bob"))

	for _, c := range []struct {
		change string
		use    func() error
	}{
		{`update assent_instance set state = '{"format":99}'`, func() error { return failure(OpenAt(t, address).Instances.Get(ctx, started.ID)) }},
		{"update assent_definition set format = 99", func() error { return failure(OpenAt(t, address).Instances.Start(ctx, leaveFor("bob"))) }},
		{"insert into assent_schema values (99)", func() error { return failure(assent.Open(ctx, database)) }},
	} {
		Must(db.Exec(c.change))(t)
		if err := c.use(); err == nil || !strings.Contains(err.Error(), "99, and this version of Assent knows only") {
			t.Errorf("after %s: %v", c.change, err)
		}
	}
}

func TestScratchTablesLeaveTheRestAlone(t *testing.T) {
	t.Parallel()
	address := Address(t)
	start(t, deploy(t, OpenAt(t, address), leave), leaveFor("bob"))
	db := Connect(t, address)
	before := rowCounts(t, db)
	scratch := OpenAt(t, address, assent.WithScratchTables())
	equal(t, "instances in the scratch tables", len(instances(t, scratch, 9, flow.InstanceQuery{})), 0)
	start(t, deploy(t, scratch, leave), leaveFor("bob"))
	Check(t, scratch.Close())
	sameRows(t, rowCounts(t, db), before)
}
