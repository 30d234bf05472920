-- settings is the subscriber as JSON. digest is of its token.
create table assent_subscriber (
  tenant {name} not null,
  name {name} not null,
  digest {name} not null,
  settings {text} not null,
  primary key (tenant, name)
) {large};
create index assent_subscriber_digest on assent_subscriber (digest);

-- rev changes whenever one of a tenant's subscribers does.
create table assent_audience (
  tenant {name} not null,
  rev bigint not null,
  primary key (tenant)
) {small};

-- The events that had a subscriber. orphan is 1 for one that outlives its instance, until it is delivered.
create table assent_event (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  instance bigint not null,
  kind {name} not null,
  process {name} not null,
  business_key {name} not null,
  created bigint not null,
  orphan smallint not null,
  primary key (root, seq)
) {small};
create index assent_event_newest on assent_event (tenant, root, seq);
create index assent_event_key on assent_event (tenant, business_key, root, seq);

-- rev changes with every lease, receipt and intervention. followers counts those that were put behind it.
create table assent_delivery (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  subscriber {name} not null,
  state {name} not null,
  due bigint not null,
  rev bigint not null,
  leased_until bigint not null,
  awaits smallint not null,
  followers integer not null,
  attempts integer not null,
  failures integer not null,
  created bigint not null,
  sent bigint not null,
  finished bigint not null,
  orphan smallint not null,
  failure {text} not null,
  target {text} not null,
  audit {text} not null,
  payload {bytes} not null,
  primary key (root, seq, subscriber)
) {large};
-- due > 0 and seq > 0 always hold. A query names one to choose its index, which no other query's plan can then walk.
create index assent_delivery_due on assent_delivery (state, tenant, subscriber, due, root, seq) where state = 'waiting' and due > 0;
create index assent_delivery_state on assent_delivery (state, tenant, root, seq, subscriber) where seq > 0;
create index assent_delivery_orphan on assent_delivery (orphan, finished) where orphan = 1;

-- What the console tells someone. The title, number and applicant are read from the instance.
create table assent_notice (
  tenant {name} not null,
  root bigint not null,
  seq bigint not null,
  person {name} not null,
  kind {name} not null,
  task bigint not null,
  process_name {text} not null,
  step_name {text} not null,
  actor {name} not null,
  outcome {name} not null,
  remark {text} not null,
  created bigint not null,
  read_at bigint not null,
  primary key (root, task, seq, person)
) {small};
create index assent_notice_person on assent_notice (tenant, person, created, root, seq);
