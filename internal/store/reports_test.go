package store_test

import (
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

func TestTheUsualReports(t *testing.T) {
	r, ctx := withViews(t), t.Context()
	deploy(t, r.Engine, leave)
	Check(t, r.Directory.PutUsers(ctx, flow.User{ID: "dee", Name: "李四", Email: "dee@example.com", Groups: []string{"hr"}, Roles: []string{"clerk"}}))
	const toDo = `select distinct t.TASK_DEF_KEY_, p.BUSINESS_KEY_ from ACT_RU_TASK t
		join ACT_HI_PROCINST p on p.ID_ = t.PROC_INST_ID_ left join ACT_RU_IDENTITYLINK l on l.TASK_ID_ = t.ID_ and l.TYPE_ = 'candidate'
		where t.ASSIGNEE_ = '%s' or t.ASSIGNEE_ is null
		and (l.USER_ID_ = '%[1]s' or l.GROUP_ID_ in (select GROUP_ID_ from ACT_ID_MEMBERSHIP where USER_ID_ = '%[1]s'))`
	request := leaveFor("bob")
	request.By, request.BusinessKey = "ann", "L-1"
	first := start(t, r.Engine, request)
	approve := first.Tasks[0].ID
	r.expect("approve L-1", toDo, "bob")
	r.expect("", toDo, "Bob")
	r.expect("", toDo, "dee")
	r.expect(string(approve)+" "+string(first.ID)+" "+string(first.Definition)+" approve",
		"select t.ID_, t.PROC_INST_ID_, d.ID_, x.ACT_ID_ from ACT_RU_TASK t join ACT_RE_PROCDEF d on d.ID_ = t.PROC_DEF_ID_ join ACT_RU_EXECUTION x on x.ID_ = t.EXECUTION_ID_")

	Must(r.Tasks.Comment(ctx, approve, flow.Action{By: "bob", Comment: "which days?"}))(t)
	r.clock.Advance(90*time.Minute + 250*time.Millisecond)
	file := Must(r.Tasks.Complete(ctx, approve, flow.Completion{By: "bob", Comment: "同意 👍"}))(t).Tasks[0]
	r.expect("", toDo, "bob")
	r.expect("file L-1", toDo, "cy")
	r.expect("file L-1", toDo, "dee")
	r.expect("approve 5400250", "select TASK_DEF_KEY_, DURATION_ from ACT_HI_TASKINST where ASSIGNEE_ = 'bob' and END_TIME_ is not null")
	r.expect("bob 同意 👍", "select USER_ID_, MESSAGE_ from ACT_HI_COMMENT where TASK_ID_ = '%s' and MESSAGE_ <> '' order by TIME_ desc limit 1", approve)
	ended := map[string]string{"sqlite": "'2026-01-05 10:30:00.250'", "pgx": "timestamptz '2026-01-05 10:30:00.250Z'", "mysql": "timestamp '2026-01-05 10:30:00.250'"}
	r.expect("approve", "select TASK_DEF_KEY_ from ACT_HI_TASKINST where END_TIME_ = %s", ended[r.driver])

	Must(r.Tasks.Complete(ctx, file.ID, flow.Completion{By: "dee"}))(t)
	r.expect("start startEvent -; approve userTask bob; file userTask -; end endEvent -",
		"select ACT_ID_, ACT_TYPE_, ASSIGNEE_ from ACT_HI_ACTINST where PROC_INST_ID_ = '%s' order by START_TIME_, TRANSACTION_ORDER_", first.ID)
	r.expect("approve bob; file dee", "select TASK_DEF_KEY_, COMPLETED_BY_ from ACT_HI_TASKINST order by START_TIME_")
	r.expect("ann start end - completed", "select START_USER_ID_, START_ACT_ID_, END_ACT_ID_, DELETE_REASON_, OUTCOME_ from ACT_HI_PROCINST where END_TIME_ is not null")
	r.expect("candidate - audit; candidate - hr; candidate cy -; starter ann -",
		"select TYPE_, USER_ID_, GROUP_ID_ from ACT_HI_IDENTITYLINK where TYPE_ <> 'participant' order by TYPE_, coalesce(USER_ID_, ''), GROUP_ID_")
	r.expect("dee 李四 dee@example.com - hr role clerk",
		"select u.ID_, u.FIRST_, u.EMAIL_, u.PWD_, g.NAME_, i.KEY_, i.VALUE_ from ACT_ID_USER u join ACT_ID_INFO i on i.USER_ID_ = u.ID_, ACT_ID_GROUP g")
	r.expect("leave.bpmn", "select b.NAME_ from ACT_RE_PROCDEF d join ACT_GE_BYTEARRAY b on b.DEPLOYMENT_ID_ = d.DEPLOYMENT_ID_ where length(b.BYTES_) > 100")
}

func TestRuntimeViewsFollowTheTokensAtEveryHistoryLevel(t *testing.T) {
	inner := `<subProcess id="inner"><startEvent id="in"/><callActivity id="call" calledElement="leave" f:inheritVariables="true"/>` + Flows("in", "call") + `</subProcess>`
	nested := Model("nested", `<startEvent id="start"/><parallelGateway id="fork"/>`+inner+byEach+onMessage+inAnHour+
		Flows("start", "fork", "inner")+Flows("fork", "vote")+Flows("fork", "wait")+Flows("fork", "pause"))
	for _, level := range []flow.HistoryLevel{flow.HistoryNone, flow.HistoryAudit} {
		r, ctx := withViews(t, assent.WithHistory(level)), t.Context()
		id := start(t, deploy(t, r.Engine, leave, nested), flow.Start{Process: "nested", Variables: flow.Variables{"boss": "bob", "voters": []string{"cy", "dee"}}}).ID
		r.expect("approve -; call inner; inner -; pause -; vote -; vote vote; vote vote; wait -", `select x.ACT_ID_, p.ACT_ID_ from ACT_RU_EXECUTION x
			join ACT_RU_EXECUTION p on p.ID_ = x.PARENT_ID_ where not p.IS_ACTIVE_ order by x.ACT_ID_, coalesce(p.ACT_ID_, '')`)
		r.expect("approve; call; pause; vote; vote; wait", "select ACT_ID_ from ACT_RU_EXECUTION where IS_ACTIVE_ order by ACT_ID_")
		r.expect(string(id)+" -; "+string(id)+" call", `select x.ROOT_PROC_INST_ID_, s.ACT_ID_ from ACT_RU_EXECUTION x
			left join ACT_RU_EXECUTION s on s.ID_ = x.SUPER_EXEC_ where x.ID_ = x.PROC_INST_ID_ and x.PARENT_ID_ is null order by x.ID_`)
		r.expect("timer pause", "select TYPE_, ELEMENT_ID_ from ACT_RU_JOB where PROCESS_INSTANCE_ID_ = '%s'", id)
		r.expect("message paid wait", "select EVENT_TYPE_, EVENT_NAME_, ACTIVITY_ID_ from ACT_RU_EVENT_SUBSCR")

		const voters = "select t.ASSIGNEE_, v.TEXT_ from ACT_RU_VARIABLE v left join ACT_RU_TASK t on t.EXECUTION_ID_ = v.EXECUTION_ID_ where v.NAME_ = 'voter' order by 2"
		r.expect("cy cy; dee dee", voters)
		complete(t, r.Engine, Must(r.Tasks.Inbox(ctx, "cy"))(t).Items[0])
		r.expect("dee dee", voters)

		Must(r.Instances.Terminate(ctx, id, flow.Action{Comment: "a mistake"}))(t)
		for _, view := range []string{"EXECUTION", "TASK", "VARIABLE", "IDENTITYLINK", "JOB", "EVENT_SUBSCR"} {
			r.expect("0", "select count(*) from ACT_RU_%s", view)
		}
		r.expect("a mistake", "select DELETE_REASON_ from ACT_HI_PROCINST where SUPER_PROCESS_INSTANCE_ID_ is null")
		r.expect("bob cancelled; cy -; dee cancelled", "select ASSIGNEE_, DELETE_REASON_ from ACT_HI_TASKINST order by ASSIGNEE_")
	}
}

func TestViewsGiveVariablesTheirTypes(t *testing.T) {
	r := withViews(t, assent.WithHistory(flow.HistoryFull))
	start(t, deploy(t, r.Engine, leave), flow.Start{Process: "leave", Variables: flow.Variables{
		"boss": "bob", "a": -3, "b": flow.Number("12.5"), "c": true, "d": time.UnixMilli(1767603600250), "e": nil, "f": []int{1, 2}, "g": `说 "hi" \u0000`,
		"xId": flow.Number("1234567890123456789"), "xPast": flow.Number("9223372036854775808"),
		"xNul": "a\x00b", "xHuge": flow.Number("1e400"), "xOld": time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), `x,"value":`: 1,
	}})
	const want = `a long -3 -3 -3; b double - 12.5 12.5; c boolean 1 - true; d date 1767603600250 - 2026-01-05T09:00:00.25Z; ` +
		`e null - - -; f json - - [1,2]; g string - - 说 "hi" \u0000`
	for view, column := range map[string]string{"ACT_RU_VARIABLE": "TYPE_", "ACT_HI_VARINST": "VAR_TYPE_", "ACT_HI_DETAIL": "VAR_TYPE_"} {
		r.expect(want, "select NAME_, %s, LONG_, DOUBLE_, TEXT_ from %s where length(NAME_) = 1 order by NAME_", column, view)
		r.expect("long 1234567890123456789; double -", "select %s, LONG_ from %s where NAME_ in ('xId', 'xPast') order by NAME_", column, view)
		r.ask("select * from %s", view) // an odd value fails no report
	}
}

