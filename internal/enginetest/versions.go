package enginetest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// Version is one of three versions of a BPMN file that mean the same.
type Version int

// The versions, in the order in which they are deployed.
const (
	Renamed Version = iota // every node and flow has [RenamedPrefix] before its id
	Identical
	Original
)

// RenamedPrefix begins the ids of the version [Renamed].
const RenamedPrefix = "renamed_"

var (
	declaration = regexp.MustCompile(`<(\w+) id="([^"]+)"`)
	reference   = regexp.MustCompile(`\b(id|sourceRef|targetRef|attachedToRef|default)="([^"]+)"`)
)

// Versions moves instances between the versions of a file.
type Versions struct {
	engine      *assent.Engine
	definitions [Original + 1][]flow.Definition
	nodes       map[string][]string // those that a mapping names, by process
}

// DeployVersions deploys all three. A mapping will leave out the elements whose tags end in unmapped, if that is given.
func DeployVersions(t testing.TB, engine *assent.Engine, name string, file []byte, unmapped string) *Versions {
	t.Helper()
	v, key, renames := &Versions{engine: engine, nodes: map[string][]string{}}, "", map[string]bool{}
	for _, match := range declaration.FindAllStringSubmatch(string(file), -1) {
		switch tag, id := match[1], match[2]; {
		case tag == "process":
			key = id
		case key != "":
			renames[id] = true
			if !slices.Contains([]string{"sequenceFlow", "association", "multiInstanceLoopCharacteristics"}, tag) && (unmapped == "" || !strings.HasSuffix(tag, unmapped)) {
				v.nodes[key] = append(v.nodes[key], id)
			}
		}
	}
	renamed := reference.ReplaceAllStringFunc(string(file), func(attribute string) string {
		if renames[reference.FindStringSubmatch(attribute)[2]] {
			return strings.Replace(attribute, `"`, `"`+RenamedPrefix, 1)
		}
		return attribute
	})
	for version, text := range []string{renamed, string(file) + "<!-- again -->", string(file)} {
		v.definitions[version] = Must(engine.Definitions.Deploy(t.Context(), assent.Bytes(name, []byte(text))))(t).Definitions
	}
	return v
}

// Move takes an instance, and the live ones that it called, to a version. It must need no change but the mapping.
// It returns how many were not there yet.
func (v *Versions) Move(t testing.TB, id flow.InstanceID, to Version) (moved int) {
	t.Helper()
	live := Must(v.engine.Instances.List(t.Context(), flow.InstanceQuery{Within: id, Live: true, Paging: flow.Paging{Limit: flow.MaxPageSize}}))(t)
	for _, instance := range live.Items {
		at := slices.IndexFunc(v.definitions[to], func(d flow.Definition) bool { return d.Key == instance.Process })
		move := flow.Move{To: string(v.definitions[to][at].ID), Instances: []flow.InstanceID{instance.ID}, Mapping: map[string]string{}}
		for _, node := range v.nodes[instance.Process] {
			if to == Renamed {
				move.Mapping[node] = RenamedPrefix + node
			} else {
				move.Mapping[RenamedPrefix+node] = node
			}
		}
		report := Must(v.engine.Instances.Move(t.Context(), move))(t).Items[0]
		if report.Refusal != nil || slices.ContainsFunc(report.Changes, func(c flow.MoveChange) bool { return c.Kind != flow.MoveMapped }) {
			t.Fatalf("moving %s to %s: %+v %v", instance.ID, move.To, report.Refusal, report.Changes)
		}
		if report.Done {
			moved++
		}
	}
	return moved
}
