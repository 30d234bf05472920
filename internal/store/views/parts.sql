{{/* What several views share. A template whose name has a dot is no view. */}}

{{/* Most indexes begin with the tenant, which a report need not name. */}}
{{define ".tenants"}}(select tenant from assent_definition){{end}}

{{define ".definitionId"}}{{join "d.process" "':'" "d.version" "':'" "d.serial_number" | name}}{{end}}

{{/* The instance i of a row. A draft has not begun, so Activiti would know nothing of it. */}}
{{define ".ofInstance"}}i.root = {{.}}.root and i.ref = {{.}}.instance and i.draft = 0{{end}}

{{/* SQLite keeps the order of a cross join. With this it can begin at whichever id a report names. */}}
{{define ".joinInstance"}}join assent_instance i on {{template ".ofInstance" .}}{{end}}

{{/* They end the columns of every view of instances. ROOT_ leads every primary key. */}}
{{define ".instance"}}{{indexed "instance_id"}} as PROC_INST_ID_,
  {{name "i.definition"}} as PROC_DEF_ID_,
  {{name "i.tenant"}} as TENANT_ID_,
  i.root as ROOT_{{end}}

{{define ".suspension"}}case when i.status = 'suspended' then 2 else 1 end{{end}}

{{/* A task that a take-back opened counts with the first visit of its round, and is at the execution of a later one. */}}
{{define ".task"}}{{indexed "task_id"}} as ID_,
  case when t.closed = 0 and v.ended <> 0 then (select {{id "t.root" "max(w.execution)"}} from assent_visit w
    where w.root = t.root and w.instance = t.instance and w.node = t.node and w.ended = 0)
    else {{id "v.root" "v.execution"}} end as EXECUTION_ID_,
  nullif(t.name, '') as NAME_,
  nullif(t.description, '') as DESCRIPTION_,
  {{name "t.node"}} as TASK_DEF_KEY_,
  {{noName}} as PARENT_TASK_ID_,
  {{optional "t.owner"}} as OWNER_,
  t.priority as PRIORITY_,
  {{time "nullif(t.due, 0)"}} as DUE_DATE_,
  nullif(t.category, '') as CATEGORY_,
  nullif(t.form_key, '') as FORM_KEY_,
  case when t.seat = '' and t.assignee <> '' then (select {{time "max(r.happened)"}} from assent_record r
    where r.root = t.root and r.seq > t.visit and r.task = t.ref and r.action in ('claim', 'unclaim')
    group by r.task having max(case when r.action = 'claim' then r.seq end) = max(r.seq)) end as CLAIM_TIME_,
  {{name "t.state"}} as STATE_,
  {{template ".instance"}}{{end}}

{{define ".visitOfTask"}}left join assent_visit v on v.root = t.root and v.seq = t.visit{{end}}

{{/* Of a value whose stored form, as text, is x.stored_form. Tables differ in what they call its type. */}}
{{define ".isNumber"}}substr(x.stored_form, 1, 1) in ('-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'){{end}}
{{define ".isWhole"}}{{template ".isNumber"}} and (length(x.stored_form) < 19
    or length(x.stored_form) = 19 and (x.stored_form like '-%' or x.stored_form <= '9223372036854775807'))
    and x.stored_form not like '%.%' and lower(x.stored_form) not like '%e%'{{end}}
{{define ".isDate"}}substr(x.stored_form, 1, 8) = '{"$date"'{{end}}

{{define ".type"}}case when {{template ".isWhole"}} then 'long' when {{template ".isNumber"}} then 'double'
    when {{template ".isDate"}} then 'date' when substr(x.stored_form, 1, 1) = '"' then 'string'
    when x.stored_form in ('true', 'false') then 'boolean' when x.stored_form = 'null' then 'null' else 'json' end{{end}}

{{define ".value"}}{{$date := member "x.stored_form" "$date" -}}
  case when {{template ".isWhole"}} then {{integer "x.stored_form"}} when {{template ".isDate"}} then {{millis $date}}
    when x.stored_form = 'true' then 1 when x.stored_form = 'false' then 0 end as LONG_,
  case when {{template ".isNumber"}} then {{number "x.stored_form"}} end as DOUBLE_,
  case when {{template ".isDate"}} then {{$date}} when substr(x.stored_form, 1, 1) = '"' then {{unquote "x.stored_form"}}
    else nullif(x.stored_form, 'null') end as TEXT_{{end}}

{{define ".variable"}}{{join (id "x.root" "x.scope") "':'" "x.name" | name}} as ID_,
  {{name "x.name"}} as NAME_,
  case when t.ref is null then {{id "x.root" "x.scope"}} end as EXECUTION_ID_,
  {{indexed "task_id"}} as TASK_ID_,
  {{template ".value"}},
  {{template ".instance"}}
from (select root, scope, instance, name, {{utf8 "data"}} as stored_form from assent_variable) x
{{template ".joinInstance" "x"}}
left join assent_task t on t.root = x.root and t.ref = x.scope{{end}}

{{/* The people and groups of tasks and of instances: of all, or with a true argument of those that run. */}}
{{define ".links"}}{{$live := .}}
{{- range $kind := list "users" "groups" -}}
select {{join (indexed "task_id") (print "':" $kind ":'") "c.value" | name}} as ID_,
  'candidate' as TYPE_,
  {{if eq $kind "users"}}{{name "c.value"}} as USER_ID_, {{noName}}{{else}}{{noName}} as USER_ID_, {{name "c.value"}}{{end}} as GROUP_ID_,
  {{indexed "task_id"}} as TASK_ID_,
  {{noName}} as PROC_INST_ID_,
  {{name "t.tenant"}} as TENANT_ID_,
  t.root as ROOT_
from assent_task t
cross join {{items "nullif(t.candidates, '')" $kind}}
where t.candidates <> ''{{if $live}} and t.tenant in {{template ".tenants"}} and t.closed = 0{{end}}
union all
{{end -}}
select {{join (indexed "instance_id") "':'" "p.person" | name}} as ID_,
  case when p.person = i.starter then 'starter' else 'participant' end as TYPE_,
  {{name "p.person"}} as USER_ID_,
  {{noName}} as GROUP_ID_,
  {{noName}} as TASK_ID_,
  {{indexed "instance_id"}} as PROC_INST_ID_,
  {{name "i.tenant"}} as TENANT_ID_,
  i.root as ROOT_
from assent_instance i cross join assent_participant p
where {{template ".ofInstance" "p"}}{{if $live}} and i.ended = 0{{end}}{{end}}

{{/* Every visit v, once for each of its tasks t. */}}
{{define ".visits"}}from assent_visit v
{{template ".joinInstance" "v"}}
left join assent_task t on t.root = v.root and t.visit = v.seq{{end}}

{{define ".visitId"}}{{name (join (id "v.root" "v.seq") "':'" "coalesce(t.ref, 0)")}}{{end}}