func TestAnInstanceKeepsItsStartEventAtEveryHistoryLevel(t *testing.T) {
	r, ctx := withViews(t, assent.WithHistory(flow.HistoryNone)), t.Context()
	model := func(usual string) assent.Source {
		return Model("p", `<startEvent id="`+usual+`"/><userTask id="work"/><startEvent id="hourly"><timerEventDefinition><timeCycle>R1/PT1H</timeCycle></timerEventDefinition></startEvent>`+
			Flows(usual, "work")+Flows("hourly", "work"))
	}
	deploy(t, r.Engine, model("old"))
	moved := start(t, r.Engine, flow.Start{Process: "p"}).ID
	draft := start(t, r.Engine, flow.Start{Process: "p", By: "ann", Draft: true}).ID
	r.clock.Advance(time.Hour)
	Check(t, r.Jobs.Drain(ctx))
	deploy(t, r.Engine, model("new"))
	Must(r.Instances.Move(ctx, flow.Move{To: "p", Instances: []flow.InstanceID{moved}}))(t)
	Must(r.Instances.Submit(ctx, draft, flow.Submission{By: "ann"}))(t)
	r.expect("old; new; hourly", "select START_ACT_ID_ from ACT_HI_PROCINST order by ROOT_")
	Sound(t, r.Engine)
}

