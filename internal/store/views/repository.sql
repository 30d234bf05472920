{{define "ACT_RE_DEPLOYMENT"}}
select {{id "p.id" "0"}} as ID_,
  {{name "r.name"}} as NAME_,
  {{noName}} as CATEGORY_,
  {{time "p.deployed"}} as DEPLOY_TIME_,
  {{name "p.tenant"}} as TENANT_ID_
from assent_deployment p
left join assent_resource r on r.deployment = p.id and r.seq = 0
{{end}}

{{define "ACT_RE_PROCDEF"}}
select {{template ".definitionId"}} as ID_,
  {{name "d.process"}} as KEY_,
  d.version as VERSION_,
  nullif(d.name, '') as NAME_,
  nullif(d.category, '') as CATEGORY_,
  {{id "d.deployment" "0"}} as DEPLOYMENT_ID_,
  {{name "d.resource"}} as RESOURCE_NAME_,
  case when d.disabled = 0 then 1 else 2 end as SUSPENSION_STATE_,
  {{name "d.tenant"}} as TENANT_ID_
from assent_definition d
{{end}}

{{define "ACT_RE_MODEL"}}
select {{id "m.id" "0"}} as ID_,
  {{name "m.process"}} as KEY_,
  m.revision as REV_,
  m.revision as VERSION_,
  nullif(m.name, '') as NAME_,
  nullif(m.category, '') as CATEGORY_,
  {{time "m.updated"}} as LAST_UPDATE_TIME_,
  {{id "d.deployment" "0"}} as DEPLOYMENT_ID_,
  {{id "m.id" "0"}} as EDITOR_SOURCE_VALUE_ID_,
  {{name "m.tenant"}} as TENANT_ID_
from assent_model m
left join assent_definition d on d.tenant = m.tenant and d.process = m.process and {{template ".definitionId"}} = {{name "m.published"}}
{{end}}

{{/* The content of a file that is stored in one piece. */}}
{{define ".content"}}(select c.data from assent_chunk c where c.root = -{{index . 0}} and c.seq = {{index . 1}} and c.piece = 0
    and not exists (select 1 from assent_chunk e where e.root = c.root and e.seq = c.seq and e.piece = 1)){{end}}

{{define "ACT_GE_BYTEARRAY"}}
select {{id "r.deployment" "(r.seq + 1)"}} as ID_,
  {{name "r.name"}} as NAME_,
  {{id "r.deployment" "0"}} as DEPLOYMENT_ID_,
  {{template ".content" list "r.deployment" "r.seq"}} as BYTES_,
  {{name "r.tenant"}} as TENANT_ID_
from assent_resource r
union all
select {{id "m.id" "0"}} as ID_,
  {{name "'source'"}} as NAME_,
  {{noName}} as DEPLOYMENT_ID_,
  {{template ".content" list "m.id" "0"}} as BYTES_,
  {{name "m.tenant"}} as TENANT_ID_
from assent_model m
{{end}}

{{define "ACT_GE_PROPERTY"}}
select {{name "'schema.version'"}} as NAME_, {{name "max(version)"}} as VALUE_, 1 as REV_
from assent_schema
{{end}}
