import { PlusOutlined } from "@ant-design/icons";
import { useQuery } from "@tanstack/react-query";
import { AutoComplete, Button, Checkbox, Form, Input } from "antd";
import { useState } from "react";
import { api } from "../../api/client";
import { readAll } from "../../api/queries";
import { Empty, Loaded } from "../../ui/states";
import { useFilters } from "../../ui/useFilters";
import { Dialog, exists, refuseTaken, required } from "../parts/Dialog";
import { Choice } from "../parts/filters";
import { Facts, Panel, Section } from "../parts/Section";
import { useTexts } from "../texts";
import { type Calendar, Months, weekdayName, weekdays, workingDays } from "./Months";

export default function CalendarsPage() {
  const t = useTexts();
  const [{ name }, change] = useFilters("name");
  const [doing, setDoing] = useState<"add" | "edit" | "remove">();
  const calendars = useQuery({
    queryKey: ["admin", "calendars"],
    queryFn: () => readAll((query) => api.get("/calendars", { query })),
  });
  const calendar = calendars.data?.find((calendar) => calendar.name === name) ?? calendars.data?.[0];
  const close = () => setDoing(undefined);
  const line = (words: string[]) => words.join(t("common:separator"));
  const add = (
    <Button type="primary" icon={<PlusOutlined aria-hidden />} onClick={() => setDoing("add")}>
      {t("calendars.add")}
    </Button>
  );
  const actions = (
    <>
      <Button onClick={() => setDoing("edit")}>{t("edit")}</Button>
      <Button danger onClick={() => setDoing("remove")}>
        {t("common:remove")}
      </Button>
    </>
  );
  return (
    <Section name="organisation" actions={add}>
      <Loaded query={calendars}>
        {(all) =>
          calendar ? (
            <>
              {all.length > 1 && (
                <div className="admin-filters">
                  <Choice
                    needed
                    label={t("tabs.calendars")}
                    value={calendar.name}
                    options={all.map(({ name }) => ({ value: name, label: name }))}
                    onChange={(name) => change({ name })}
                  />
                </div>
              )}
              <Panel title={calendar.name} actions={actions}>
                <Facts
                  facts={[
                    [t("calendars.days"), line(workingDays(calendar).map(weekdayName))],
                    [t("calendars.hours"), line(calendar.hours)],
                    [t("calendars.zone"), calendar.zone ?? t("byDefault")],
                  ]}
                />
              </Panel>
              <Months key={calendar.name} calendar={calendar} />
            </>
          ) : (
            <div className="card">
              <Empty text={t("calendars.none")} />
            </div>
          )
        }
      </Loaded>
      {(doing === "add" || doing === "edit") && (
        <CalendarDialog
          old={doing === "edit" ? calendar : undefined}
          onDone={({ name }) => {
            change({ name });
            close();
          }}
          onClose={close}
        />
      )}
      {doing === "remove" && calendar && (
        <Dialog
          danger
          title={t("common:removeName", { name: calendar.name })}
          note={t("calendars.removeNote")}
          confirm={t("common:remove")}
          run={() => api.delete("/calendars/{name}", { path: { name: calendar.name } })}
          onClose={close}
        />
      )}
    </Section>
  );
}

type Values = Omit<Calendar, "hours"> & { hours: string };

const zones = Intl.supportedValuesOf("timeZone").map((value) => ({ value }));

function CalendarDialog({ old, ...ends }: { old?: Calendar; onDone: (saved: Calendar) => void; onClose: () => void }) {
  const t = useTexts();
  const run = async ({ hours, ...fields }: Values) => {
    const path = { name: fields.name };
    if (!old) refuseTaken(await exists(api.get("/calendars/{name}", { path })));
    const stored = old && (await api.get("/calendars/{name}", { path }));
    return api.put("/calendars/{name}", {
      path,
      body: { ...stored, ...fields, hours: hours.split(/[,，、]/).map((shift) => shift.trim()) },
    });
  };
  const initial = {
    name: old?.name,
    days: workingDays(old),
    zone: old ? old.zone : Intl.DateTimeFormat().resolvedOptions().timeZone,
    hours: old?.hours.join(", ") ?? "09:00-12:00, 13:00-18:00",
  };
  return (
    <Dialog
      {...ends}
      title={old?.name ?? t("calendars.add")}
      width={560}
      initial={initial}
      run={run}
      explain={{ duplicate: t("nameTaken"), invalid: t("calendars.invalid") }}
    >
      <Form.Item name="name" label={t("name")} extra={t("calendars.nameHelp")} rules={required}>
        <Input disabled={Boolean(old)} maxLength={190} />
      </Form.Item>
      <Form.Item name="days" label={t("calendars.days")} rules={required}>
        <Checkbox.Group options={weekdays.map((value) => ({ value, label: weekdayName(value) }))} />
      </Form.Item>
      <Form.Item name="hours" label={t("calendars.hours")} extra={t("calendars.hoursHelp")} rules={required}>
        <Input />
      </Form.Item>
      <Form.Item name="zone" label={t("calendars.zone")}>
        <AutoComplete options={zones} showSearch={{ filterOption: true }} placeholder={t("byDefault")} />
      </Form.Item>
    </Dialog>
  );
}
