import { BlockOutlined, FormOutlined } from "@ant-design/icons";
import { type Area, page, type Standing } from "../shell/area";

const designers = ({ designer }: Standing) => designer;

export const design: Area = {
  links: [
    { to: "/design/models", icon: <FormOutlined />, label: { en: "Design", zh: "流程设计" }, shown: designers },
    {
      to: "/design/types",
      icon: <BlockOutlined />,
      label: { en: "Node types", zh: "节点类型" },
      technical: true,
      shown: designers,
    },
  ],
  routes: [
    page("design/models", () => import("./models/ModelsPage")),
    page("design/models/:id/:tab?", () => import("./editor/EditorPage")),
    page("design/types", () => import("./types/TypesPage")),
    page("design/types/edit/:key?", () => import("./types/TypePage")),
  ],
};
