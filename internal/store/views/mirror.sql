{{/* The tables that teams keep beside Activiti's, in step with them by hand. */}}

{{define "workflow_definition"}}
select {{template ".definitionId"}} as id,
  {{name "d.process"}} as process_key,
  d.version as version,
  nullif(d.name, '') as name,
  nullif(d.category, '') as category,
  case when d.disabled = 0 then 'ENABLED' else 'DISABLED' end as status,
  {{id "d.deployment" "0"}} as deployment_id,
  {{time "d.deployed"}} as create_time,
  {{name "d.tenant"}} as tenant_id
from assent_definition d
{{end}}

{{define "workflow_node_definition"}}
select {{join "d.process" "':'" "d.version" "':'" "d.serial_number" "':'" "o.seq" | name}} as id,
  {{template ".definitionId"}} as definition_id,
  {{name "o.node"}} as node_id,
  nullif(o.name, '') as node_name,
  {{name "o.kind"}} as node_type,
  {{optional "o.step"}} as step_kind,
  {{optional "o.parent"}} as parent_node_id,
  o.seq as sort_order,
  {{name "d.tenant"}} as tenant_id
from assent_definition d
cross join assent_node o
where o.tenant = d.tenant and o.process = d.process and o.version = d.version
{{end}}

{{define "workflow_instance"}}
select {{indexed "instance_id"}} as id,
  case when i.ref <> 0 then {{id "i.root" "i.parent"}} end as parent_id,
  {{name "i.definition"}} as definition_id,
  {{name "i.process"}} as process_key,
  {{indexed "instance_key"}} as business_key,
  nullif(i.title, '') as title,
  {{optional "i.number"}} as number,
  {{optional "i.starter"}} as start_user_id,
  case when i.status = 'draft' then 'NOT_STARTED' when i.status = 'running' then 'RUNNING'
    when i.status = 'suspended' then 'SUSPENDED' when i.status = 'failed' then 'FAILED'
    when i.outcome in ('approved', 'completed', 'rejected') then 'COMPLETED' else 'TERMINATED' end as status,
  {{optional "i.outcome"}} as outcome,
  nullif(i.reason, '') as reason,
  case when i.draft = 0 then {{time "i.started"}} end as start_time,
  {{time "nullif(i.ended, 0)"}} as end_time,
  {{name "i.tenant"}} as tenant_id,
  i.root as root_id
from assent_instance i
{{end}}

{{define "workflow_node_instance"}}
select {{template ".visitId"}} as id,
  {{indexed "instance_id"}} as instance_id,
  {{name "i.definition"}} as definition_id,
  {{name "v.node"}} as node_id,
  nullif(v.name, '') as node_name,
  {{name "v.kind"}} as node_type,
  {{indexed "task_id"}} as task_id,
  {{optional "t.assignee"}} as assignee,
  case when coalesce(t.closed, v.ended) = 0 then case when i.status = 'suspended' then 'SUSPENDED' else 'RUNNING' end
    when t.state in ('cancelled', 'notNeeded', 'removed') or t.state is null and v.cancelled = 1 then 'TERMINATED' else 'COMPLETED' end as status,
  {{name "t.state"}} as result,
  {{time "coalesce(t.created, v.started)"}} as start_time,
  {{time "nullif(coalesce(t.closed, v.ended), 0)"}} as end_time,
  v.seq as sort_order,
  {{name "i.tenant"}} as tenant_id,
  i.root as root_id
{{template ".visits"}}
{{end}}