func TestAClaimHasATimeUntilItIsGivenUp(t *testing.T) {
	r, ctx := withViews(t), t.Context()
	task := complete(t, r.Engine, start(t, deploy(t, r.Engine, leave), leaveFor("bob")).Tasks[0]).Tasks[0].ID
	const claimed = "select ASSIGNEE_ from %s where CLAIM_TIME_ > %s"
	r.clock.Advance(time.Hour)
	Must(r.Tasks.Claim(ctx, task, "cy"))(t)
	r.expect("cy", claimed, "ACT_RU_TASK", "CREATE_TIME_")
	Must(r.Tasks.Unclaim(ctx, task, "cy"))(t)
	Must(r.Tasks.Edit(ctx, task, flow.TaskChange{Assignee: new("dee")}))(t)
	r.expect("", claimed, "ACT_RU_TASK", "CREATE_TIME_")
	Must(r.Tasks.Unclaim(ctx, task, "dee"))(t)
	Must(r.Tasks.Claim(ctx, task, "cy"))(t)
	Must(r.Tasks.Complete(ctx, task, flow.Completion{By: "cy"}))(t)
	r.expect("cy", claimed, "ACT_HI_TASKINST", "START_TIME_")
}

func TestAnAssigneeSetAtTheLastMomentIsReported(t *testing.T) {
	r := withViews(t)
	deploy(t, r.Engine, Model("late", Line(`<userTask id="sign"><extensionElements>
		<f:taskListener event="complete" expression="${task.setAssignee('zoe')}"/></extensionElements></userTask>`)))
	complete(t, r.Engine, start(t, r.Engine, flow.Start{Process: "late"}).Tasks[0])
	r.expect("sign zoe", "select TASK_DEF_KEY_, ASSIGNEE_ from ACT_HI_TASKINST")
}

