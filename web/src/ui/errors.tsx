import { Alert } from "antd";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { type Problem, problemOf } from "../api/client";
import { useName } from "../api/names";
import en from "../locales/common.en";

type Refusal = { kind: string; code?: string; params?: Record<string, string>; status?: number };
type Code = keyof typeof en.error.code;

const isCode = (code?: string): code is Code => code !== undefined && code in en.error.code;

/** Says why the server refused, in the reader's language: by its code, or else by its kind. */
export function RefusalText({ refusal }: { refusal: Refusal }) {
  const { t } = useTranslation();
  const { code, params = {} } = refusal;
  const user = useName("users", params.user);
  const { businessKey = "", field = "", key = "", process = "", version = "" } = params;
  const values = { user, name: params.name || params.step || "", businessKey, field, key, process, version };
  if (isCode(code)) return <>{t(`error.code.${code}`, values)}</>;
  return <>{refusal.status === 429 ? t("error.throttled") : t(`error.kind.${refusal.kind as Problem["kind"]}`)}</>;
}

/** For a toast: `message.error(<ErrorText error={error} />)`. */
export function ErrorText({ error }: { error: unknown }) {
  const { t } = useTranslation();
  const problem = problemOf(error);
  return problem ? <RefusalText refusal={problem} /> : t("error.network");
}

/** Shows an error, if there is one. A refusal that has no code offers the server's own words too. */
export function ErrorAlert({ error, action }: { error: unknown; action?: ReactNode }) {
  const { t } = useTranslation();
  if (!error) return null;
  const problem = problemOf(error);
  return (
    <Alert
      type="error"
      showIcon
      action={action}
      title={
        <>
          <ErrorText error={error} />
          {problem && !isCode(problem.code) && (
            <details className="small">
              <summary>{t("error.details")}</summary>
              <p lang="en">{problem.detail}</p>
            </details>
          )}
        </>
      }
    />
  );
}
