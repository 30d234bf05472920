{{define "ACT_HI_PROCINST"}}
select {{indexed "instance_id"}} as ID_,
  {{indexed "instance_key"}} as BUSINESS_KEY_,
  nullif(i.title, '') as NAME_,
  {{time "i.started"}} as START_TIME_,
  {{time "nullif(i.ended, 0)"}} as END_TIME_,
  nullif(i.ended, 0) - i.started as DURATION_,
  {{optional "i.starter"}} as START_USER_ID_,
  {{optional "i.start_event"}} as START_ACT_ID_,
  {{optional "i.end_event"}} as END_ACT_ID_,
  case when i.ref <> 0 then {{id "i.root" "i.parent"}} end as SUPER_PROCESS_INSTANCE_ID_,
  case when i.outcome in ('cancelled', 'terminated', 'abandoned') then coalesce(nullif(i.reason, ''), {{name "i.outcome"}}) end as DELETE_REASON_,
  {{name "i.status"}} as STATUS_,
  {{optional "i.outcome"}} as OUTCOME_,
  {{optional "i.number"}} as NUMBER_,
  {{template ".instance"}}
from assent_instance i
where i.draft = 0
{{end}}

{{define "ACT_HI_ACTINST"}}
select {{template ".visitId"}} as ID_,
  {{id "v.root" "v.execution"}} as EXECUTION_ID_,
  {{name "v.node"}} as ACT_ID_,
  nullif(v.name, '') as ACT_NAME_,
  {{name "v.kind"}} as ACT_TYPE_,
  {{indexed "task_id"}} as TASK_ID_,
  {{optional "t.assignee"}} as ASSIGNEE_,
  {{time "coalesce(t.created, v.started)"}} as START_TIME_,
  {{time "nullif(coalesce(t.closed, v.ended), 0)"}} as END_TIME_,
  nullif(coalesce(t.closed, v.ended), 0) - coalesce(t.created, v.started) as DURATION_,
  case when t.state in ('cancelled', 'notNeeded', 'removed') then {{name "t.state"}}
    when t.state is null and v.cancelled = 1 then {{name "'cancelled'"}} end as DELETE_REASON_,
  v.seq as TRANSACTION_ORDER_,
  {{template ".instance"}}
{{template ".visits"}}
{{end}}

{{define "ACT_HI_TASKINST"}}
select {{template ".task"}},
  {{indexed "task_assignee"}} as ASSIGNEE_,
  {{optional "t.done_by"}} as COMPLETED_BY_,
  {{time "t.created"}} as START_TIME_,
  {{time "nullif(t.closed, 0)"}} as END_TIME_,
  nullif(t.closed, 0) - t.created as DURATION_,
  case when t.state in ('cancelled', 'notNeeded', 'removed') then {{name "t.state"}} end as DELETE_REASON_,
  t.superseded = 1 as SUPERSEDED_
from assent_task t
{{template ".joinInstance" "t"}}
{{template ".visitOfTask"}}
{{end}}

{{define "ACT_HI_VARINST"}}
select {{template ".type"}} as VAR_TYPE_,
  {{template ".variable"}}
{{end}}

{{/* The keys of the details are sorted, so the value comes last. It is cut off as text, since MySQL cannot parse every number. */}}
{{define "ACT_HI_DETAIL"}}
select {{id "x.root" "x.seq"}} as ID_,
  'VariableUpdate' as TYPE_,
  {{member "x.head" "name" | name}} as NAME_,
  {{member "x.head" "scope" | name}} as EXECUTION_ID_,
  {{template ".type"}} as VAR_TYPE_,
  {{template ".value"}},
  {{time "x.happened"}} as TIME_,
  x.seq as SEQ_,
  {{template ".instance"}}
from (select root, seq, instance, happened,
    {{join (print "substr(details, 1, " (find "details" `',"value":'`) " - 1)") "'}'"}} as head,
    substr(details, {{find "details" `',"value":'`}} + 9, {{length "details"}} - {{find "details" `',"value":'`}} - 9) as stored_form
  from (select root, seq, instance, happened, {{utf8 "details"}} as details from assent_record where action = 'variableSet') r) x
{{template ".joinInstance" "x"}}
{{end}}

{{define "ACT_HI_COMMENT"}}
select {{id "c.root" "c.seq"}} as ID_,
  'comment' as TYPE_,
  'AddComment' as ACTION_,
  {{indexed "comment_task"}} as TASK_ID_,
  {{optional "c.actor"}} as USER_ID_,
  c.body as MESSAGE_,
  {{bytes "c.body"}} as FULL_MSG_,
  {{time "c.happened"}} as TIME_,
  c.seq as SEQ_,
  {{template ".instance"}}
from assent_comment c
{{template ".joinInstance" "c"}}
{{end}}

{{define "ACT_HI_ATTACHMENT"}}
select {{id "a.root" "a.seq"}} as ID_,
  {{name "a.name"}} as NAME_,
  {{optional "a.content_type"}} as TYPE_,
  a.size as SIZE_,
  {{indexed "attachment_task"}} as TASK_ID_,
  {{optional "a.actor"}} as USER_ID_,
  {{time "a.happened"}} as TIME_,
  {{template ".instance"}}
from assent_attachment a
{{template ".joinInstance" "a"}}
{{end}}

{{define "ACT_HI_IDENTITYLINK"}}
{{template ".links" false}}
{{end}}

{{define "ACT_EVT_LOG"}}
select r.seq as LOG_NR_,
  {{name "r.action"}} as TYPE_,
  {{taskOf "r."}} as TASK_ID_,
  {{optional "r.node"}} as ACT_ID_,
  {{optional "r.actor"}} as USER_ID_,
  {{time "r.happened"}} as TIME_STAMP_,
  r.details as DATA_,
  {{template ".instance"}}
from assent_record r
{{template ".joinInstance" "r"}}
{{end}}
