import { expect, test } from "vitest";
import { deleteSymbol } from "../../src/ops/delete-symbol";
import { changed } from "../ops/planning";
import { signaturesOf, sketchOf, testSavedForms } from "../support/outlines";

const file = "schema.sql";
const source = `-- Größe 📦; not a statement
CREATE TABLE IF NOT EXISTS shop."carts" (
  id int PRIMARY KEY,
  note text DEFAULT 'it''s; s3cr3t',
  CONSTRAINT positive CHECK (id > 0)
);

CREATE UNIQUE INDEX by_note ON shop.carts (note);

CREATE OR REPLACE FUNCTION total(cart int, code text DEFAULT 's3cr3t') RETURNS int AS $body$
  BEGIN RETURN 1; END;
$body$ LANGUAGE plpgsql;

CREATE TRIGGER stamp AFTER UPDATE ON carts
BEGIN
  UPDATE carts SET note = CASE WHEN id > 1 THEN 'a' END;
END;

BEGIN;
INSERT INTO carts VALUES (1, 's3cr3t');
INSERT INTO carts VALUES (2, 's3cr3t');
COPY carts (id, note) FROM stdin;
3	it's; s3cr3t
\\.

-- name: GetCart :one
SELECT * FROM carts WHERE id = $1;
`;

test("declarations", async () => {
  expect(await sketchOf(file, source)).toMatchInlineSnapshot(`
    [
      "+struct shop.carts 2-6",
      "+constant by_note 8-8",
      "+function total 10-12",
      "+function stamp 14-17",
      "+item BEGIN 19-19",
      "+item INSERT carts 20-21",
      "+item COPY carts 22-24",
      "+function GetCart 27-27",
    ]
  `);
});

test("signatures hold no values", async () => {
  expect(await signaturesOf(file, source)).toMatchInlineSnapshot(`
    [
      "CREATE TABLE shop.carts",
      "CREATE INDEX by_note",
      "CREATE FUNCTION total(cart int, code text)",
      "CREATE TRIGGER stamp",
      "BEGIN",
      "INSERT carts",
      "COPY carts",
      "GetCart: SELECT",
    ]
  `);
});

test("deleting a statement takes its semicolon", async () => {
  expect(await changed(deleteSymbol, file, source, { symbol: "by_note" })).toBe(
    source.replace(/CREATE UNIQUE.*\n\n/, ""),
  );
});

test.each([
  [
    "MySQL",
    "DELIMITER //\nCREATE PROCEDURE `a`()\nBEGIN IF x THEN SELECT '\\';'; END IF; END //\nDELIMITER ;\nCREATE VIEW b AS SELECT 1;\n",
  ],
  [
    "SQL Server",
    "\nCREATE PROCEDURE [a] AS\nBEGIN BEGIN TRAN; SELECT 1; COMMIT; END\nGO\nCREATE VIEW b AS SELECT 1\n",
  ],
])("a routine of %s ends where its client says", async (_, script) => {
  expect(await sketchOf(file, script)).toEqual(["+function a 2-3", "+struct b 5-5"]);
});

testSavedForms(file, source);
