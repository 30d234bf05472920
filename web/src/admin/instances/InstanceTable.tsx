import { Checkbox } from "antd";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { Person } from "../../ui/Person";
import { StatusTag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { duration } from "../parts/duration";
import { Table } from "../parts/Table";
import { useTexts } from "../texts";
import { isMovable } from "../versions/MoveDialog";

type Instance = Schemas["Instance"];

export const took = ({ started, ended }: Instance) => ended && duration(Date.parse(ended) - Date.parse(started));

const versionOf = ({ definition }: Instance) => `v${definition.split(":").at(-2)}`;

interface Props {
  instances: Instance[];
  /** With it, live instances of one process can be chosen. */
  choice?: { chosen: Instance[]; onChange: (chosen: Instance[]) => void };
}

export function InstanceTable({ instances, choice }: Props) {
  const t = useTexts();
  const box = (instance: Instance, name: string) => {
    if (!choice) return null;
    const others = choice.chosen.filter(({ id }) => id !== instance.id);
    return (
      <Checkbox
        aria-label={t("move.choose", { name })}
        disabled={!isMovable(instance) || others.some(({ process }) => process !== instance.process)}
        checked={others.length < choice.chosen.length}
        onChange={({ target }) => choice.onChange(target.checked ? [...others, instance] : others)}
      />
    );
  };
  return (
    <Table
      rows={instances}
      rowKey={({ id }) => id}
      columns={[
        {
          title: t("instances.request"),
          cell: (instance) => {
            const { id, title, processName, process, number, businessKey } = instance;
            const name = title || processName || process;
            return (
              <div className="row">
                {box(instance, name)}
                <div className="grow">
                  <Link to={`/admin/instances/${id}`}>{name}</Link>
                  <div className="muted small">{[number, businessKey].filter(Boolean).join(" · ") || id}</div>
                </div>
              </div>
            );
          },
        },
        {
          title: t("process"),
          cell: (instance) => (
            <span>
              {instance.processName || instance.process} <span className="muted small">{versionOf(instance)}</span>
            </span>
          ),
        },
        { title: t("applicant"), cell: ({ starter }) => <Person id={starter} /> },
        {
          title: t("status"),
          kind: "tight",
          cell: (instance) => <StatusTag of={instance} />,
        },
        { title: t("instances.started"), kind: "tight", cell: ({ started }) => <Time at={started} /> },
        { title: t("instances.took"), kind: "figure", cell: took },
      ]}
    />
  );
}
