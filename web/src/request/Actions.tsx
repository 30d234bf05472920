import {
  BellOutlined,
  CheckOutlined,
  CloseOutlined,
  CopyOutlined,
  DeleteOutlined,
  EditOutlined,
  EllipsisOutlined,
  FlagOutlined,
  MessageOutlined,
  PrinterOutlined,
  RollbackOutlined,
  SendOutlined,
  SettingOutlined,
  SolutionOutlined,
  StopOutlined,
  SwapOutlined,
  UndoOutlined,
  UserAddOutlined,
  UserDeleteOutlined,
} from "@ant-design/icons";
import { App, Button, Dropdown } from "antd";
import { useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import type { Form } from "../form/useForm";
import { useMe } from "../shell/session";
import { ErrorText } from "../ui/errors";
import { Sheet } from "../ui/Sheet";
import { useCloseOnBack } from "../ui/useCloseOnBack";
import { usePhone } from "../ui/usePhone";
import { ActionSheet } from "./ActionSheet";
import { type ActionName, type Command, type Offer, offersOf } from "./offers";
import { useNextTask } from "./useNextTask";
import type { Dossier, TaskOptions } from "./useRequest";

const icons: Record<ActionName, typeof CheckOutlined> = {
  approve: CheckOutlined,
  handle: CheckOutlined,
  complete: CheckOutlined,
  reject: CloseOutlined,
  return: RollbackOutlined,
  transfer: SwapOutlined,
  delegate: SolutionOutlined,
  addSigner: UserAddOutlined,
  removeSigner: UserDeleteOutlined,
  takeBack: UndoOutlined,
  claim: FlagOutlined,
  unclaim: UndoOutlined,
  withdraw: UndoOutlined,
  cancel: StopOutlined,
  urge: BellOutlined,
  copy: SendOutlined,
  comment: MessageOutlined,
  delete: DeleteOutlined,
  edit: EditOutlined,
  again: CopyOutlined,
  print: PrinterOutlined,
  manage: SettingOutlined,
};

const Icon = ({ name }: { name: ActionName }) => {
  const Drawing = icons[name];
  return <Drawing aria-hidden />;
};

const forward: ActionName[] = ["approve", "handle", "complete", "edit"];

/** The bar of what this person can do: the decision in large buttons, the next likeliest beside it, and the rest under More. */
export function Actions({ dossier, task, form }: { dossier: Dossier; task?: TaskOptions; form: Form }) {
  const { t } = useTranslation("everyone");
  const { message } = App.useApp();
  const navigate = useNavigate();
  const phone = usePhone();
  const next = useNextTask(task, phone);
  const { instance } = dossier.request;
  // It holds the task as it was offered, so that a sheet outlives the task and can say what became of it.
  const [acting, setActing] = useState<{ name: Command; task?: TaskOptions }>();
  const [comment, setComment] = useState("");
  const [more, setMore] = useState(false);
  useCloseOnBack(more || acting !== undefined, () => {
    setMore(false);
    setActing(undefined);
  });

  async function choose({ name, task }: Offer) {
    flushSync(() => setMore(false));
    if (name === "print") return print();
    if (name === "edit") return navigate(`/requests/${instance.id}/edit`);
    if (name === "again") return navigate(`/start/${encodeURIComponent(instance.process)}?from=${instance.id}`);
    if (name === "manage") return navigate(`/admin/instances/${instance.id}`);
    try {
      if (forward.includes(name) && (form.edited || name === "complete")) await form.check();
      setActing({ name, task });
    } catch (error) {
      form.blame(error);
      message.error(<ErrorText error={error} />);
    }
  }

  const offers = offersOf(dossier, task, useMe().id);
  const decisions = offers.filter(({ name }) => forward.includes(name) || name === "reject");
  const others = offers.filter((offer) => !decisions.includes(offer));
  const near = others.slice(0, phone ? 4 - Math.max(1, decisions.length) : 5 - decisions.length);
  const far = others.slice(near.length);
  const tile = (offer: Offer) => (
    <button key={offer.name} type="button" className="plain tile" onClick={() => choose(offer)}>
      <Icon name={offer.name} />
      {t(`action.${offer.name}`)}
    </button>
  );
  const decide = (offer: Offer) => (
    <Button
      key={offer.name}
      className="main-action"
      type={offer.name === "reject" ? "default" : "primary"}
      danger={offer.name === "reject"}
      onClick={() => choose(offer)}
    >
      {t(`action.${offer.name}`)}
    </Button>
  );

  return (
    <section className="action-bar request-actions" aria-label={t("request.actions")}>
      {phone ? (
        <>
          {near.map(tile)}
          {far.length > 0 && (
            <button type="button" className="plain tile" onClick={() => setMore(true)}>
              <EllipsisOutlined aria-hidden />
              {t("request.more")}
            </button>
          )}
          {decisions.toReversed().map(decide)}
          {next && decisions.length === 0 && (
            <Button
              className="main-action"
              type="primary"
              onClick={() => navigate(`/tasks/${next}`, { replace: true })}
            >
              {t("request.next")}
            </Button>
          )}
        </>
      ) : (
        <>
          {decisions.map(decide)}
          {near.map((offer) => (
            <Button key={offer.name} type="text" icon={<Icon name={offer.name} />} onClick={() => choose(offer)}>
              {t(`action.${offer.name}`)}
            </Button>
          ))}
          {far.length > 0 && (
            <Dropdown
              autoFocus
              trigger={["click"]}
              placement="topRight"
              menu={{
                items: far.map((offer) => ({
                  key: offer.name,
                  icon: <Icon name={offer.name} />,
                  label: t(`action.${offer.name}`),
                  onClick: () => choose(offer),
                })),
              }}
            >
              <Button type="text" icon={<EllipsisOutlined aria-hidden />}>
                {t("request.more")}
              </Button>
            </Dropdown>
          )}
        </>
      )}
      {more && (
        <Sheet title={t("request.more")} onClose={() => setMore(false)}>
          <div className="more-actions">{far.map(tile)}</div>
        </Sheet>
      )}
      {acting && (
        <ActionSheet
          {...acting}
          dossier={dossier}
          form={form}
          comment={comment}
          onComment={setComment}
          onClose={() => setActing(undefined)}
        />
      )}
    </section>
  );
}
