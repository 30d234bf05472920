import { Alert, Button } from "antd";
import { useNavigate } from "react-router";
import { FileDrop } from "../../admin/parts/files";
import { api, problemOf, type Schemas } from "../../api/client";
import { useCommand } from "../../api/queries";
import { problemText } from "../../ui/problems";
import { Sheet } from "../../ui/Sheet";
import { Loading } from "../../ui/states";
import { Tag } from "../../ui/Tag";
import { draftOf, namesOf } from "../editor/draft";
import { editorOf } from "../editor/places";
import { errorsOf } from "../editor/problems";
import { useTexts } from "../texts";

type Problem = Schemas["Problem"];

/** Makes a draft of a file, and reports what was found in it. */
export function ImportSheet({ onClose }: { onClose: () => void }) {
  const t = useTexts();
  const navigate = useNavigate();
  const command = useCommand((file: File) => api.post("/models/import", { query: { name: file.name }, body: file }));
  const refused = problemOf(command.error)?.problems;
  const title = t("import.title");

  if (command.data) {
    const { model, problems } = command.data;
    const verdict = errorsOf(problems).length > 0 ? "faulty" : problems.length > 0 ? "remarks" : "fine";
    return (
      <Sheet {...{ title, onClose }} width={640}>
        <div className="stack">
          <Alert
            showIcon
            type={verdict === "fine" ? "success" : "warning"}
            title={t(`import.${verdict}`, { name: model.name || model.key })}
          />
          <Report problems={problems} names={new Map([[model.key, model.name], ...namesOf(draftOf(model.content))])} />
          <div className="row sheet-footer import-footer">
            <Button type="primary" autoFocus onClick={() => navigate(editorOf(model.id))}>
              {t("import.open")}
            </Button>
          </div>
        </div>
      </Sheet>
    );
  }
  return (
    <Sheet {...{ title, onClose }} width={640} command={{ ...command, error: refused ? null : command.error }}>
      <div className="stack">
        {command.isPending ? (
          <Loading />
        ) : (
          <FileDrop
            file={command.variables}
            accept=".bpmn,.xml,.yaml,.yml,.json"
            hint={t("import.formats")}
            onChange={command.mutate}
          />
        )}
        {refused && (
          <>
            <Alert showIcon type="error" title={t("import.unreadable")} />
            <Report problems={refused} />
          </>
        )}
      </div>
    </Sheet>
  );
}

/** Problems under the name of the element that each is about. */
function Report({ problems, names }: { problems: Problem[]; names?: Map<string, string> }) {
  const t = useTexts();
  const elements = [...new Set(problems.map(({ element }) => element))];
  return elements.map((element = "") => {
    const name = names?.get(element) || element || t("import.wholeFile");
    return (
      <section key={element} className="import-report" aria-label={name}>
        <h3>{name}</h3>
        <ul className="bare admin-problems">
          {problems
            .filter((problem) => (problem.element ?? "") === element)
            .map((problem, i) => (
              <li key={i}>
                <Tag tone={problem.warning ? "orange" : "red"}>
                  {t(problem.warning ? "admin:warning" : "admin:error")}
                </Tag>
                <span className="grow">{problemText(problem)}</span>
                {problem.line !== undefined && (
                  <span className="small muted">{t("admin:line", { line: problem.line })}</span>
                )}
              </li>
            ))}
        </ul>
      </section>
    );
  });
}
