import { Component, lazy, type ReactNode, Suspense, useState } from "react";
import type { Schemas } from "../../api/client";
import { Empty, Loading } from "../../ui/states";
import { CheckedSetting } from "../form/inputs";
import { processKey } from "../names";
import { ProcessPanel } from "../settings/ProcessPanel";
import { ContentContext } from "../settings/useAccess";
import { StepDesigner } from "../steps/StepDesigner";
import { useTexts } from "../texts";
import { type Sample, TryIt } from "../try/TryIt";
import { type Basics, type Draft, isDiagram, withBasics } from "./draft";
import { FormPane } from "./FormPane";
import type { Place, Tab } from "./places";

const DiagramDesigner = lazy(async () => ({ default: (await import("../diagram/DiagramDesigner")).DiagramDesigner }));

interface Props {
  tab: Tab;
  draft: Draft;
  basics: Basics;
  content: string;
  published: boolean;
  problems: Schemas["Problem"][];
  selected: { flow?: string; form?: string };
  onChange: (draft: Draft) => void;
  onSelect: (step?: string) => void;
  onShow: (place: Place) => void;
}

/** What the tab that is open shows. */
export function Panes(props: Props) {
  const { tab, draft, basics, content, published, problems, selected, onChange, onSelect, onShow } = props;
  const t = useTexts();
  const [sample, setSample] = useState<Sample>({});
  const flow = { onChange, problems, onSelect, selected: selected.flow };
  return (
    <div className={`model-pane model-pane-${tab}`}>
      <ContentContext value={content}>
        <Guard key={tab} content={content} fallback={<Empty text={t("editor.unreadable")} />}>
          {tab === "basics" && (
            <div className="model-basics stack">
              <ProcessPanel value={basics} onChange={(next) => onChange(withBasics(draft, next))} />
              <ProcessKey
                value={basics.process}
                fixed={published}
                onChange={(process) => onChange(withBasics(draft, { ...basics, process }))}
              />
            </div>
          )}
          {tab === "form" && <FormPane {...{ draft, basics, problems, onChange, onShow }} shown={selected.form} />}
          {tab === "flow" && (
            <Suspense fallback={<Loading />}>
              {isDiagram(draft) ? <DiagramDesigner xml={draft} {...flow} /> : <StepDesigner design={draft} {...flow} />}
            </Suspense>
          )}
          {tab === "try" && <TryIt {...{ draft, basics, content, sample, onShow }} onSample={setSample} />}
        </Guard>
      </ContentContext>
    </div>
  );
}

/** The key is fixed once it is published, since another key would be another process. */
function ProcessKey({ value, fixed, onChange }: { value: string; fixed: boolean; onChange: (key: string) => void }) {
  const t = useTexts();
  return (
    <details className="card advanced">
      <summary>{t("models.forDevelopers")}</summary>
      <div className="fields">
        <CheckedSetting
          className="admin-code"
          label={t("models.key")}
          help={t("models.keyHelp")}
          readOnly={fixed}
          value={value}
          faultOf={(key) => (processKey.test(key) ? undefined : t("models.badKey"))}
          onChange={(key) => key && onChange(key)}
        />
      </div>
    </details>
  );
}

/** A draft that was written by hand may have any shape. If one tab cannot show it, the rest of the editor stays. */
class Guard extends Component<{ content: string; fallback: ReactNode; children: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  componentDidUpdate(before: { content: string }) {
    if (this.state.failed && before.content !== this.props.content) this.setState({ failed: false });
  }

  render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
