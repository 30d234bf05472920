import {
  ApartmentOutlined,
  ApiOutlined,
  BarChartOutlined,
  PartitionOutlined,
  ProfileOutlined,
} from "@ant-design/icons";
import { type Area, page, type Standing } from "../shell/area";

const administrators = ({ administrator }: Standing) => administrator;
const managers = ({ administrator, manager }: Standing) => administrator || manager;

export const admin: Area = {
  links: [
    { to: "/admin/instances", icon: <ProfileOutlined />, label: { en: "Instances", zh: "流程实例" }, shown: managers },
    {
      to: "/admin/processes",
      icon: <PartitionOutlined />,
      label: { en: "Processes", zh: "已发布流程" },
      shown: ({ designer }) => designer,
    },
    {
      to: "/admin/callbacks",
      icon: <ApiOutlined />,
      label: { en: "Callbacks", zh: "事件回调" },
      technical: true,
      shown: administrators,
    },
    { to: "/admin/insight", icon: <BarChartOutlined />, label: { en: "Insight", zh: "效率分析" }, shown: managers },
    {
      to: "/admin/organisation",
      icon: <ApartmentOutlined />,
      label: { en: "Organisation", zh: "组织管理" },
      shown: administrators,
    },
  ],
  routes: [
    page("admin/instances", () => import("./instances/InstancesPage")),
    page("admin/instances/incidents", () => import("./instances/IncidentsPage")),
    page("admin/instances/:id", () => import("./instances/InstancePage")),
    page("admin/processes", () => import("./processes/ProcessesPage")),
    page("admin/callbacks", () => import("./callbacks/EventsPage")),
    page("admin/callbacks/subscribers", () => import("./callbacks/SubscribersPage")),
    page("admin/insight", () => import("./insight/InsightPage")),
    page("admin/organisation", () => import("./organisation/PeoplePage")),
    page("admin/organisation/labels", () => import("./organisation/LabelsPage")),
    page("admin/organisation/import", () => import("./organisation/ImportPage")),
    page("admin/organisation/calendars", () => import("./organisation/CalendarsPage")),
    page("admin/organisation/keys", () => import("./organisation/KeysPage")),
  ],
};
