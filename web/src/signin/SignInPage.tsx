import { Button } from "antd";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/client";
import logo from "../shell/logo.svg";
import { useSignInMethods } from "../shell/session";
import { LanguageSwitch } from "../ui/LanguageSwitch";
import { useTitle } from "../ui/Page";
import { Loaded } from "../ui/states";
import { DemoPeople } from "./demo";
import { OwnPasswordForm, PasswordForm, SetupForm } from "./forms";

export default function SignInPage() {
  const { t } = useTranslation("everyone");
  useTitle(t("signIn.title"));
  return (
    <main className="sign-in">
      <header className="row">
        <img src={logo} alt="" width={32} height={32} />
        <span className="grow sign-in-brand">Assent</span>
        <LanguageSwitch />
      </header>
      <div className="card fields">
        <Loaded query={useSignInMethods()}>{(methods) => <Methods methods={methods} />}</Loaded>
      </div>
    </main>
  );
}

function Methods({ methods }: { methods: Schemas["SignInMethods"] }) {
  const { t } = useTranslation("everyone");
  const [withPassword, setWithPassword] = useState(false);
  const [given, setGiven] = useState<Schemas["Credentials"]>();
  if (given) return <OwnPasswordForm given={given} onBack={() => setGiven(undefined)} />;
  if (methods.demo?.length && !withPassword) {
    return (
      <>
        <div>
          <h1>{t("demo.title")}</h1>
          <p className="muted">{t("demo.lead")}</p>
        </div>
        <DemoPeople />
        <Button type="link" onClick={() => setWithPassword(true)}>
          {t("signIn.withPassword")}
        </Button>
      </>
    );
  }
  if (methods.setup) return <SetupForm />;
  const elsewhere = methods.host?.page ?? methods.oidc;
  return (
    <>
      <h1>{t("signIn.title")}</h1>
      {elsewhere && (
        <Button type="primary" href={andBack(elsewhere)}>
          {t("signIn.single")}
        </Button>
      )}
      {methods.host && !elsewhere && <p className="muted">{t("signIn.atHost")}</p>}
      {!methods.host && <PasswordForm secondary={Boolean(elsewhere)} onGiven={setGiven} />}
    </>
  );
}

/** The address of a page that signs people in, and then sends them back here. */
function andBack(page: string) {
  const address = new URL(page, location.origin);
  address.searchParams.set("next", location.pathname + location.search);
  return address.href;
}
