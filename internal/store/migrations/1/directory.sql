create table assent_directory (
  tenant {name} not null,
  revision bigint not null,
  primary key (tenant)
) {small};

create table assent_user (
  tenant {name} not null,
  id {name} not null,
  disabled bigint not null,
  search {text} not null,
  data {bytes} not null,
  primary key (tenant, id)
) {small};

create table assent_department (
  tenant {name} not null,
  id {name} not null,
  parent {name} not null,
  leader {name} not null,
  name {text} not null,
  search {text} not null,
  primary key (tenant, id)
) {small};
create index assent_department_parent on assent_department (tenant, parent);

create table assent_label (
  tenant {name} not null,
  kind varchar(16) not null,
  id {name} not null,
  name {text} not null,
  search {text} not null,
  primary key (tenant, kind, id)
) {small};

create table assent_membership (
  tenant {name} not null,
  kind varchar(16) not null,
  of_id {name} not null,
  user_id {name} not null,
  primary key (tenant, kind, of_id, user_id)
) {small};

create table assent_stand_in (
  tenant {name} not null,
  stand_in {name} not null,
  holder {name} not null,
  begins bigint not null,
  ends bigint not null,
  primary key (tenant, stand_in, holder)
) {small};
create index assent_stand_in_holder on assent_stand_in (tenant, holder);

create table assent_password (
  tenant {name} not null,
  user_id {name} not null,
  hash {name} not null,
  given smallint not null,
  uses bigint not null,
  primary key (tenant, user_id)
) {small};

create table assent_token (
  tenant {name} not null,
  digest {name} not null,
  purpose varchar(16) not null,
  user_id {name} not null,
  expires bigint not null,
  primary key (digest)
) {small};
create index assent_token_user on assent_token (tenant, user_id);
create index assent_token_expires on assent_token (expires);

create table assent_attempt (
  tenant {name} not null,
  digest {name} not null,
  failures bigint not null,
  expires bigint not null,
  primary key (tenant, digest)
) {small};
create index assent_attempt_expires on assent_attempt (expires);

create table assent_api_key (
  tenant {name} not null,
  name {name} not null,
  digest {name} not null,
  created bigint not null,
  primary key (tenant, name)
) {small};
create unique index assent_api_key_digest on assent_api_key (digest);
