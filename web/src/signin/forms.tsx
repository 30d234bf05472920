import { useMutation } from "@tanstack/react-query";
import { Alert, Button, Input } from "antd";
import { type FormEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, problemOf, type Schemas } from "../api/client";
import { enter } from "../shell/session";
import { ErrorAlert } from "../ui/errors";
import { Labelled } from "../ui/Labelled";

/** Handles the submission of a form whose inputs hold their own values. */
function submitting(send: (value: (name: string) => string) => void) {
  return (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    send((name) => String(data.get(name) ?? ""));
  };
}

function UserField() {
  const { t } = useTranslation("everyone");
  return (
    <Labelled label={t("signIn.user")}>
      {(control) => <Input {...control} name="user" required autoComplete="username" autoCapitalize="none" />}
    </Labelled>
  );
}

type Credentials = Schemas["Credentials"];

const signInWith = (body: Credentials) => api.post("/sign-in", { body });

/** `onGiven` gets a password that is right, but that someone else set. */
export function PasswordForm({ secondary, onGiven }: { secondary: boolean; onGiven: (given: Credentials) => void }) {
  const { t } = useTranslation("everyone");
  const signIn = useMutation({
    mutationFn: signInWith,
    onSuccess: enter,
    onError: (error, given) => problemOf(error)?.code === "needsOwnPassword" && onGiven(given),
  });
  const wrong = problemOf(signIn.error)?.status === 401;
  return (
    <form
      className="fields"
      onSubmit={submitting((value) =>
        signIn.mutate({ tenant: value("tenant"), user: value("user").trim(), password: value("password") }),
      )}
    >
      <UserField />
      <Labelled label={t("signIn.password")}>
        {(control) => <Input {...control} type="password" name="password" required autoComplete="current-password" />}
      </Labelled>
      {wrong ? <Alert type="error" showIcon title={t("signIn.wrong")} /> : <ErrorAlert error={signIn.error} />}
      <Button type={secondary ? "default" : "primary"} htmlType="submit" loading={signIn.isPending}>
        {t("signIn.title")}
      </Button>
      <details className="small">
        <summary className="muted">{t("signIn.otherTenant")}</summary>
        <Input name="tenant" aria-label={t("signIn.tenant")} placeholder={t("signIn.tenant")} autoCapitalize="none" />
      </details>
    </form>
  );
}

export function OwnPasswordForm({ given, onBack }: { given: Credentials; onBack: () => void }) {
  const { t } = useTranslation("everyone");
  const [mistyped, setMistyped] = useState(false);
  const signIn = useMutation({ mutationFn: signInWith, onSuccess: enter });
  const problem = problemOf(signIn.error);
  const weak = problem?.field === "password";
  const choose = submitting((value) => {
    const differs = value("password") !== value("again");
    setMistyped(differs);
    if (differs) signIn.reset();
    else signIn.mutate({ ...given, newPassword: value("password") });
  });
  return (
    <form className="fields" onSubmit={choose}>
      <div>
        <h1>{t("ownPassword.title")}</h1>
        <p className="muted">{t("ownPassword.lead")}</p>
      </div>
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={given.user} />
      <Labelled label={t("me.next")} help={t("me.passwordRule")} fault={weak ? t("ownPassword.weak") : undefined}>
        {(control) => (
          <Input {...control} type="password" name="password" required autoFocus autoComplete="new-password" />
        )}
      </Labelled>
      <Labelled label={t("ownPassword.again")} fault={mistyped ? t("ownPassword.mistyped") : undefined}>
        {(control) => <Input {...control} type="password" name="again" required autoComplete="new-password" />}
      </Labelled>
      {problem?.status === 401 ? (
        <Alert type="error" showIcon title={t("signIn.wrong")} />
      ) : (
        !weak && <ErrorAlert error={signIn.error} />
      )}
      <Button type="primary" htmlType="submit" loading={signIn.isPending}>
        {t("ownPassword.submit")}
      </Button>
      <Button type="link" onClick={onBack}>
        {t("ownPassword.back")}
      </Button>
    </form>
  );
}

export function SetupForm() {
  const { t } = useTranslation("everyone");
  const setUp = useMutation({
    mutationFn: (value: (name: string) => string) =>
      api.post("/setup", {
        body: {
          code: value("code").trim(),
          user: value("user").trim(),
          name: value("name"),
          password: value("password"),
        },
      }),
    onSuccess: enter,
  });
  const wrong = problemOf(setUp.error)?.kind === "forbidden";
  return (
    <form className="fields" onSubmit={submitting(setUp.mutate)}>
      <div>
        <h1>{t("setup.title")}</h1>
        <p className="muted">{t("setup.lead")}</p>
      </div>
      <Labelled label={t("setup.code")} help={t("setup.codeHelp")} fault={wrong ? t("setup.wrongCode") : undefined}>
        {(control) => <Input {...control} name="code" required autoComplete="off" />}
      </Labelled>
      <Labelled label={t("setup.name")}>
        {(control) => <Input {...control} name="name" required autoComplete="name" />}
      </Labelled>
      <UserField />
      <Labelled label={t("signIn.password")} help={t("me.passwordRule")}>
        {(control) => (
          <Input {...control} type="password" name="password" required minLength={10} autoComplete="new-password" />
        )}
      </Labelled>
      {!wrong && <ErrorAlert error={setUp.error} />}
      <Button type="primary" htmlType="submit" loading={setUp.isPending}>
        {t("setup.submit")}
      </Button>
    </form>
  );
}
