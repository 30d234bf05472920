-- The draft of a process. Its content is in assent_chunk.
create table assent_model (
  tenant {name} not null,
  id bigint not null,
  process {name} not null,
  name {text} not null,
  category {text} not null,
  description {text} not null,
  search {text} not null,
  kind {name} not null,
  revision integer not null,
  updated bigint not null,
  updated_by {name} not null,
  digest {name} not null,
  published {text} not null,
  published_digest {name} not null,
  -- Every write sets it anew, and is guarded by it.
  stamp bigint not null,
  primary key (id)
) {small};
create index assent_model_newest on assent_model (tenant, id);

create table assent_node_type (
  tenant {name} not null,
  name {name} not null,
  -- The one in data, by which a write is guarded.
  revision integer not null,
  -- Null once the type is deleted.
  data {bytes},
  primary key (tenant, name)
) {large};