func TestMirrorViewsFollowApprovals(t *testing.T) {
	r, ctx := withViews(t), t.Context()
	deploy(t, r.Engine, assent.Bytes("p.yaml", []byte("{process: p, steps: [{approve: lead, by: [bob, cy]}, {approve: boss, by: {role: none}, name: 老板}]}")))
	r.expect("lead lead approve; boss 老板 approve", `select n.node_id, n.node_name, n.step_kind from workflow_definition d
		join workflow_node_definition n on n.definition_id = d.id where d.status = 'ENABLED' and n.node_type = 'userTask' order by n.sort_order`)
	Check(t, r.Directory.PutUsers(ctx, flow.User{ID: "dee", Roles: []string{"none"}}))
	apply := func(key string) flow.Result {
		return start(t, r.Engine, flow.Start{Process: "p", By: "ann", BusinessKey: key})
	}
	start(t, r.Engine, flow.Start{Process: "p", By: "ann", BusinessKey: "a", Draft: true})
	running := apply("b")
	Must(r.Tasks.Approve(ctx, running.Tasks[0].ID, flow.Decision{By: "bob"}))(t)
	Must(r.Instances.Suspend(ctx, apply("c").ID, flow.Action{}))(t)
	Must(r.Tasks.Reject(ctx, apply("d").Tasks[0].ID, flow.Decision{By: "bob", Comment: "no"}))(t)
	Must(r.Instances.Cancel(ctx, apply("e").ID, flow.Action{By: "ann"}))(t)
	failing := apply("f")
	Check(t, r.Directory.PutUsers(ctx, flow.User{ID: "dee"}))
	Must(r.Tasks.Approve(ctx, failing.Tasks[0].ID, flow.Decision{By: "bob"}))(t)

	r.expect("a NOT_STARTED; b RUNNING; c SUSPENDED; d COMPLETED; e TERMINATED; f FAILED", "select business_key, status from workflow_instance order by 1")
	r.expect("b; c; d; e; f", "select BUSINESS_KEY_ from ACT_HI_PROCINST order by 1")
	r.expect("lead bob COMPLETED approved; lead cy TERMINATED notNeeded; boss dee RUNNING open", `select node_id, assignee, status, result
		from workflow_node_instance where instance_id = '%s' and node_id in ('lead', 'boss') order by sort_order, assignee`, running.ID)
	r.expect(r.ask("select count(*) from assent_task"), "select count(distinct ID_) from ACT_HI_TASKINST")
}

func TestViewsFollowATakeBackAndARejection(t *testing.T) {
	r, ctx := withViews(t), t.Context()
	deploy(t, r.Engine, assent.Bytes("p.yaml", []byte("{process: p, steps: [{approve: lead, by: [bob]}, {approve: boss, by: [cy, dee]}]}")))
	first := start(t, r.Engine, flow.Start{Process: "p", By: "ann"}).Tasks[0]
	Must(r.Tasks.Approve(ctx, first.ID, flow.Decision{By: "bob"}))(t)
	again := Must(r.Tasks.TakeBack(ctx, first.ID, flow.Action{By: "bob"}))(t).Tasks[0]
	r.expect("bob lead", "select t.ASSIGNEE_, x.ACT_ID_ from ACT_RU_TASK t join ACT_RU_EXECUTION x on x.ID_ = t.EXECUTION_ID_")

	last := Must(r.Tasks.Approve(ctx, again.ID, flow.Decision{By: "bob"}))(t).Tasks
	Must(r.Tasks.Reject(ctx, last[0].ID, flow.Decision{By: "cy", Comment: "no"}))(t)
	r.expect("cy -; dee notNeeded", "select ASSIGNEE_, DELETE_REASON_ from ACT_HI_ACTINST where TASK_ID_ in ('%s', '%s') order by 1", last[0].ID, last[1].ID)
}
