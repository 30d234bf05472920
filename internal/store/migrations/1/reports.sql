-- The nodes of each definition, in the order of its file. Only the views for reports read them.
create table assent_node (
  tenant {name} not null,
  process {name} not null,
  version integer not null,
  seq integer not null,
  node {name} not null,
  parent {name} not null,
  kind {name} not null,
  step {name} not null,
  name {text} not null,
  primary key (tenant, process, version, seq)
) {small};
