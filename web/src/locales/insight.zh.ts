import type { Translation } from "./i18n";
import type en from "./insight.en";

export default {
  insight: {
    period: "时间范围",
    last: "最近 {{count}} 天",
    none: "该时间范围内没有申请",
    partial: "数据量过大，以下仅统计最近的一部分。",
    started: "发起数",
    open: "进行中",
    finished: "已处理",
    rate: "通过率",
    medianTime: "总耗时中位数",
    p95Time: "总耗时 95 分位",
    volume: "发起量趋势",
    outcomes: "结果分布",
    heat: "节点热力图",
    steps: "节点耗时",
    measure: "指标",
    median: "中位数",
    p95: "95 分位",
    visits: "经过次数",
    less: "低",
    more: "高",
    asTable: "查看数据",
    dayFormat: "M月D日",
  },
} satisfies Translation<typeof en>;
