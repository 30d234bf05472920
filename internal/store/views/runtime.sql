{{/* An instance is the root execution, and each open visit one below it. Open visits are kept at every history level. */}}
{{define "ACT_RU_EXECUTION"}}
select {{indexed "instance_id"}} as ID_,
  {{noName}} as PARENT_ID_,
  case when i.ref <> 0 then (select {{id "i.root" "max(w.execution)"}} from assent_visit v cross join assent_visit w
    where v.root = i.root and v.instance = i.ref and w.root = v.root and w.seq = v.within_seq and w.instance <> v.instance and w.ended = 0) end as SUPER_EXEC_,
  {{id "i.root" "0"}} as ROOT_PROC_INST_ID_,
  {{indexed "instance_key"}} as BUSINESS_KEY_,
  nullif(i.title, '') as NAME_,
  {{noName}} as ACT_ID_,
  false as IS_ACTIVE_,
  true as IS_SCOPE_,
  false as IS_MI_ROOT_,
  {{template ".suspension"}} as SUSPENSION_STATE_,
  {{time "i.started"}} as START_TIME_,
  {{optional "i.starter"}} as START_USER_ID_,
  {{template ".instance"}}
from assent_instance i
where i.ended = 0 and i.draft = 0
union all
select {{id "v.root" "v.execution"}} as ID_,
  {{id "v.root" "coalesce(w.execution, v.instance)"}} as PARENT_ID_,
  {{noName}} as SUPER_EXEC_,
  {{id "i.root" "0"}} as ROOT_PROC_INST_ID_,
  {{noName}} as BUSINESS_KEY_,
  null as NAME_,
  {{name "v.node"}} as ACT_ID_,
  v.kind not in ('subProcess', 'eventSubProcess', 'transaction', 'multiInstanceBody') as IS_ACTIVE_,
  v.kind in ('subProcess', 'eventSubProcess', 'transaction') as IS_SCOPE_,
  v.kind = 'multiInstanceBody' as IS_MI_ROOT_,
  {{template ".suspension"}} as SUSPENSION_STATE_,
  {{time "v.started"}} as START_TIME_,
  {{noName}} as START_USER_ID_,
  {{template ".instance"}}
from assent_instance i
cross join assent_visit v
left join assent_visit w on w.root = v.root and w.seq = v.within_seq and w.instance = v.instance
where {{template ".ofInstance" "v"}} and i.ended = 0 and v.ended = 0
{{end}}

{{/* A task that waits for a delegate or for added signers is in nobody's to-do list.
  The assignee is spelled so that its index is not used, which would lead through all that they have done. */}}
{{define "ACT_RU_TASK"}}
select {{template ".task"}},
  case when t.assignee <> '' then {{name "t.assignee"}} end as ASSIGNEE_,
  case when t.seat like '%"position":"delegate"%' then 'PENDING' end as DELEGATION_,
  {{time "t.created"}} as CREATE_TIME_,
  {{template ".suspension"}} as SUSPENSION_STATE_
from assent_task t
{{template ".joinInstance" "t"}}
{{template ".visitOfTask"}}
where t.tenant in {{template ".tenants"}} and t.closed = 0 and t.state = 'open'
{{end}}

{{define "ACT_RU_VARIABLE"}}
select {{template ".type"}} as TYPE_,
  {{template ".variable"}}
where i.ended = 0 and (x.scope = x.instance or t.closed = 0
  or exists (select 1 from assent_visit v where v.root = x.root and v.execution = x.scope and v.ended = 0))
{{end}}

{{define "ACT_RU_IDENTITYLINK"}}
{{template ".links" true}}
{{end}}

{{define "ACT_RU_JOB"}}
select {{id "j.root" "j.ref"}} as ID_,
  case when j.kind in ('timer', 'startTimer') then 'timer' else 'message' end as TYPE_,
  {{name "j.kind"}} as HANDLER_TYPE_,
  {{optional "j.topic"}} as HANDLER_CFG_,
  {{optional "j.node"}} as ELEMENT_ID_,
  {{time "nullif(j.due, 0)"}} as DUEDATE_,
  j.retries as RETRIES_,
  nullif(j.failure, '') as EXCEPTION_MSG_,
  {{optional "j.worker"}} as LOCK_OWNER_,
  {{time "nullif(j.leased_until, 0)"}} as LOCK_EXP_TIME_,
  {{indexed "instance_id"}} as PROCESS_INSTANCE_ID_,
  {{name "coalesce(i.definition, s.definition)"}} as PROC_DEF_ID_,
  {{name "j.tenant"}} as TENANT_ID_,
  j.root as ROOT_
from assent_job j
left join assent_instance i on i.root = j.root and i.ref = j.instance
left join assent_start s on s.tenant = j.tenant and s.process = j.process and s.node = j.node and s.id = j.root
{{end}}

{{define "ACT_RU_EVENT_SUBSCR"}}
select {{id "s.root" "s.ref"}} as ID_,
  {{name "s.kind"}} as EVENT_TYPE_,
  {{optional "s.name"}} as EVENT_NAME_,
  {{name "s.node"}} as ACTIVITY_ID_,
  {{noName}} as CONFIGURATION_,
  {{template ".instance"}}
from assent_subscription s
{{template ".joinInstance" "s"}}
union all
select {{id "s.id" "0"}} as ID_,
  {{name "s.kind"}} as EVENT_TYPE_,
  {{name "s.name"}} as EVENT_NAME_,
  {{name "s.node"}} as ACTIVITY_ID_,
  {{name "s.definition"}} as CONFIGURATION_,
  {{noName}} as PROC_INST_ID_,
  {{name "s.definition"}} as PROC_DEF_ID_,
  {{name "s.tenant"}} as TENANT_ID_,
  null as ROOT_
from assent_start s
where s.kind <> 'timer'
{{end}}
