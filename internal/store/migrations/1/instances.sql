-- In the large tables the widest numbers come first, so that PostgreSQL pads no row.
-- root is the outermost instance, and ref is something within it. The row whose ref is 0 holds the state.
-- draft stays 1 if it ends without having been submitted.
create table assent_instance (
  root bigint not null,
  ref bigint not null,
  parent bigint not null,
  started bigint not null,
  ended bigint not null,
  rev bigint not null,
  tenant {name} not null,
  process {name} not null,
  definition {name} not null,
  business_key {name} not null,
  starter {name} not null,
  title {text} not null,
  number {name} not null,
  status {name} not null,
  outcome {name} not null,
  start_event {name} not null,
  end_event {name} not null,
  reason {text} not null,
  state {bytes},
  draft smallint not null,
  primary key (root, ref)
) {large};
create index assent_instance_newest on assent_instance (tenant, root, ref);
create index assent_instance_process on assent_instance (tenant, process, root, ref);
create index assent_instance_started on assent_instance (tenant, process, started);
create index assent_instance_starter on assent_instance (tenant, starter, root, ref) where starter <> '';
create index assent_instance_key on assent_instance (tenant, business_key, root, ref) where business_key <> '';
create index assent_instance_ended on assent_instance (ended, tenant, root, ref);

-- Pages of long multi-instance activities, and large values.
create table assent_part (
  tenant {name} not null,
  root bigint not null,
  part integer not null,
  data {bytes} not null,
  primary key (root, part)
) {large};

-- The business keys of live instances that were started as unique.
create table assent_live_key (
  tenant {name} not null,
  process {name} not null,
  business_key {name} not null,
  root bigint not null,
  primary key (tenant, process, business_key)
) {small};

-- visit is the task's own, and visits those around it, as ",3,8,". seat is JSON, and empty for a plain task.
create table assent_task (
  root bigint not null,
  ref bigint not null,
  instance bigint not null,
  created bigint not null,
  priority bigint not null,
  due bigint not null,
  closed bigint not null,
  visit integer not null,
  closed_seq integer not null,
  superseded smallint not null,
  tenant {name} not null,
  node {name} not null,
  visits {text} not null,
  name {text} not null,
  description {text} not null,
  category {text} not null,
  form_key {text} not null,
  assignee {name} not null,
  owner {name} not null,
  candidates {text} not null,
  state {name} not null,
  done_by {name} not null,
  seat {text} not null,
  primary key (root, ref)
) {small};
create index assent_task_open on assent_task (tenant, closed, created, root, ref) where closed = 0;
create index assent_task_closed on assent_task (tenant, closed, root, ref) where closed > 0;
create index assent_task_done on assent_task (tenant, done_by, closed, root, ref) where done_by <> '';

-- One row for each open task and each user ('u:ann') or group ('g:hr') that can act on it now.
create table assent_inbox (
  tenant {name} not null,
  principal {name} not null,
  created bigint not null,
  root bigint not null,
  ref bigint not null,
  primary key (tenant, principal, created, root, ref)
) {small};

-- digest is a hash of a process variable's name and simple value, for searching, and otherwise 0.
create table assent_variable (
  root bigint not null,
  scope bigint not null,
  instance bigint not null,
  digest bigint not null,
  tenant {name} not null,
  name {name} not null,
  data {bytes} not null,
  primary key (root, scope, name)
) {large};
create index assent_variable_digest on assent_variable (digest, root) where digest <> 0;

-- The answers to commands that came with an idempotency key.
create table assent_request (
  tenant {name} not null,
  name {name} not null,
  digest {name} not null,
  answer {bytes} not null,
  created bigint not null,
  primary key (tenant, name)
) {large};
create index assent_request_created on assent_request (created);
