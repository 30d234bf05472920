package callbacktest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/binarytest"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/kafkatest"
)

const model = "process: hr-leave\nsteps: [{approve: boss, by: [bob]}]"

func freeAddress(t *testing.T) string { return fmt.Sprint("127.0.0.1:", enginetest.FreePort(t)) }

// await waits until the one event has some states: its own, and then those of its deliveries.
func await(t *testing.T, server *binarytest.Server, want ...flow.DeliveryState) flow.EventStatus {
	t.Helper()
	var page flow.Page[flow.EventStatus]
	enginetest.Eventually(t, fmt.Sprint("the states are ", want), func() bool {
		enginetest.Check(t, server.Call("GET", "/events", "", &page))
		if len(page.Items) != 1 {
			t.Fatalf("the events are %+v", page.Items)
		}
		got := []flow.DeliveryState{page.Items[0].State}
		for _, d := range page.Items[0].Deliveries {
			got = append(got, d.State)
		}
		return slices.Equal(got, want)
	})
	return page.Items[0]
}

const waiting, succeeded, failed = flow.DeliveryWaiting, flow.DeliverySucceeded, flow.DeliveryFailed

func TestOneOfThreeServicesFails(t *testing.T) {
	t.Parallel()
	broker := kafkatest.Start(t)
	server := binarytest.Serve(t, enginetest.Address(t), "--kafka-broker", broker.Brokers[0])
	enginetest.Check(t, server.Call("POST", "/deployments?name=leave.yaml", model, nil))
	var services []*service
	var kill func()
	for i, name := range []string{"a", "b", "c"} {
		s := newService(t, name)
		s.Server, s.Broker, s.FailOneIn = server.URL, broker.Brokers[0], i/2
		s.subscribe(t, server, `"prefixes":["hr-"],"events":["instance.ended"],"attempts":1`)
		services, kill = append(services, s), s.start(t)
	}
	var started flow.Result
	enginetest.Check(t, server.Call("POST", "/instances", `{"process":"hr-leave"}`, &started))
	enginetest.Check(t, server.Call("POST", "/tasks/"+string(started.Tasks[0].ID)+"/approve", `{"by":"bob"}`, nil))
	event := await(t, server, failed, succeeded, succeeded, failed)
	if event.Deliveries[2].Error != "bad luck" {
		t.Fatalf("the deliveries are %+v", event.Deliveries)
	}

	kill()
	services[2].FailOneIn = 0
	services[2].start(t)
	deliveries := "/events/" + string(event.ID) + "/deliveries/"
	enginetest.Check(t, server.Call("POST", deliveries+"c/retry", "", nil))
	for i, d := range await(t, server, succeeded, succeeded, succeeded, succeeded).Deliveries {
		if effects := services[i].effects(t)[started.ID]; len(effects) != 1 || d.Attempts != 1+i/2 {
			t.Errorf("%s had %d attempts, and applied %v", d.Subscriber, d.Attempts, effects)
		}
	}
	if refusal, ok := errors.AsType[*binarytest.Refusal](server.Call("POST", deliveries+"c/ignore", "", nil)); !ok || refusal.Status != http.StatusConflict {
		t.Fatalf("ignoring a success gives %v", refusal)
	}
}

func TestACrashBetweenCommitAndSending(t *testing.T) {
	t.Parallel()
	db := enginetest.Address(t)
	server := binarytest.Serve(t, db)
	enginetest.Check(t, server.Call("POST", "/deployments?name=leave.yaml", model, nil))
	down, up := newService(t, "down"), newService(t, "up")
	for _, s := range []*service{down, up} {
		s.Listen = freeAddress(t)
		s.subscribe(t, server, `"events":["instance.ended"]`)
	}
	var started flow.Result
	enginetest.Check(t, server.Call("POST", "/instances", `{"process":"hr-leave"}`, &started))
	task := "/tasks/" + string(started.Tasks[0].ID)
	if server.Call("POST", task+"/reject", `{"by":"eve","comment":"No"}`, nil) == nil {
		t.Fatal("a stranger has decided")
	}
	enginetest.Check(t, server.Call("POST", task+"/approve", `{"by":"bob"}`, nil))
	server.Kill() // neither service is up, so nothing has arrived

	up.start(t)
	server = binarytest.Serve(t, db)
	event := await(t, server, waiting, waiting, succeeded)
	var instance flow.Instance
	if enginetest.Check(t, server.Call("GET", "/instances/"+string(started.ID), "", &instance)); instance.Outcome != flow.Approved {
		t.Fatalf("the instance is %+v", instance)
	}
	down.start(t)
	await(t, server, succeeded, succeeded, succeeded)
	for _, s := range []*service{down, up} {
		if got := s.effects(t)[started.ID]; !slices.Equal(got, []effect{{event.ID, event.Sequence, flow.EventEnded, flow.Approved}}) {
			t.Errorf("%s applied %v", s.Name, got)
		}
	}
}
