import { useMutation } from "@tanstack/react-query";
import { Alert, Button, Input } from "antd";
import { type FormEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, problemOf, type Schemas } from "../api/client";
import { enter, enterAfterSetup } from "../shell/session";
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

function UserField({ help }: { help?: string }) {
  const { t } = useTranslation("everyone");
  return (
    <Labelled label={t("signIn.user")} help={help}>
      {(control) => <Input {...control} name="user" required autoComplete="username" autoCapitalize="none" />}
    </Labelled>
  );
}

/** A new password, typed twice. */
function NewPassword(props: { label: string; weak: boolean; mistyped: boolean; autoFocus?: boolean }) {
  const { label, weak, mistyped, autoFocus } = props;
  const { t } = useTranslation("everyone");
  const box = { required: true, autoComplete: "new-password" };
  return (
    <>
      <Labelled
        label={label}
        help={weak ? undefined : t("me.passwordRule")}
        fault={weak ? t("ownPassword.weak") : undefined}
      >
        {(control) => <Input.Password {...control} {...box} name="password" autoFocus={autoFocus} />}
      </Labelled>
      <Labelled label={t("ownPassword.again")} fault={mistyped ? t("ownPassword.mistyped") : undefined}>
        {(control) => <Input.Password {...control} {...box} name="again" />}
      </Labelled>
    </>
  );
}

/** Submits a form with a NewPassword, unless its two boxes differ. */
function useRetyped(send: Parameters<typeof submitting>[0], onMistyped: () => void) {
  const [mistyped, setMistyped] = useState(false);
  const onSubmit = submitting((value) => {
    const differs = value("password") !== value("again");
    setMistyped(differs);
    if (differs) onMistyped();
    else send(value);
  });
  return { mistyped, onSubmit };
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
        {(control) => <Input.Password {...control} name="password" required autoComplete="current-password" />}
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
  const signIn = useMutation({ mutationFn: signInWith, onSuccess: enter });
  const problem = problemOf(signIn.error);
  const weak = problem?.field === "password";
  const { mistyped, onSubmit } = useRetyped(
    (value) => signIn.mutate({ ...given, newPassword: value("password") }),
    signIn.reset,
  );
  return (
    <form className="fields" onSubmit={onSubmit}>
      <div>
        <h1>{t("ownPassword.title")}</h1>
        <p className="muted">{t("ownPassword.lead")}</p>
      </div>
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={given.user} />
      <NewPassword autoFocus label={t("me.next")} {...{ weak, mistyped }} />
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
    onSuccess: enterAfterSetup,
  });
  const wrong = problemOf(setUp.error)?.kind === "forbidden";
  const weak = problemOf(setUp.error)?.field === "password";
  const { mistyped, onSubmit } = useRetyped(setUp.mutate, setUp.reset);
  return (
    <form className="fields" onSubmit={onSubmit}>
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
      <UserField help={t("setup.userHelp")} />
      <NewPassword label={t("signIn.password")} {...{ weak, mistyped }} />
      {!wrong && !weak && <ErrorAlert error={setUp.error} />}
      <Button type="primary" htmlType="submit" loading={setUp.isPending}>
        {t("setup.submit")}
      </Button>
    </form>
  );
}
