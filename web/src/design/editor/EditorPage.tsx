import { useQuery } from "@tanstack/react-query";
import { useParams } from "react-router";
import { useMe } from "../../shell/session";
import { Page } from "../../ui/Page";
import { Empty, LoadFailed, Loading } from "../../ui/states";
import { usePhone } from "../../ui/usePhone";
import { useTexts } from "../texts";
import { Editor } from "./Editor";
import { openModel } from "./opening";

export default function EditorPage() {
  const t = useTexts();
  const { id = "" } = useParams();
  const phone = usePhone();
  const designer = useMe().has("designer");
  // It is read once: what is on the screen changes only by the hand of the one who edits.
  const opened = useQuery({
    queryKey: ["design", "opened", id],
    queryFn: () => openModel(id),
    enabled: designer,
    staleTime: "static",
    gcTime: 0,
  });
  if (opened.data) return <Editor key={id} opened={opened.data} narrow={phone} />;
  if (designer && !opened.error) return <Loading />;
  return (
    <Page title={t("models.title")} back="/design/models">
      {designer ? <LoadFailed query={opened} /> : <Empty text={t("admin:notForYou")} />}
    </Page>
  );
}
