{{define "ACT_ID_USER"}}{{$data := utf8 "u.data"}}
select {{name "u.id"}} as ID_,
  {{member $data "name"}} as FIRST_,
  {{noName}} as LAST_,
  {{member $data "name"}} as DISPLAY_NAME_,
  {{member $data "email"}} as EMAIL_,
  {{noName}} as PWD_,
  u.disabled = 1 as DISABLED_,
  {{name "u.tenant"}} as TENANT_ID_
from assent_user u
{{end}}

{{/* A group may have a name and no members, or members and no name. */}}
{{define "ACT_ID_GROUP"}}
select {{name "g.id"}} as ID_,
  coalesce(nullif(l.name, ''), {{name "g.id"}}) as NAME_,
  'assignment' as TYPE_,
  {{name "g.tenant"}} as TENANT_ID_
from (select tenant, id from assent_label where kind = 'group' union select tenant, of_id from assent_membership where kind = 'group') g
left join assent_label l on l.tenant = g.tenant and l.kind = 'group' and l.id = g.id
{{end}}

{{define "ACT_ID_MEMBERSHIP"}}
select {{name "m.user_id"}} as USER_ID_, {{name "m.of_id"}} as GROUP_ID_, {{name "m.tenant"}} as TENANT_ID_
from assent_membership m
where m.kind = 'group'
{{end}}

{{/* A user's properties are left out: a staff list may bring anything, such as a salary or a token. */}}
{{define "ACT_ID_INFO"}}
select {{join "m.user_id" "':'" "m.kind" "':'" "m.of_id" | name}} as ID_,
  {{name "m.user_id"}} as USER_ID_,
  'userinfo' as TYPE_,
  {{name "m.kind"}} as KEY_,
  {{name "m.of_id"}} as VALUE_,
  {{noName}} as PASSWORD_,
  {{name "m.tenant"}} as TENANT_ID_
from assent_membership m
where m.kind in ('department', 'role', 'post', 'superior')
{{end}}
