import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Navigate, useParams } from "react-router";
import { api } from "../api/client";
import { readAll } from "../api/queries";
import { BackWithYou } from "../request/BackWithYou";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Editor } from "./Editor";

async function read(id: string) {
  const request = await api.get("/instances/{id}/request", { path: { id } });
  const { status, process } = request.instance;
  // A draft is submitted on the newest version of its process.
  if (status === "draft") return { request, start: await api.get("/processes/{process}/form", { path: { process } }) };
  const [tasks, comments] = await Promise.all([
    readAll((paging) => api.get("/tasks", { query: { instance: id, ...paging } })),
    readAll((query) => api.get("/instances/{id}/comments", { path: { id }, query })),
  ]);
  return { request, back: { tasks, comments } };
}

/** A draft, or a request that is back with its applicant. */
export default function EditRequestPage() {
  const { t } = useTranslation("everyone");
  const { instance: id = "" } = useParams();
  const query = useQuery({ queryKey: ["edit request", id], queryFn: () => read(id), staleTime: "static", gcTime: 0 });
  return (
    <Page title={query.data?.request.instance.processName ?? t("request.title")} back={`/requests/${id}`}>
      <Loaded query={query}>
        {({ request, start, back }) =>
          request.actions.some((action) => action === "submit" || action === "resubmit") ? (
            <>
              {back && <BackWithYou {...back} />}
              <Editor
                key={id}
                process={request.instance.process}
                instance={id}
                returned={!start}
                description={start?.description}
                fields={(start ?? request).form ?? []}
                formKey={request.formKey}
                access={start?.access}
                saved={request.instance.variables ?? {}}
                chosen={request.chosen}
              />
            </>
          ) : (
            <Navigate to={`/requests/${id}`} replace />
          )
        }
      </Loaded>
    </Page>
  );
}
