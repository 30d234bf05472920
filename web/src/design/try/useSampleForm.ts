import { api } from "../../api/client";
import { useForm } from "../../form/useForm";
import type { Values } from "../../form/values";
import type { Field } from "../design";

/** The form of a design that is not published, to be filled in with sample data. */
export function useSampleForm(content: string, fields: Field[], initial?: Values, by?: string) {
  return useForm({
    key: ["design", content, by],
    fields,
    saved: Object.fromEntries(fields.map((field) => [field.field, field.default])),
    initial,
    editable: () => true,
    evaluate: (variables) => api.post("/designs/evaluate", { body: { content, by, variables } }),
  });
}
