import { expect, test } from "vitest";
import { outlineJson, signaturesOf, sketchOf, testMissingBrace, testSavedForms } from "../support/outlines";
import { testSymbolEdits } from "../support/symbol-edits";

const file = "a.sol";
const source = `// SPDX-License-Identifier: MIT

// Sells things.

pragma solidity ^0.8.0;

import {Base} from "./Base.sol";

string constant KEY = "s3cr3t";
type Price is uint256;
error Empty(uint256 id);
function half(uint256) pure returns (uint256) {}

/// Größe 📦
contract Cart is Base("s3cr3t") {
    uint256 private count = 1;
    event Added(uint256 indexed id);
    enum Size {
        Small,
        Large
    }
    modifier owned() { _; }
    constructor() {}
    receive() external payable {}

    /// Adds.
    function add(
        uint256 id
    ) internal owned returns (bool) {
        assembly {
            function step(a) -> b {}








        }
    }

    /// Hides.
    function hide() private {}
}

interface Pricer {
    function price() external;
}
`;

test("declarations and landmarks", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+constant KEY 9-9",
      "+type Price 10-10",
      "+type Empty 11-11",
      "+function half 12-12",
      "+class Cart 15-45",
      "  +type Added 17-17",
      "  +enum Size 18-21",
      "  +method owned 22-22",
      "  +constructor constructor 23-23",
      "  +method receive 24-24",
      "  +method add 27-41",
      "    -block assembly 30-40",
      "      -function step 31-31",
      "  -method hide 44-44",
      "+interface Pricer 47-49",
      "  +method price 48-48",
    ]
  `);
});

test("signatures are whole, and hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "string constant KEY",
      "type Price is uint256",
      "error Empty(uint256 id)",
      "function half(uint256) pure returns (uint256)",
      "contract Cart is Base(…)",
      "event Added(uint256 indexed id)",
      "enum Size",
      "modifier owned()",
      "constructor()",
      "receive() external payable",
      "function add(uint256 id) internal owned returns (bool)",
      "assembly",
      "function step(a) -> b",
      "function hide() private",
      "interface Pricer",
      "function price() external",
    ]
  `);
});

test("the doc and the imports", async () => {
  expect(await outlineJson(file, source)).toMatchObject({
    doc: "Sells things.",
    imports: ["./Base.sol"],
    unparsed: [],
  });
});

testSavedForms(file, source);

testMissingBrace(
  file,
  "contract A {\n  function before() {}\n  function broken() {\n    if (a) {\n  }\n  function after_() {}\n}\n",
);

// biome-ignore format: a table
testSymbolEdits(file, source, [
  ["replace", {"symbol": "hide", "body": "function hide() public {\n  run();\n}"}, "private {}", "public {\n        run();\n    }"],
  ["insert after", {"after": "price", "body": "function tax() external;"}, "price() external;\n", "price() external;\n    function tax() external;\n"],
  ["insert into", {"into": "Size", "body": "Huge"}, "Large\n", "Large,\n        Huge\n"],
  ["delete", {"symbol": "hide"}, "\n    /// Hides.\n    function hide() private {}\n", ""],
]);
