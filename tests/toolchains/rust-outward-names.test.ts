import { expect, test } from "vitest";
import { applyEdits } from "../../src/base/edits";
import { wordOffsets } from "../../src/base/places";
import { keepOutwardNames } from "../../src/languages/rust/rename/outward-names";
import { editsAt } from "../../src/refactor/renaming";
import { workspaceOf } from "../ops/planning";

const SERDE = "#[derive(Serialize)]";
const all = (style) => `${SERDE} #[serde(rename_all = "${style}")]`;

// `«…»` is added, and `‹…›` is removed.
test.each([
  [
    "a field keeps its key",
    "tax_rate",
    `${SERDE}\nstruct A {\n    «#[serde(rename = "tax_rate")]\n    »pub tax_rate: u8,\n}`,
  ],
  [
    "in camel case",
    "tax_rate",
    `${all("camelCase")} struct A { «#[serde(rename = "taxRate")] »tax_rate: u8 }`,
  ],
  [
    "in Pascal case",
    "tax_rate",
    `${all("PascalCase")} struct A { «#[serde(rename = "TaxRate")] »tax_rate: u8 }`,
  ],
  [
    "a variant keeps its key",
    "TaxRate",
    `${all("SCREAMING-KEBAB-CASE")} enum A { «#[serde(rename = "TAX-RATE")] »TaxRate }`,
  ],
  ["in lower case", "TaxRate", `${all("lowercase")} enum A { «#[serde(rename = "taxrate")] »TaxRate }`],
  [
    "a variant's field has its own style",
    "tax_rate",
    `${all("UPPERCASE")} enum A { B { «#[serde(rename = "tax_rate")] »tax_rate: u8 } }`,
  ],
  [
    "under the derive's condition",
    "rate",
    '#[cfg_attr(test, derive(Serialize))] struct A { «#[cfg_attr(test, serde(rename = "rate"))] »rate: u8 }',
  ],
  [
    "a field with a key of its own needs nothing",
    "rate",
    `${SERDE} struct A { #[serde(rename = "r")] rate: u8 }`,
  ],
  ["an untagged variant has no key", "Rate", `${SERDE} #[serde(untagged)] enum A { Rate }`],
  ["a key that is the new name goes", "rate", `${SERDE} struct A { ‹#[serde(rename = "fresh")] ›rate: u8 }`],
  ["a foreign function keeps its symbol", "rate", 'extern "C" { «#[link_name = "rate"] »fn rate(); }'],
])("%s", async (_, from, marked) => {
  const text = marked.replace(/«[^»]*»|[‹›]/g, "");
  const edits = editsAt([{ path: "a.rs", offset: wordOffsets(text, from)[0] }], from, "fresh");
  const kept = await keepOutwardNames(workspaceOf({ "a.rs": text }), edits, from, "fresh");
  expect(applyEdits(text, kept.edits.get("a.rs") ?? [])).toBe(marked.replace(/‹[^›]*›|[«»]/g, ""));
});
