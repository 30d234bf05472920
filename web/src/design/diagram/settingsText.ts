import { Document, isMap, parseDocument, type ScalarTag, type Tags } from "yaml";
import { LosslessNumber, parseJSON, toJSON } from "../../api/json";

export type Settings = Record<string, unknown>;

/** Keeps the digits of a number that a float would change. */
const exactNumber: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^-?(0|[1-9]\d*)(\.\d+)?$/,
  identify: (value) => value instanceof LosslessNumber,
  resolve: (digits) => parseJSON(digits),
  stringify: ({ value }) => String(value),
};

const options = { customTags: (tags: Tags) => [exactNumber, ...tags], aliasDuplicateObjects: false };

/** As on the server, the margin of the first line is taken from each. */
function open(text: string): Document | undefined {
  const margin = text.match(/^([ \t]*)\S/m)?.[1] ?? "";
  const lines = text.split("\n").map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
  const document = parseDocument(lines.join("\n").trim(), options);
  return document.errors.length === 0 && isMap(document.contents) ? document : undefined;
}

/** Reads the YAML or JSON of assent:settings. What cannot be read counts as none, and the server's check says why. */
export function readSettings(text: string): Settings {
  try {
    return open(text)?.toJS() ?? {};
  } catch {
    return {}; // an alias that leads nowhere
  }
}

/** Changes the keys that differ, so that the rest keep their comments. Unreadable text is kept as a comment. */
export function writeSettings(text: string, settings: Settings): string {
  const old = readSettings(text);
  const keys = Object.keys({ ...old, ...settings });
  const changed = keys.filter((key) => toJSON(old[key]) !== toJSON(settings[key]));
  if (changed.length === 0) return text;
  const document = open(text) ?? Object.assign(new Document({}, options), { commentBefore: text.trim() || null });
  for (const key of changed) {
    if (settings[key] === undefined) document.delete(key);
    else document.set(key, document.createNode(settings[key], options));
  }
  const written = document.toString({ lineWidth: 0 });
  return written.trim() === "{}" ? "" : `\n${written}`;
}
