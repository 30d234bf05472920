-- Times are milliseconds since 1970 in UTC, and 0 is no time. Flags are 0 or 1.
create table assent_deployment (
  tenant {name} not null,
  id bigint not null,
  digest {name} not null,
  deployed bigint not null,
  primary key (id)
) {small};
create index assent_deployment_newest on assent_deployment (tenant, id);

create table assent_resource (
  tenant {name} not null,
  deployment bigint not null,
  name {name} not null,
  seq bigint not null,
  primary key (deployment, name)
) {small};

-- The content of resources and models (root is minus the deployment or model) and of attachments, in pieces that fit any packet limit.
create table assent_chunk (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  piece integer not null,
  data {bytes} not null,
  primary key (root, seq, piece)
) {large};

create table assent_definition (
  tenant {name} not null,
  process {name} not null,
  version integer not null,
  serial_number bigint not null,
  name {text} not null,
  category {text} not null,
  deployment bigint not null,
  resource {name} not null,
  digest {name} not null,
  disabled smallint not null,
  deployed bigint not null,
  format integer not null,
  primary key (tenant, process, version)
) {small};
create index assent_definition_deployment on assent_definition (deployment);

-- The message, signal and timer start events of each process's newest version. A timer's job has its id.
create table assent_start (
  tenant {name} not null,
  process {name} not null,
  node {name} not null,
  id bigint not null,
  definition {name} not null,
  kind {name} not null,
  name {name} not null,
  primary key (tenant, process, node)
) {small};
create index assent_start_name on assent_start (tenant, name);

create table assent_calendar (
  tenant {name} not null,
  name {name} not null,
  data {bytes} not null,
  primary key (tenant, name)
) {large};
