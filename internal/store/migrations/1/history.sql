create table assent_visit (
  root bigint not null,
  instance bigint not null,
  execution bigint not null,
  started bigint not null,
  ended bigint not null,
  seq integer not null,
  within_seq integer not null,
  round integer not null,
  cancelled smallint not null,
  tenant {name} not null,
  node {name} not null,
  kind {name} not null,
  name {text} not null,
  primary key (root, seq)
) {small};

create table assent_participant (
  root bigint not null,
  instance bigint not null,
  tenant {name} not null,
  person {name} not null,
  primary key (root, person, instance)
) {small};
create index assent_participant_person on assent_participant (tenant, person, root, instance);

-- The audit trail.
create table assent_record (
  root bigint not null,
  seq bigint not null,
  instance bigint not null,
  task bigint not null,
  happened bigint not null,
  tenant {name} not null,
  actor {name} not null,
  node {name} not null,
  action {name} not null,
  details {bytes} not null,
  primary key (root, seq)
) {small};

create table assent_comment (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  instance bigint not null,
  task bigint not null,
  actor {name} not null,
  happened bigint not null,
  body {text} not null,
  primary key (root, seq)
) {small};

create table assent_attachment (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  instance bigint not null,
  task bigint not null,
  actor {name} not null,
  happened bigint not null,
  name {name} not null,
  content_type {name} not null,
  size bigint not null,
  content bigint not null,
  primary key (root, seq)
) {small};

-- A file that is still arriving. Here and in assent_attachment, content is the seq of its pieces in assent_chunk.
create table assent_upload (
  tenant {name} not null,
  root bigint not null,
  content bigint not null,
  pieces integer not null,
  touched bigint not null,
  primary key (root, content)
) {small};
