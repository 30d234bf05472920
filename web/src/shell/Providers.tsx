import { LoadingOutlined } from "@ant-design/icons";
import { QueryClientProvider } from "@tanstack/react-query";
import { App, ConfigProvider, type ThemeConfig } from "antd";
import enUS from "antd/es/locale/en_US";
import zhCN from "antd/es/locale/zh_CN";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { queryClient } from "../api/queries";
import { usePhone } from "../ui/usePhone";

const csp = { nonce: document.querySelector<HTMLMetaElement>("meta[name=csp-nonce]")?.content };

// The colours are those of base.css. Every text colour has a contrast of 4.5 on the backgrounds that it meets.
const desk: ThemeConfig = {
  token: {
    colorPrimary: "#1a5ce0",
    colorPrimaryHover: "#2f6ae6",
    colorLink: "#1a5ce0",
    colorLinkHover: "#1449b3",
    colorInfo: "#1a5ce0",
    colorSuccess: "#157a3c",
    colorSuccessBg: "#e5f6ea",
    colorWarning: "#a35200",
    colorWarningBg: "#fff3e0",
    colorWarningBorder: "#f5d3a1",
    colorError: "#c9281e",
    colorErrorHover: "#d5382e",
    colorText: "#1f2329",
    colorTextSecondary: "#5f6670",
    colorTextDescription: "#5f6670",
    colorTextPlaceholder: "#6f7680",
    colorBorder: "#d0d3d9",
    colorBgLayout: "#f4f5f7",
    fontFamily: "var(--font)",
    borderRadius: 8,
    controlHeight: 36,
    // Read once, since changing it mounts every page anew.
    motion: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  },
  components: { Button: { primaryShadow: "none", defaultShadow: "none", dangerShadow: "none" } },
};

// iOS zooms in on a field whose text is smaller than 16 px.
const phone: ThemeConfig = {
  token: { ...desk.token, controlHeight: 44, fontSize: 15 },
  components: { ...desk.components, Input: { inputFontSize: 16 } },
};

// The default spinner slides out, and after a quick answer can stay behind, unseen but read aloud.
const button = { autoInsertSpace: false, loadingIcon: <LoadingOutlined aria-hidden /> };

export function Providers({ children }: { children: ReactNode }) {
  const { i18n } = useTranslation();
  const onPhone = usePhone();
  // On a phone a message lies on the page's title, since lower down it would hide the field that it speaks of.
  const message = { top: onPhone ? 4 : 96, duration: 2.5, maxCount: 1 };
  return (
    <QueryClientProvider client={queryClient}>
      <ConfigProvider
        csp={csp}
        theme={onPhone ? phone : desk}
        locale={i18n.language === "zh" ? zhCN : enUS}
        button={button}
        wave={{ disabled: true }}
      >
        <App message={message}>{children}</App>
      </ConfigProvider>
    </QueryClientProvider>
  );
}
